function panels = check(c)
    % CHECK  Draws the evidence for a check's verdict.
    names = c.table.name';
    switch c.test
        case 'tolerance'
            panels = levels(c, names);
        case 'coverage'
            panels = emuq.internal.chart.ranks(c.ranks, names, 'rank of the true');
        case 'forecast'
            panels = emuq.internal.chart.ranks(c.ranks, names, 'rank of the observed');
        case 'fit'
            panels = against(c.statistics, c.statistic, {'distance from the nearest runs'});
        case 'predictive'
            panels = against(c.simulated, c.table.observed, names);
        otherwise
            panels = choice(c, names);
    end
end

function panels = levels(c, names)
    [panels, colours] = emuq.internal.chart.panels(min(numel(names), 12));
    for k = 1:numel(panels)
        edges = c.means(:, k) + c.sds(:, k) * [-1 1];
        emuq.internal.chart.bars(panels(k), c.tolerances, c.means(:, k), edges, colours.line);
        set(panels(k), 'XLim', emuq.internal.chart.limits([0; c.tolerances]), ...
            'YLim', emuq.internal.chart.limits(edges));
        emuq.internal.chart.label(panels(k), 'tolerance', [names{k} ': mean and sd']);
    end
end

function panels = against(simulated, observed, names)
    [panels, colours] = emuq.internal.chart.panels(min(numel(names), 12));
    for k = 1:numel(panels)
        values = simulated(all(isfinite(simulated), 2), k);
        if isempty(values)
            error('emuq:state', 'object holds no runs to plot');
        end
        emuq.internal.chart.histogram(panels(k), values, colours);
        heights = ylim(panels(k));
        line(observed([k k]), heights, 'Parent', panels(k), 'Color', colours.hit, 'LineWidth', 2);
        set(panels(k), 'XLim', emuq.internal.chart.limits([values; observed(k)]), 'YLim', heights);
        emuq.internal.chart.label(panels(k), [names{k} ' (line: the data)'], 'density');
    end
end

function panels = choice(c, names)
    [panels, colours] = emuq.internal.chart.panels(2, 2);
    places = (1:numel(names))';
    emuq.internal.chart.pillars(panels(1), places - 0.35, places + 0.35, c.table.probability, ...
                                colours.fill);
    emuq.internal.chart.bars(panels(1), places, c.table.probability, ...
                             [c.table.lower, c.table.upper], colours.line);
    ylim(panels(1), [0 1.02]);
    emuq.internal.chart.label(panels(1), 'model', 'posterior probability');
    [truth, picked] = ndgrid(places);
    for k = reshape(find(~isnan(c.confusion)), 1, [])
        shade = 1 - c.confusion(k) * (1 - colours.fill);
        patch(truth(k) + [-0.5 0.5 0.5 -0.5], picked(k) + [-0.5 -0.5 0.5 0.5], shade, ...
              'Parent', panels(2), 'EdgeColor', colours.guide);
        text(truth(k), picked(k), sprintf('%.2f', c.confusion(k)), 'Parent', panels(2), ...
             'HorizontalAlignment', 'center');
    end
    emuq.internal.chart.categories(panels, names);
    set(panels(2), 'YLim', [0.5, numel(names) + 0.5], 'YTick', places, ...
        'YTickLabel', strrep(names, '_', ' '));
    emuq.internal.chart.label(panels(2), 'true model', 'chosen model');
end
