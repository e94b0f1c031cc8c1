function panels = particle_filter(fit)
    % PARTICLE_FILTER  Draws each filtered state with its band, and then the effective sample size.
    times = find(~isnan(fit.cumulative));
    if isempty(times)
        error('emuq:state', 'object holds no filtered time to plot');
    end
    dim = size(fit.mean, 2);
    names = emuq.internal.names('states', [], dim);
    [panels, colours] = emuq.internal.chart.panels(dim + 1, ceil((dim + 1) / 4));
    curve = {'Color', colours.line, 'LineWidth', 1.5};
    for k = 1:dim
        edges = edges_of(fit, k);
        emuq.internal.chart.band(panels(k), times, fit.mean(times, k), edges(times, :), colours);
        emuq.internal.chart.label(panels(k), 'time', ['filtered ' names{k}]);
    end
    line(times, fit.effective_size(times), 'Parent', panels(end), curve{:});
    ylim(panels(end), [0, 1.05 * fit.n]);
    emuq.internal.chart.label(panels(end), 'time', 'effective size');
    set(panels, 'XLim', [0.5, size(fit.mean, 1) + 0.5]);
end

function edges = edges_of(fit, state)
    if numel(fit.probs) < 2
        edges = fit.mean(:, state) + fit.sd(:, state) * [-2 2];
    else
        quantiles = reshape(fit.quantiles, [size(fit.mean), numel(fit.probs)]);
        edges = [min(quantiles(:, state, :), [], 3), max(quantiles(:, state, :), [], 3)];
    end
end
