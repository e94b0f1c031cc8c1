function object = emulator(bytes, about)
    % EMULATOR  The object for an emulator's saved bytes. ABOUT has its inputs, outputs and dropped.
    info = emuq_gateway('emulator_describe', bytes);
    [lowest, highest] = emuq_gateway('emulator_range', bytes, info.dim);
    em = struct('kind', 'emulator', 'form', emuq.internal.form(bytes), 'inputs', {about.inputs}, ...
                'outputs', {about.outputs}, 'runs', info.runs, ...
                'summary', emuq_gateway('emulator_summary', bytes, info.summary_size), ...
                'lower', lowest', 'upper', highest', 'dropped', about.dropped, 'bytes', bytes);
    switch em.form
        case 'gp'
            em = with_exact(em);
        case 'shared'
            em.variances = emuq_gateway('shared_variances', bytes, info.outputs)';
        case 'field'
            em.expansion = emuq.internal.expansion(bytes);
        case 'regimes'
            count = emuq_gateway('regimes_count', bytes);
            [labels, runs, constant] = emuq_gateway('regimes_describe', bytes, count);
            em.regimes = struct('label', labels, 'runs', runs, 'constant', constant);
            em.labels = emuq_gateway('regimes_labels', bytes, em.runs);
        case 'stochastic'
            em.distinct = emuq_gateway('stochastic_distinct', bytes);
        case 'informed'
            em = with_informed(em);
    end
    object = emuq_object(em);
end

function em = with_model(em, info, lengthscale, coefficients)
    em.kernel = emuq.internal.word('KERNEL', info.kernel);
    em.trend = emuq.internal.word('TREND', info.trend);
    em.variance = info.variance;
    em.nugget = info.nugget;
    em.jitter = info.jitter;
    em.lengthscale = lengthscale';
    em.coefficients = coefficients';
    em.converged = info.converged == 1;
end

function em = with_exact(em)
    info = emuq_gateway('gp_describe', em.bytes);
    em = with_model(em, info, emuq_gateway('gp_inputs', em.bytes, info.dim), ...
                    emuq_gateway('gp_coefficients', em.bytes, info.terms));
    em.activity = emuq_gateway('gp_activity', em.bytes, info.dim)';
    em.evaluations = info.evaluations;
end

function em = with_informed(em)
    info = emuq_gateway('informed_describe', em.bytes);
    [lengthscale, coefficients, redundant] = emuq_gateway('informed_estimates', em.bytes, ...
                                                          info.dim, info.coefficients, info.rows);
    em = with_model(em, info, lengthscale, coefficients);
    em.log_marginal = info.log_marginal;
    em.redundant = reshape(find(redundant), 1, []);
    % A file holds no functions, so these start as only their names.
    names = {'mean', 'basis'};
    em.own = rmfield(struct('mean', [], 'basis', []), names([info.has_mean, info.functions] == 0));
end
