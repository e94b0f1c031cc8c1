function [result, sd, outside] = prediction(em, given, wanted)
    % PREDICTION  emuq.predict in full, for a caller who wants that many results.
    fields = emuq.internal.unpack('em', em, 'emulator');
    if isempty(given) || ((ischar(given{1}) || isstring(given{1})) && numel(given) > 1)
        if ~strcmp(fields.form, 'gp')
            error('emuq:value', 'newdata must be given for an emulator of this form');
        end
        given = [{emuq.training_runs(em)}, given];
    end
    chosen = struct('sd', true, 'noise', false, 'outside', false, 'probs', []);
    chosen = emuq.internal.options(chosen, given(2:end));
    for name = {'sd', 'noise', 'outside'}
        emuq.internal.flag(name{1}, chosen.(name{1}));
    end
    chosen.outside = chosen.outside || wanted > 2;
    chosen.probs = emuq.internal.inner_probabilities(chosen.probs);
    asked = emuq.internal.quantity.asked(fields, given{1}, false);
    if isempty(asked)
        result = at_points(fields, given{1}, chosen);
    else
        result = of_rows(fields, given{1}, asked, chosen);
    end
    [sd, outside] = deal([]);
    if chosen.sd
        sd = result.sd;
    end
    if chosen.outside
        x = emuq.internal.matrix('newdata', given{1}, fields.inputs);
        outside = any(x < fields.lower | x > fields.upper, 2) & ~any(isnan(x), 2);
        result.outside = outside;
    end
    if wanted > 1
        result = result.mean;
    end
end

function result = at_points(em, newdata, chosen)
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    count = numel(em.outputs);
    of = emuq.internal.distribution_of(chosen.noise);
    if chosen.sd
        [m, variance] = emuq_gateway('emulator_predict', em.bytes, of, count, x);
        result = struct('mean', emuq.internal.spread(m, known), ...
                        'sd', emuq.internal.spread(sqrt(variance), known));
    else
        m = emuq_gateway('emulator_mean', em.bytes, count, x);
        result.mean = emuq.internal.spread(m, known);
    end
    if ~isempty(chosen.probs)
        at = @(p) emuq.internal.spread(emuq_gateway('emulator_quantile', em.bytes, of, p, ...
                                                    count, x), known);
        found = arrayfun(at, chosen.probs, 'UniformOutput', false);
        result.quantiles = cat(2 + (count > 1), found{:});
    end
end

function result = of_rows(em, newdata, asked, chosen)
    if isa(newdata, 'emuq_object') && (chosen.noise || chosen.outside)
        error('emuq:value', 'noise and outside are for points, not for quantities');
    end
    [result.mean, variance] = emuq_gateway('informed_predict', em.bytes, asked{:});
    sd = sqrt(variance + chosen.noise * em.nugget);
    if chosen.sd
        result.sd = sd;
    end
    if ~isempty(chosen.probs)
        result.quantiles = result.mean + sd * emuq.quantile(emuq.dist_normal(), chosen.probs');
    end
end
