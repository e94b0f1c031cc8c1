function panel = distribution(d)
    % DISTRIBUTION  Draws a distribution.
    [panel, colours] = emuq.internal.chart.panels(1);
    name = emuq.internal.describe.distribution(d);
    emuq.internal.chart.density(panel, colours, emuq_object(d), name{1});
end
