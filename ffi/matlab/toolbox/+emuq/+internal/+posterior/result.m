function [fit, job] = result(id, job)
    % RESULT  The fields of a sampler's run as far as it has got, and the job to carry on with.
    info = emuq_gateway([job.sampler '_describe'], id);
    fit = struct('kind', 'posterior', 'method', job.sampler, 'names', {job.prior.names}, ...
                 'ending', emuq.internal.word('ENDING', info.ending), ...
                 'message', emuq.internal.sentence(job.sampler, id), ...
                 'prior', job.prior, 'seed', job.seed);
    if strcmp(job.sampler, 'mcmc')
        fit = with_chains(fit, id, info);
    else
        fit = with_population(fit, id, info);
    end
    if isfield(job, 'source') && ~isempty(fit.draws)
        fit.source = job.source;
        fit.predictions = emuq.internal.posterior.prediction(fit, {});
    end
end

function fit = with_population(fit, id, info)
    fit.draws = emuq.internal.kept_draws(id, info.dim, info.draws);
    [fit.effective, fit.evaluations, fit.failed] = deal(info.effective, info.calls, info.failures);
    % Before the end, the core's estimate is of something else.
    if ~strcmp(fit.ending, 'complete')
        [info.log_evidence, info.error] = deal(NaN);
    end
    if strcmp(fit.method, 'smc')
        fit = with_stages(fit, id, info);
    else
        [fit.log_evidence, fit.log_evidence_error] = deal(info.log_evidence, info.error);
        fit = emuq.internal.merged(fit, info, {'information', 'insertion_p', 'live'});
        fit.converged = any(strcmp(emuq.internal.word('NESTED', info.verdict), ...
                                   {'sound', 'failures'}));
    end
end

function fit = with_chains(fit, id, info)
    fit.method = emuq.internal.word('MOVE', info.method);
    fit.draws = emuq.internal.kept_draws(id, info.parameters, info.kept);
    fit = emuq.internal.merged(fit, info, {'chains', 'temperatures', 'evaluations', 'failed', ...
                                           'divergences', 'deep', 'trips', 'acceptance', ...
                                           'rhat', 'ess'});
    fit.converged = info.converged == 1;
    [densities, acceptance, steps, divergent] = emuq_gateway('mcmc_trace', id, info.kept);
    [iteration, chain] = ndgrid(info.thin * (1:info.kept / info.chains), 1:info.chains);
    fit.trace = struct('chain', chain(:), 'iteration', iteration(:), ...
                       'log_likelihood', densities, 'acceptance', acceptance, 'steps', steps, ...
                       'divergent', divergent == 1);
    [powers, steps, swaps] = deal(zeros(info.temperatures, info.chains));
    for k = 1:info.chains
        [powers(:, k), steps(:, k), swaps(:, k)] = emuq_gateway('mcmc_ladder', id, k, ...
                                                                info.temperatures);
    end
    fit.ladder = struct('power', powers, 'step', steps, 'swaps', swaps);
end

function fit = with_stages(fit, id, info)
    [fit.stages, fit.converged] = deal(info.stages, info.converged == 1);
    fit.best = NaN(1, info.dim);
    if isfinite(info.smallest_loss)
        fit.best = emuq_gateway('smc_best', id, info.dim)';
    end
    if strcmp(emuq.internal.word('SCHEDULE', info.schedule), 'tempered')
        [fit.log_evidence, fit.log_evidence_error] = deal(info.log_evidence, info.error);
        fit.power = info.level;
        return
    elseif strcmp(fit.ending, 'empty')
        info.log_evidence = -Inf;
    end
    [fit.volume, fit.log_volume] = deal(exp(info.log_evidence), info.log_evidence);
    fit.volume_error = fit.volume * info.error;
    [fit.cut, fit.smallest_loss] = deal(info.level, info.smallest_loss);
end
