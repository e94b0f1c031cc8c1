function panels = state_space(fit, given)
    % STATE_SPACE  Draws a model's parameters, its states, or its discrepancy.
    chosen = emuq.internal.named_options({'which', 'parameters'}, given);
    drawn = ~isempty(fit.names);
    offered = {'discrepancy', 'trace', 'marginals', 'pairs', 'states'};
    offered = offered([isfield(fit, 'lengthscale'), drawn && isfield(fit, 'chains'), drawn, ...
                       drawn, isfield(fit, 'mean')]);
    picture = emuq.internal.one_of('which', chosen.which, offered);
    switch picture
        case 'discrepancy'
            panels = discrepancy(fit);
        case 'states'
            panels = emuq.internal.chart.states(fit);
        otherwise
            panels = emuq.internal.chart.drawn(fit, picture, chosen.parameters);
    end
end

function panels = discrepancy(fit)
    % Each output along each input, over the states' range, with the others at their medians.
    [inputs, outputs] = deal(numel(fit.lower), min(numel(fit.noise), 4));
    [panels, colours] = emuq.internal.chart.panels(inputs * outputs, inputs);
    visited = fit.mean(:, 1:inputs);
    for j = 1:inputs
        span = emuq.internal.chart.limits(visited(:, j));
        x = repmat(median(visited, 1), 200, 1);
        x(:, j) = linspace(span(1), span(2), 200);
        found = emuq.internal.state_space.prediction(fit, {x});
        for k = 1:outputs
            panel = panels((k - 1) * inputs + j);
            emuq.internal.chart.band(panel, x(:, j), found.mean(:, k), ...
                                     found.mean(:, k) + found.sd(:, k) * [-2 2], colours);
            xlim(panel, span);
            emuq.internal.chart.label(panel, sprintf('x%d', j), sprintf('discrepancy d%d', k));
        end
    end
end
