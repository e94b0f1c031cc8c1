function panels = failures(study, asked)
    % FAILURES  Draws the runs, and those that failed, against each input.
    [panels, colours] = emuq.internal.chart.panels(numel(asked.inputs));
    for k = 1:numel(panels)
        [x, name] = emuq.internal.chart.on_scale(study.prior, asked.inputs(k), {study.runs.x});
        x = x{1}(:, asked.inputs(k));
        [counts, edges] = emuq.internal.chart.bins(x);
        [left, right] = deal(edges(1:end - 1), edges(2:end));
        failed = emuq.internal.chart.bins(x(study.runs.failed), edges);
        emuq.internal.chart.pillars(panels(k), left, right, counts, colours.fill);
        emuq.internal.chart.pillars(panels(k), left, right, failed, colours.alarm);
        emuq.internal.chart.label(panels(k), name, 'runs');
    end
    emuq.internal.chart.key({'runs', 'failed'}, [colours.fill; colours.alarm], 1);
end
