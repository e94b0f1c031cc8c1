function panels = validation(study, asked)
    % VALIDATION  Draws each run of a wave's emulators against its prediction from the others.
    row = asked.rows(end);
    shown = asked.outputs(study.checks.left_out(row, asked.outputs) > 0);
    if isempty(shown)
        error('emuq:state', 'wave %d has no emulators of these outputs', study.waves.wave(row));
    end
    left = emuq.internal.waves.left_out(study, row);
    [panels, colours] = emuq.internal.chart.panels(numel(shown));
    missed = left.observed < left.lower | left.observed > left.upper;
    inks = [colours.line; colours.alarm];
    for k = 1:numel(shown)
        name = study.outputs{shown(k)};
        own = strcmp(left.output, name);
        span = emuq.internal.chart.limits(left.observed(own));
        line(span, span, 'Parent', panels(k), 'Color', colours.guide, 'LineStyle', '--');
        for outside = 0:1
            some = own & missed == outside;
            emuq.internal.chart.bars(panels(k), left.observed(some), left.predicted(some), ...
                                     [left.lower(some), left.upper(some)], inks(1 + outside, :));
        end
        verdict = study.checks.verdict{row, shown(k)};
        emuq.internal.chart.label(panels(k), sprintf('%s (%s)', name, verdict), 'left out');
    end
    emuq.internal.chart.key({sprintf('wave %d: within 95%%', study.waves.wave(row)), 'outside'}, ...
                            inks, 1);
end
