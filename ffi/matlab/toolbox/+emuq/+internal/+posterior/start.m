function fit = start(method, job, chosen)
    % START  Puts the user's options in the core's terms, and runs the sampler.
    prior = to_struct(job.prior);
    chosen.seed = job.seed;
    if ~isempty(chosen.n)
        chosen.n = emuq.internal.count('n', chosen.n, 1);
    end
    starts = {};
    switch method
        case {'nuts', 'markov_chains'}
            job.sampler = 'mcmc';
            chosen.gradient = job.gradient;
            options = for_chains(chosen);
            starts = {emuq.internal.starts(chosen.start, prior.names, options.chains)};
        case {'smc', 'sample_below'}
            job.sampler = 'smc';
            options = for_stages(chosen);
        otherwise
            job.sampler = 'nested';
            chosen.draws = chosen.n;
            options = emuq.internal.core_options('nested', chosen);
    end
    block_size = emuq_gateway([job.sampler '_size'], [], options, numel(prior.names));
    fit = emuq.internal.posterior.run(job, block_size, ...
                                      [{[job.sampler '_init'], options, prior.records}, starts]);
end

function options = for_chains(chosen)
    if isfield(chosen, 'method')
        move = emuq.internal.one_of('method', chosen.method, {'slice', 'differential', 'walk'});
        chosen.method = emuq.internal.code('move', move);
    end
    options = emuq.internal.chain_options('mcmc', chosen);
    options.keep = options.draws;
    if ~isempty(chosen.thin)
        options.draws = options.keep * emuq.internal.count('thin', chosen.thin, 1);
    end
end

function options = for_stages(chosen)
    chosen.particles = chosen.n;
    if ~isempty(chosen.batch)
        chosen.chains = emuq.internal.count('batch', chosen.batch, 1);
    end
    if isfield(chosen, 'cut')
        chosen.level = emuq.internal.number('cut', chosen.cut);
        chosen.schedule = emuq.internal.code('schedule', 'cut');
    elseif ~isempty(chosen.power)
        chosen.level = emuq.internal.number('power', chosen.power);
    end
    options = emuq.internal.core_options('smc', chosen);
end
