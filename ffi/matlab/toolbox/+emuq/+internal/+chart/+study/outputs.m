function panels = outputs(study, asked)
    % OUTPUTS  Draws each wave's outputs against the band that matches.
    [panels, colours] = emuq.internal.chart.panels(numel(asked.outputs));
    runs = study.runs;
    % Each wave's runs are spread out in order, so that none hides another.
    at = runs.wave;
    for wave = unique(runs.wave)'
        own = runs.wave == wave;
        at(own) = wave + 0.7 * (((1:nnz(own))' - 0.5) / nnz(own) - 0.5);
    end
    across = runs.wave([1 end])' + [-0.5 0.5];
    for k = 1:numel(panels)
        j = asked.outputs(k);
        y = runs.y(:, j);
        band = [study.targets.lowest(j); study.targets.highest(j)];
        span = emuq.internal.chart.limits([band; y(~asked.zoom | runs.wave == runs.wave(end))]);
        if any(isfinite(band))
            band = min(max(band, span(1)), span(2));
            patch(across([1 2 2 1]), band([1 1 2 2])', colours.fill, 'Parent', panels(k), ...
                  'EdgeColor', colours.fill);
        end
        emuq.internal.chart.dots(panels(k), at(~runs.match), y(~runs.match), colours.line, 2.5);
        emuq.internal.chart.dots(panels(k), at(runs.match), y(runs.match), colours.hit, 2.5);
        set(panels(k), 'XLim', across, 'XTick', unique(runs.wave), 'YLim', span);
        emuq.internal.chart.label(panels(k), 'wave', study.outputs{j});
    end
    emuq.internal.chart.key({'band that matches', 'runs', 'matches'}, ...
                            [colours.fill; colours.line; colours.hit], 1);
end
