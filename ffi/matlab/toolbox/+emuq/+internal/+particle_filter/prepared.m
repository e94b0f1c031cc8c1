function job = prepared(y, functions, chosen)
    % PREPARED  The job of filtering Y with a struct of the user's functions.
    job = emuq.internal.series(y, chosen);
    job.functions = emuq.internal.with_functions(functions, chosen, {'look_ahead', 'simulate_obs'});
    options = emuq_gateway('filter_defaults', []);
    if ~isempty(chosen.n)
        options.particles = emuq.internal.count('n', chosen.n, 1);
    end
    if ~isempty(chosen.resample_below)
        options.resample_below = chosen.resample_below;
    end
    if ~isempty(chosen.resampling)
        options.resampling = emuq.internal.code('resampling', chosen.resampling);
    end
    options.times = numel(job.times);
    options.seed = emuq.internal.seed(chosen.seed);
    options.method = emuq.internal.code('filter', chosen.method);
    options.guided = double(emuq.internal.flag('guided', chosen.guided));
    options.look_ahead = isfield(job.functions, 'look_ahead');
    if options.guided && isfield(job.functions, 'simulate_obs')
        error('emuq:value', 'simulate_obs cannot score guided moves, which have seen the data');
    end
    job.options = options;
    job.probs = emuq.internal.vector('probs', chosen.probs)';
    emuq.internal.check_probabilities(job.probs);
    job.progress = emuq.internal.flag('progress', chosen.progress);
    job.history = [];
end
