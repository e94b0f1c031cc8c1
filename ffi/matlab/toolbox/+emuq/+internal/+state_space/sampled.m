function fit = sampled(method, own, given)
    % SAMPLED  Runs 'smc2' or 'pmmh' on the arguments GIVEN, which may use its OWN options.
    if numel(given) < 5
        error('emuq:value', 'y, init, step, log_obs and prior must be given');
    end
    chosen = emuq.internal.run_options([{'n', 'particles', 'most_particles', 'method', 'guided', ...
                                         'times'}, own], given(6:end));
    kind = emuq.internal.one_of('method', chosen.method, {'particle', 'quasi'});
    chosen.quasi = strcmp(kind, 'quasi');
    chosen.guided = ~isempty(chosen.guided) && emuq.internal.flag('guided', chosen.guided);
    emuq.internal.unpack('prior', given{5}, 'prior');
    functions = cell2struct(given(2:4), {'init', 'step', 'log_obs'}, 2);
    [job, chosen] = emuq.internal.state_space.prepared(given{1}, functions, given{5}, chosen);
    [job.method, job.core, chosen.method] = deal(method, 'ssm', emuq.internal.code('ssm', method));
    if strcmp(method, 'smc2')
        if ~isempty(chosen.batch)
            chosen.chains = emuq.internal.count('batch', chosen.batch, 1);
        end
        options = emuq.internal.draw_options('ssm', chosen);
    else
        % The draws are shared among the chains, so their number must be known here.
        if isempty(chosen.chains)
            chosen.chains = 4;
        end
        options = emuq.internal.chain_options('ssm', chosen);
    end
    block_size = emuq_gateway('ssm_size', [], options, numel(job.names));
    fit = emuq.internal.state_space.run(job, block_size, {'ssm_init', options, job.prior.records});
end
