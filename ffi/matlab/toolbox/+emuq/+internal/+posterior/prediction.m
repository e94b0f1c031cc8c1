function columns = prediction(fit, given)
    % PREDICTION  emuq.predict for a calibration.
    if ~isfield(fit, 'source')
        error('emuq:type', 'a fit can predict only if it has draws from emuq.calibrate');
    end
    chosen = emuq.internal.options(struct('level', 0.95), given);
    source = fit.source;
    [~] = emuq_gateway('calibration_size', source.bytes, size(fit.draws, 1));
    found = emuq_gateway('calibration_predict', source.bytes, source.goals, chosen.level, ...
                         fit.draws);
    columns = emuq.internal.merged(struct('name', {source.outputs'}), ...
                                   emuq.internal.by_output(found, 1));
    columns.verdict = emuq.internal.words('PREDICTION', columns.verdict);
    columns.warning = columns.warning == 1;
    columns.message = arrayfun(@(one) emuq.internal.sentence('calibration', [], one), found, ...
                               'UniformOutput', false);
end
