function panels = posterior(fit, given)
    % POSTERIOR  Draws a sampler's traces or pairs, or a calibration's predictions.
    chosen = emuq.internal.named_options({'which', 'parameters'}, given);
    offered = {'trace', 'pairs', 'predictions'};
    offered = offered([isfield(fit, 'chains'), true, isfield(fit, 'source')]);
    picture = emuq.internal.one_of('which', chosen.which, offered);
    shown = emuq.internal.positions('parameters', chosen.parameters, fit.names, 10);
    if isempty(fit.draws)
        error('emuq:state', 'object holds no draws to plot');
    end
    divergent = [];
    if isfield(fit, 'trace')
        divergent = fit.trace.divergent;
    end
    switch picture
        case 'trace'
            panels = traces(fit, shown, divergent);
        case 'pairs'
            colours = emuq.internal.chart.palette();
            panels = emuq.internal.chart.scatters(fit.prior, shown, ...
                                                  {fit.draws, fit.draws(divergent, :)}, ...
                                                  [colours.line; colours.alarm], [1.5 3]);
        otherwise
            panels = predictions(fit);
    end
end

function panels = traces(fit, shown, divergent)
    across = ceil(numel(shown) / 4);
    [panels, colours] = emuq.internal.chart.panels(numel(shown), across);
    inks = [colours.line; colours.hit; 0.2 0.6 0.4; 0.55 0.35 0.7; colours.guide];
    for k = 1:numel(shown)
        values = fit.draws(:, shown(k));
        for chain = 1:fit.chains
            own = fit.trace.chain == chain;
            line(fit.trace.iteration(own), values(own), 'Parent', panels(k), ...
                 'Color', inks(mod(chain - 1, size(inks, 1)) + 1, :));
        end
        emuq.internal.chart.dots(panels(k), fit.trace.iteration(divergent), values(divergent), ...
                                 colours.alarm);
        lowest = k > numel(shown) - across;
        emuq.internal.chart.label(panels(k), repmat('iteration', 1, lowest), fit.names{shown(k)});
    end
end

function panels = predictions(fit)
    found = fit.predictions;
    count = numel(found.name);
    clf();
    [panels, colours] = emuq.internal.chart.panels(1);
    set(panels, 'Position', [0.13 0.13 0.8 0.78]);
    places = (1:count)';
    emuq.internal.chart.bars(panels, places, found.median, [found.lower, found.upper], ...
                             colours.line);
    observed = [[fit.source.goals.lower]'; [fit.source.goals.upper]'];
    observed(isinf(observed)) = NaN;
    emuq.internal.chart.dots(panels, [places; places] + 0.1, observed, colours.hit);
    if count <= 12
        emuq.internal.chart.categories(panels, found.name');
    end
    ylim(panels, emuq.internal.chart.limits([found.lower; found.upper; observed]));
    emuq.internal.chart.label(panels, 'output', 'value');
    emuq.internal.chart.key({'predicted, with 95%', 'observed, or a limit'}, ...
                            [colours.line; colours.hit], 1);
end
