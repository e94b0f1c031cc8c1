function panels = sensitivity(s, k)
    % SENSITIVITY  Draws a study's results for output K, with their intervals.
    if ~isfield(s, 'intervals')
        error('emuq:state', 'object holds too few runs to plot');
    end
    switch s.method
        case 'sobol'
            panels = by_factor(s, k, {'first', 'total'}, {'first-order index', 'total index'});
        case 'morris'
            panels = by_factor(s, k, {'mu_star', 'sigma'}, {'mu*', 'sigma'});
        otherwise
            panels = curves(s, k);
    end
end

function panels = by_factor(s, k, statistics, titles)
    [panels, colours] = emuq.internal.chart.panels(2, 1);
    places = (1:numel(s.factors))';
    shown = 0;
    for j = 1:2
        found = s.intervals.(statistics{j});
        edges = [found.lower(:, k), found.upper(:, k)];
        emuq.internal.chart.bars(panels(j), places, found.value(:, k), edges, colours.line);
        emuq.internal.chart.label(panels(j), '', titles{j});
        shown = [shown; edges(:)]; %#ok<AGROW>
    end
    emuq.internal.chart.categories(panels, s.factors);
    set(panels, 'YLim', emuq.internal.chart.limits(shown));
end

function panels = curves(s, k)
    [panels, colours] = emuq.internal.chart.panels(numel(s.factors));
    found = s.intervals.effect;
    for j = 1:numel(s.factors)
        emuq.internal.chart.band(panels(j), s.grid(:, j), found.value(:, j, k), ...
                                 [found.lower(:, j, k), found.upper(:, j, k)], colours);
        emuq.internal.chart.label(panels(j), s.factors{j}, ['effect on ' s.outputs{k}]);
    end
    set(panels, 'YLim', emuq.internal.chart.limits([found.lower(:, :, k), found.upper(:, :, k)]));
end
