function panels = cuts(study, asked)
    % CUTS  Draws the share of what was left that each target rules out, for each wave.
    [panels, colours] = emuq.internal.chart.panels(numel(asked.rows), ceil(numel(asked.rows) / 4));
    at = 1:numel(asked.outputs);
    for k = 1:numel(panels)
        row = asked.rows(k);
        emuq.internal.chart.pillars(panels(k), at - 0.35, at + 0.35, ...
                                    study.checks.cuts(row, asked.outputs), colours.fill);
        emuq.internal.chart.pillars(panels(k), at - 0.35, at + 0.35, ...
                                    study.checks.cuts_alone(row, asked.outputs), colours.line);
        emuq.internal.chart.label(panels(k), '', sprintf('wave %d', study.waves.wave(row)));
    end
    emuq.internal.chart.categories(panels, study.outputs(asked.outputs));
    set(panels, 'YLim', [0 1], 'YTick', [0 0.5 1]);
    emuq.internal.chart.key({'share ruled out by this target', 'by it alone'}, ...
                            [colours.fill; colours.line], 1);
end
