function panels = scatters(prior, shown, sets, colours, widths)
    % SCATTERS  Draws sets of points in pairs of the parameters SHOWN, and the first's histograms.
    %   The axes hold all the sets but those of negative width.
    names = prior.names;
    for k = shown
        [sets, names{k}] = emuq.internal.chart.on_scale(prior, k, sets);
    end
    held = vertcat(sets{widths > 0});
    spans = arrayfun(@(k) emuq.internal.chart.limits(held(:, k)), shown, 'UniformOutput', false);
    sets = cellfun(@(x) x(:, shown), sets, 'UniformOutput', false);
    fill = @(panel, across, up) draw(panel, [across, up], sets, colours, abs(widths));
    panels = emuq.internal.chart.pair_panels(names(shown), vertcat(spans{:}), false, fill);
end

function draw(panel, pair, sets, colours, widths)
    if pair(1) ~= pair(2)
        for k = find(~cellfun(@isempty, sets))
            n = size(sets{k}, 1);
            x = sets{k}(round(linspace(1, n, min(n, 1500))), pair);
            emuq.internal.chart.dots(panel, x(:, 1), x(:, 2), colours(k, :), widths(k));
        end
    elseif ~isempty(sets{1})
        emuq.internal.chart.histogram(panel, sets{1}(:, pair(1)), emuq.internal.chart.palette());
    end
end
