function fit = reopened(fit, given)
    % REOPENED  emuq.update for ABC-SMC.
    if ~strcmp(fit.method, 'smc') || strcmp(fit.ending, 'running')
        error('emuq:type', 'a fit can be updated only if it is from emuq.abc_smc, and has ended');
    end
    chosen = emuq.internal.named_options({'simulate', 'tolerance', 'budget', 'distance'}, given);
    job = fit.job;
    for name = fieldnames(job.functions)'
        job.functions.(name{1}) = emuq.internal.callable(name{1}, chosen.(name{1}));
    end
    if ~isempty(chosen.distance) && ~isfield(job.functions, 'distance')
        error('emuq:value', 'distance is only for naming again the function that the fit had');
    end
    aims = emuq.internal.core_options('abc_smc', rmfield(chosen, 'distance'));
    [id, guard] = emuq.internal.block(emuq_gateway('.raw', fit.bytes));
    emuq_gateway('abc_smc_resume', id, aims.tolerance, aims.budget);
    bytes = emuq.internal.saved(id);
    info = emuq_gateway('load_size', [], bytes);
    fit = emuq.internal.abc.run(job, info.block_size, {'load', bytes});
end
