function [fit, job] = result(id, job)
    % RESULT  The fields of an ABC run as far as it has got, and the job to carry on with.
    info = emuq_gateway([job.core '_describe'], id);
    if strcmp(job.core, 'synthetic')
        info = emuq.internal.merged(emuq_gateway('mcmc_describe', id), info);
    end
    if isfield(info, 'kept')
        info.draws = info.kept;
    end
    fit = struct('kind', 'abc', 'method', job.method, 'names', {job.prior.names}, ...
                 'draws', emuq.internal.kept_draws(id, info.parameters, info.draws), ...
                 'simulations', info.simulations, 'failed', info.failed, ...
                 'ending', emuq.internal.word('ENDING', info.ending), ...
                 'message', emuq.internal.sentence(job.core, id));
    fit = emuq.internal.merged(fit, job, {'prior', 'observed', 'distance', 'seed'});
    switch job.core
        case 'abc_smc'
            fit = emuq.internal.resumable(with_generations(fit, id, info), id, job);
        case 'abc_chains'
            fit = with_blocks(emuq.internal.with_chains(fit, info), id, info);
        case 'synthetic'
            fit = emuq.internal.with_chains(fit, info);
            [fit.replicates, fit.warning] = deal(info.replicates, info.warning == 1);
        otherwise
            fit = with_waves(fit, id, info);
    end
end

function fit = with_generations(fit, id, info)
    fit = emuq.internal.merged(fit, info, {'tolerance', 'effective', 'gave_up', 'log_evidence'});
    [fit.log_evidence_error, fit.warning] = deal(info.error, ~strcmp(fit.ending, 'complete'));
    fit.converged = ~fit.warning;
    found = cell(1, 5);
    [found{:}] = emuq_gateway('abc_smc_history', id, info.generations);
    fit.history = cell2struct(found, {'tolerance', 'simulations', 'acceptance', 'effective', ...
                                      'log_evidence'}, 2);
    found = cell(1, 5);
    if info.particles > 0
        [found{:}] = emuq_gateway('abc_smc_population', id, info.parameters, info.outputs, ...
                                  info.particles);
    end
    fit.population = cell2struct(found(1:4), {'draws', 'outputs', 'distances', 'weights'}, 2);
    fit.scale = found{5}';
end

function fit = with_blocks(fit, id, info)
    fit = emuq.internal.merged(fit, info, {'tolerance', 'gave_up', 'failed_draws'});
    fit.warning = info.warns == 1;
    [fit.blocks.tolerance, fit.blocks.acceptance] = emuq_gateway('abc_chains_blocks', id, ...
                                                                 info.blocks);
    fit.latents = zeros(info.draws, info.latents);
    if ~isempty(fit.latents)
        fit.latents = emuq_gateway('abc_chains_latents', id, info.latents, info.draws);
    end
end

function fit = with_waves(fit, id, info)
    fit = emuq.internal.merged(fit, info, {'replicates', 'volume', 'noise', 'error'});
    [fit.converged, fit.warning] = deal(info.sound == 1, info.warning == 1);
    fit.waves = struct();
    if info.waves > 0
        waves = arrayfun(@(wave) emuq_gateway('gpabc_wave', id, wave), 1:info.waves);
        fit.waves = emuq.internal.by_output(waves, 1);
    end
    [fit.points.x, fit.points.log_likelihood, fit.points.variance] = ...
        emuq_gateway('gpabc_points', id, info.parameters, info.points);
    fit.bytes = emuq.internal.saved(id);
end
