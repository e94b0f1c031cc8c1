function fit = chains(job, chosen, compared, plan, membership)
    % CHAINS  Runs ABC by Markov chains. COMPARED holds the core's observed and scale.
    options = emuq.internal.chain_options('abc_chains', chosen);
    [job.core, job.latents] = deal('abc_chains', options.latents);
    block_size = emuq_gateway('abc_chains_size', [], options, numel(job.prior.names), ...
                              job.compared, numel(plan));
    starts = emuq.internal.starts(chosen.start, job.prior.names, options.chains);
    start = [{'abc_chains_init', options, job.prior.records, job.compared}, compared, ...
             {plan, membership, starts}];
    fit = emuq.internal.abc.run(job, block_size, start);
end
