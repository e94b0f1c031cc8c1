function panels = pair_panels(names, spans, whole, draw)
    % PAIR_PANELS  A square of panels, or unless WHOLE its lower half, on the cleared figure.
    %   DRAW(PANEL, ACROSS, UP) fills each. SPANS has a row of limits for each name.
    clf();
    count = numel(names);
    side = [0.85, 0.8] / count;
    panels = {};
    for up = 1:count
        for across = 1:max(up, whole * count)
            corner = [0.13, 0.11] + side .* [across - 1, count - up];
            panel = axes('Position', [corner, 0.93 * side], 'Box', 'on', 'Layer', 'top', ...
                         'XLim', spans(across, :), 'XTick', ticks(spans(across, :)), 'YTick', []);
            if across ~= up || whole
                set(panel, 'YLim', spans(up, :), 'YTick', ticks(spans(up, :)));
            end
            draw(panel, across, up);
            labels = {'', ''};
            if up < count
                set(panel, 'XTickLabel', {});
            else
                labels{1} = names{across};
            end
            if across > 1
                set(panel, 'YTickLabel', {});
            else
                labels{2} = names{up};
            end
            emuq.internal.chart.label(panel, labels{:});
            panels{end + 1} = panel; %#ok<AGROW>
        end
    end
    panels = [panels{:}];
end

function at = ticks(span)
    % A few round numbers, away from the next panel's. Adding 0 turns -0 into 0.
    inner = span + [0.08 -0.08] * diff(span);
    steps = [1 2 5] * 10^floor(log10(diff(inner) / 2));
    step = steps(find(steps <= diff(inner) / 2, 1, 'last'));
    at = step * (ceil(inner(1) / step):floor(inner(2) / step)) + 0;
end
