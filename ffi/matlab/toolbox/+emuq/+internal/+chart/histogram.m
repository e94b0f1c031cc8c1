function histogram(panel, values, colours)
    % HISTOGRAM  Draws one of unit area.
    [counts, edges] = emuq.internal.chart.bins(values);
    heights = counts ./ (numel(values) * diff(edges));
    patch(repelem(edges, 2), [0, repelem(heights, 2), 0], colours.fill, 'Parent', panel, ...
          'EdgeColor', colours.line);
end
