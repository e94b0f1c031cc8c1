function panels = volume(study, ~)
    % VOLUME  Draws what each wave leaves, with two standard errors, and how its runs turned out.
    [panels, colours] = emuq.internal.chart.panels(2, 2);
    waves = study.waves;
    left = waves.volume > 0;
    [at, share] = deal(waves.wave(left), log10(waves.volume(left)));
    edges = share(:) + 2 / log(10) * reshape(waves.volume_error(left) ./ 10.^share, [], 1) * [-1 1];
    line(at, share, 'Parent', panels(1), 'Color', colours.line);
    emuq.internal.chart.bars(panels(1), at(:), share(:), edges, colours.line);
    span = emuq.internal.chart.limits([0; -0.3; edges(:)]);
    ylim(panels(1), span);
    if ~all(left)
        text(waves.wave(end), span * [0.9; 0.1], 'none', 'Parent', panels(1), ...
             'Color', colours.alarm, 'HorizontalAlignment', 'center');
    end
    emuq.internal.chart.label(panels(1), 'wave', 'log10 of the share of the prior that is left');
    matched = sum(study.runs.wave' == waves.wave & study.runs.match', 2);
    heights = [waves.runs, matched + waves.failed, matched];
    inks = [colours.fill; colours.alarm; colours.hit];
    for k = 1:3
        emuq.internal.chart.pillars(panels(2), waves.wave - 0.35, waves.wave + 0.35, ...
                                    heights(:, k), inks(k, :));
    end
    emuq.internal.chart.label(panels(2), 'wave', 'runs');
    set(panels, 'XLim', waves.wave([1 end])' + [-0.5 0.5], 'XTick', waves.wave);
    emuq.internal.chart.key({'other runs', 'failed', 'matches'}, inks, 1);
end
