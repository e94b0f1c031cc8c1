function panels = states(fit, spare)
    % STATES  Draws up to twelve states over time, each with its band, and leaves SPARE panels (0).
    if nargin < 2
        spare = 0;
    end
    known = ~isnan(fit.mean(:, 1));
    if ~any(known)
        error('emuq:state', 'object holds no filtered time to plot');
    end
    dim = min(size(fit.mean, 2), 12 - spare);
    [panels, colours] = emuq.internal.chart.panels(dim + spare, ceil((dim + spare) / 4));
    for k = 1:dim
        edges = edges_of(fit, k);
        emuq.internal.chart.band(panels(k), fit.times(known), fit.mean(known, k), ...
                                 edges(known, :), colours);
        if isfield(fit, 'ahead') && fit.ahead > 0
            heights = ylim(panels(k));
            line(fit.times(end - fit.ahead) * [1 1], heights, 'Parent', panels(k), ...
                 'Color', colours.hit);
            ylim(panels(k), heights);
        end
        emuq.internal.chart.label(panels(k), 'time', sprintf('state x%d', k));
    end
    set(panels, 'XLim', emuq.internal.chart.limits(fit.times));
end

function edges = edges_of(fit, state)
    if ~isfield(fit, 'probs') || numel(fit.probs) < 2
        edges = fit.mean(:, state) + fit.sd(:, state) * [-2 2];
    else
        quantiles = reshape(fit.quantiles, [size(fit.mean), numel(fit.probs)]);
        edges = [min(quantiles(:, state, :), [], 3), max(quantiles(:, state, :), [], 3)];
    end
end
