function scores(panel, across, values, colours)
    % SCORES  Marks errors in standard deviations, with guides at 2 either side.
    span = [min(across), max(across)];
    line([span, NaN, span], [-2 -2 NaN 2 2], 'Parent', panel, 'Color', colours.guide, ...
         'LineStyle', '--');
    emuq.internal.chart.dots(panel, across, values, colours.line);
    ylim(panel, [-1.1 1.1] * max([3; abs(values(isfinite(values)))]));
end
