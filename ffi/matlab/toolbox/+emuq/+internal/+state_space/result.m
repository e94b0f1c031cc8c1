function [fit, job] = result(id, job)
    % RESULT  The fields of inference for a model as far as it has got, and its job.
    info = emuq_gateway([job.core '_describe'], id);
    fit = struct('kind', 'state_space', 'ending', emuq.internal.word('ENDING', info.ending), ...
                 'message', emuq.internal.sentence(job.core, id), 'failed', info.failures, ...
                 'converged', info.converged == 1, 'draws', zeros(0, numel(job.names)));
    fit = emuq.internal.merged(fit, job, {'method', 'names', 'prior', 'seed', 'times'});
    if ~isempty(job.names)
        fit.draws = emuq.internal.kept_draws(id, info.dim, info.draws);
    end
    switch job.core
        case 'ssm'
            fit = with_filters(fit, info);
        case 'pgas'
            fit = with_paths(emuq.internal.with_chains(fit, info), id, info);
        otherwise
            fit = with_discrepancy(fit, id, info);
    end
end

function fit = with_filters(fit, info)
    fit = emuq.internal.merged(fit, info, {'particles', 'noise', 'effective', 'restarts'});
    fit.evaluations = info.calls;
    if strcmp(fit.method, 'pmmh')
        info.ess = info.effective;
        fit = emuq.internal.with_chains(fit, info);
        return
    elseif strcmp(fit.ending, 'running')
        % Before the end, the core's estimate is for only some of the observations.
        [info.log_evidence, info.error] = deal(NaN);
    end
    [fit.log_evidence, fit.log_evidence_error] = deal(info.log_evidence, info.error);
    [fit.stages, fit.collapsed] = deal(info.stages, info.collapsed == 1);
end

function fit = with_paths(fit, id, info)
    fit.renewal = info.renewal;
    [fit.mean, fit.sd, fit.error] = deal(NaN(info.times, info.states));
    fit.paths = zeros(0, info.times, info.states);
    if info.draws > 0
        [fit.mean, fit.sd, fit.error] = emuq_gateway('pgas_states', id, info.states, info.times);
    end
    if info.paths > 0
        paths = emuq_gateway('pgas_paths', id, info.states * info.times, info.paths);
        fit.paths = emuq.internal.as_paths(paths, info.states);
    end
end

function fit = with_discrepancy(fit, id, info)
    fit = emuq.internal.merged(fit, info, {'rhat', 'ess', 'effective', 'sweeps'});
    fit.site = emuq.internal.word('SITE', info.site);
    [fit.mean, fit.sd] = deal(NaN(info.times, info.states));
    if strcmp(fit.ending, 'complete')
        [fit.mean, fit.sd] = emuq_gateway('gpss_states', id, info.states, info.times);
        [fit.noise, fit.scale, fit.lengthscale, fit.lower, fit.upper] = ...
            emuq_gateway('gpss_scales', id, info.inputs, info.outputs);
        fit.bytes = emuq.internal.saved(id);
    end
end
