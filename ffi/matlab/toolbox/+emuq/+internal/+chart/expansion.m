function panels = expansion(e)
    % EXPANSION  Draws the share of the variance that the modes hold, and the first four modes.
    [panels, colours] = emuq.internal.chart.panels(2);
    emuq.internal.chart.dots(panels(1), 1:e.modes, cumsum(e.variances) / e.total_variance, ...
                             colours.line);
    set(panels(1), 'XLim', [0.5, e.modes + 0.5], 'YLim', [0 1.05]);
    emuq.internal.chart.label(panels(1), 'modes', 'share of the variance');
    styles = {'-', '--', '-.', ':'};
    for k = 1:min(e.modes, numel(styles))
        line(1:numel(e.mean), e.basis(k, :), 'Parent', panels(2), 'Color', colours.line, ...
             'LineStyle', styles{k}, 'LineWidth', 1.5);
    end
    emuq.internal.chart.label(panels(2), 'position in the field', 'leading modes');
end
