function panels = prior(p)
    % PRIOR  Draws each parameter's density.
    [panels, colours] = emuq.internal.chart.panels(numel(p.names));
    for k = 1:numel(panels)
        emuq.internal.chart.density(panels(k), colours, p.distributions.(p.names{k}), p.names{k});
    end
end
