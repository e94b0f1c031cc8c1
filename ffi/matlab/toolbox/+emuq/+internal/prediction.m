function [result, sd, outside] = prediction(em, given, wanted)
    % PREDICTION  emuq.predict in full, for a caller who wants that many results.
    fields = emuq.internal.unpack('em', em, 'emulator');
    if isempty(given) || ((ischar(given{1}) || isstring(given{1})) && numel(given) > 1)
        given = [{emuq.training_runs(em)}, given];
    end
    chosen = emuq.internal.options(struct('sd', true, 'noise', false, 'outside', false), ...
                                   given(2:end));
    [x, known] = emuq.internal.points('newdata', given{1}, fields.inputs);
    noise = emuq.internal.flag('noise', chosen.noise);
    [sd, outside] = deal([]);
    if emuq.internal.flag('sd', chosen.sd)
        if noise
            of = emuq.internal.code('of', 'run');
            [m, variance] = emuq_gateway('emulator_predict', fields.bytes, of, 1, x);
        else
            [m, variance] = emuq_gateway('gp_predict', fields.bytes, x);
        end
        sd = emuq.internal.spread(sqrt(variance), known);
        result = struct('mean', emuq.internal.spread(m, known), 'sd', sd);
    else
        result.mean = emuq.internal.spread(emuq_gateway('gp_mean', fields.bytes, x), known);
    end
    if emuq.internal.flag('outside', chosen.outside) || wanted > 2
        outside = emuq.internal.spread(emuq_gateway('gp_outside', fields.bytes, x), known) == 1;
        result.outside = outside;
    end
    if wanted > 1
        result = result.mean;
    end
end
