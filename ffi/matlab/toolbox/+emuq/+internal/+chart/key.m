function key(labels, colours, row)
    % KEY  Says along the top of the figure what some colours mean. A row of NaN marks a heading.
    strip = axes('Position', [0.08, 1 - 0.035 * row, 0.9, 0.03], 'XLim', [0 1], 'YLim', [0 1], ...
                 'Visible', 'off');
    widths = cellfun(@numel, labels) + 7;
    starts = (cumsum(widths) - widths) / max(sum(widths), 85);
    for k = 1:numel(labels)
        if ~isnan(colours(k, 1))
            emuq.internal.chart.pillars(strip, starts(k), starts(k) + 0.02, 0.8, colours(k, :));
        end
        text(starts(k) + 0.026, 0.4, labels{k}, 'Parent', strip, 'Interpreter', 'none');
    end
end
