function panels = rejection(fit)
    % REJECTION  Draws a histogram of each parameter.
    if isempty(fit.draws)
        error('emuq:state', 'object holds no draws to plot');
    end
    [panels, colours] = emuq.internal.chart.panels(numel(fit.names), ceil(numel(fit.names) / 4));
    for k = 1:numel(panels)
        emuq.internal.chart.histogram(panels(k), fit.draws(:, k), colours);
        emuq.internal.chart.label(panels(k), fit.names{k}, 'posterior density');
    end
end
