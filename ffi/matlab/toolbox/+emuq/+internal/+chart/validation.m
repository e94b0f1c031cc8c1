function panels = validation(v, k)
    % VALIDATION  Draws output K's errors, their normal quantiles, and any pivoted errors.
    runs = structfun(@(values) values(~isnan(v.runs.observed(:, k)), k), v.runs, ...
                     'UniformOutput', false);
    pivots = v.report.pivots(k);
    [panels, colours] = emuq.internal.chart.panels(3 + (pivots > 0));
    emuq.internal.chart.errors(panels, colours, runs.observed, runs.mean, ...
                               [runs.lower, runs.upper], runs.score);
    n = numel(runs.score);
    expected = emuq.quantile(emuq.dist_normal(), ((1:n)' - 0.5) / n);
    line(expected, expected, 'Parent', panels(3), 'Color', colours.guide, 'LineStyle', '--');
    emuq.internal.chart.dots(panels(3), expected, sort(runs.score), colours.line);
    emuq.internal.chart.label(panels(3), 'normal quantile', 'standardised error');
    if pivots > 0
        emuq.internal.chart.scores(panels(4), (1:pivots)', v.pivoted.error(1:pivots, k), colours);
        emuq.internal.chart.label(panels(4), 'pivot', 'pivoted error');
    end
end
