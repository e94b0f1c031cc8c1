function [fit, job] = result(id, job)
    % RESULT  The fields of a filter as far as it has got, and the job to carry on with.
    info = emuq_gateway('filter_describe', id);
    [dim, levels, times] = deal(info.dim, numel(job.probs), size(job.y, 1));
    job.history = [job.history; emuq_gateway('.history', id)];
    rows = NaN(times, 2 + (2 + levels) * dim);
    if info.times > 0
        rows(1:info.times, :) = job.history;
    end
    quantiles = emuq.internal.by_level(rows(:, 3 + 2 * dim:end), dim);
    fit = struct('kind', 'particle_filter', 'log_likelihood', info.log_likelihood, ...
                 'mean', rows(:, 3:2 + dim), 'sd', sqrt(rows(:, 3 + dim:2 + 2 * dim)), ...
                 'probs', job.probs, 'quantiles', quantiles, 'effective_size', rows(:, 2), ...
                 'cumulative', rows(:, 1), 'n', info.particles, 'particles', zeros(0, dim), ...
                 'weights', zeros(0, 1), 'resamplings', info.resamplings, 'failed', info.failed, ...
                 'ending', emuq.internal.word('ENDING', info.ending), 'died_at', [], ...
                 'seed', job.options.seed, 'times', job.times, 'ahead', job.ahead, ...
                 'method', emuq.internal.word('FILTER', job.options.method));
    if any(strcmp(fit.ending, {'died', 'failed'}))
        fit.died_at = info.times + 1;
    elseif strcmp(fit.ending, 'complete')
        fit.particles = emuq_gateway('filter_particles', id, dim, info.particles);
        fit.weights = emuq_gateway('filter_weights', id, info.particles);
    end
end
