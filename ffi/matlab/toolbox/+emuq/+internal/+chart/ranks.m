function panels = ranks(values, names, across)
    % RANKS  Draws a histogram of each column of ranks, against the level of a uniform one.
    count = min(numel(names), 12);
    [panels, colours] = emuq.internal.chart.panels(count);
    edges = (0:10) / 10;
    for k = 1:count
        counts = emuq.internal.chart.bins(values(:, k) * (1 - eps), edges);
        emuq.internal.chart.pillars(panels(k), edges(1:end - 1) + 0.005, edges(2:end) - 0.005, ...
                                    counts, colours.fill);
        line([0 1], sum(counts) / 10 * [1 1], 'Parent', panels(k), 'Color', colours.hit, ...
             'LineWidth', 1.5);
        set(panels(k), 'XLim', [0 1], 'YLim', [0, 1.1 * max([counts, 1])]);
        emuq.internal.chart.label(panels(k), [across ' ' names{k}], 'count');
    end
end
