function panel = uncertainty(u, k)
    % UNCERTAINTY  Draws output K's distribution function, with its band.
    [panel, colours] = emuq.internal.chart.panels(1);
    [across, order] = sort(u.thresholds(:, k));
    emuq.internal.chart.band(panel, across, u.cdf.value(order, k), ...
                             [u.cdf.lower(order, k), u.cdf.upper(order, k)], colours);
    ylim(panel, [0 1]);
    emuq.internal.chart.label(panel, u.outputs{k}, 'cumulative probability');
end
