function panels = emulator(em, k)
    % EMULATOR  Draws the leave-one-out checks of output K. A field has none, and shows its modes.
    if strcmp(em.form, 'field')
        panels = emuq.internal.chart.expansion(em.expansion);
        return
    end
    check = emuq.leave_one_out(emuq_object(em));
    [panels, colours] = emuq.internal.chart.panels(2);
    emuq.internal.chart.errors(panels, colours, check.observed(:, k), check.mean(:, k), ...
                               check.mean(:, k) + check.sd(:, k) * [-2 2], check.residual(:, k));
end
