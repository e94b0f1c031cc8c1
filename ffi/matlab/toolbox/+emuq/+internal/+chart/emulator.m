function panels = emulator(em)
    % EMULATOR  Draws the leave-one-out checks.
    check = emuq.leave_one_out(emuq_object(em));
    [panels, colours] = emuq.internal.chart.panels(2);
    dots = {'LineStyle', 'none', 'Marker', 'o', 'MarkerSize', 4, 'Color', colours.line, ...
            'MarkerFaceColor', colours.line};
    guide = {'Color', colours.guide, 'LineStyle', '--'};

    span = [min(check.observed), max(check.observed)];
    gaps = NaN(size(check.mean));
    across = [check.observed, check.observed, gaps]';
    up = [check.mean - 2 * check.sd, check.mean + 2 * check.sd, gaps]';
    line(span, span, 'Parent', panels(1), guide{:});
    line(across(:), up(:), 'Parent', panels(1), 'Color', colours.line);
    line(check.observed, check.mean, 'Parent', panels(1), dots{:});
    emuq.internal.chart.label(panels(1), 'simulator', 'prediction from the other runs');

    span = [min(check.mean), max(check.mean)];
    line([span, NaN, span], [-2 -2 NaN 2 2], 'Parent', panels(2), guide{:});
    line(check.mean, check.residual, 'Parent', panels(2), dots{:});
    ylim(panels(2), [-1.1 1.1] * max([3; abs(check.residual(isfinite(check.residual)))]));
    emuq.internal.chart.label(panels(2), 'prediction', 'error in standard deviations');
end
