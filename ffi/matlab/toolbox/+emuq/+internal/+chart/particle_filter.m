function panels = particle_filter(fit)
    % PARTICLE_FILTER  Draws each filtered state with its band, and then the effective sample size.
    weighted = ~strcmp(fit.method, 'ensemble');
    panels = emuq.internal.chart.states(fit, weighted);
    if weighted
        colours = emuq.internal.chart.palette();
        known = ~isnan(fit.cumulative);
        line(fit.times(known), fit.effective_size(known), 'Parent', panels(end), ...
             'Color', colours.line, 'LineWidth', 1.5);
        ylim(panels(end), [0, 1.05 * fit.n]);
        emuq.internal.chart.label(panels(end), 'time', 'effective size');
    end
end
