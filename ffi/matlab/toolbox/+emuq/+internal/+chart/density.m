function density(panel, colours, d, name)
    % DENSITY  Draws a distribution's density or mass over all but its far tails.
    ends = emuq.internal.shown_quantiles(d, [0.002 0.998]);
    bounded = abs(d.support - ends) < diff(ends) / 2;
    support = d.support;
    ends(bounded) = support(bounded);
    if strcmp(d.family, 'discrete_uniform')
        x = unique(round(linspace(ends(1), ends(2), 60)));
        stem(panel, x, exp(emuq.log_density(d, x)), 'Color', colours.line);
        xlim(panel, ends + [-1 1]);
        emuq.internal.chart.label(panel, name, 'probability');
    else
        x = linspace(ends(1), ends(2), 400);
        line(x, exp(emuq.log_density(d, x)), 'Parent', panel, 'Color', colours.line, ...
             'LineWidth', 1.5);
        emuq.internal.chart.label(panel, name, 'density');
    end
    limits = ylim(panel);
    ylim(panel, [0, 1.05 * limits(2)]);
end
