function panels = pairs(study, asked)
    % PAIRS  Draws the least implausibility below the diagonal, and the optical depth above it.
    %   The cells have equal prior probability, so each axis is on its prior's scale.
    count = numel(asked.inputs);
    if count < 2
        error('emuq:shape', 'a plot of pairs needs at least two inputs');
    end
    [values, edges] = deal(cell(count), cell(1, count));
    for pair = nchoosek(1:count, 2)'
        found = emuq.pair_grid(emuq_object(study), asked.inputs(pair(1)), asked.inputs(pair(2)), ...
                               asked.cells, asked.zoom);
        [values{pair(2), pair(1)}, values{pair(1), pair(2)}] = deal(found.least, found.depth');
        edges(pair) = {found.x, found.y};
    end
    % What is ruled out is grey on both scales.
    scales = struct('title', {'least implausibility (below), to', 'optical depth (above), to'}, ...
                    'tops', {study.cutoff * [1 2 3 5 10 Inf] / 3, [0 0.001 0.01 0.1 0.5 1]}, ...
                    'inks', {[55 29 0; 88 51 8; 99 83 62; 88 88 88; 75 75 75; 60 60 60] / 100, ...
                             [88 88 88; 87 93 99; 69 80 92; 42 63 82; 10 35 60; 4 17 31] / 100});
    fill = @(panel, across, up) draw(panel, values{up, across}, edges([across, up]), ...
                                     scales(1 + (across > up)));
    spans = repmat([0.5, asked.cells + 0.5], count, 1);
    panels = emuq.internal.chart.pair_panels(study.inputs(asked.inputs), spans, true, fill);
    for k = 1:2
        emuq.internal.chart.key([{scales(k).title}, figures(scales(k).tops)], ...
                                [NaN NaN NaN; scales(k).inks], k);
    end
end

function draw(panel, values, edges, scale)
    cells = numel(edges{1}) - 1;
    at = unique(round(cells * [0.2 0.8]));
    if ~isempty(values)
        classes = 1 + sum(values(:) > scale.tops(1:end - 1), 2);
        image('Parent', panel, 'XData', [1 cells], 'YData', [1 cells], ...
              'CData', reshape(scale.inks(classes, :), cells, cells, 3));
    end
    set(panel, 'XTick', at + 0.5, 'XTickLabel', figures(edges{1}(at + 1)), ...
        'YTick', at + 0.5, 'YTickLabel', figures(edges{2}(at + 1)));
end

function texts = figures(values)
    texts = arrayfun(@(value) sprintf('%.3g', value), values(:)', 'UniformOutput', false);
end
