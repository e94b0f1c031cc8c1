function fit = start(job)
    % START  Runs a new filter, and scores its forecasts if the job can simulate observations.
    if ~isfield(job.functions, 'simulate_obs')
        block_size = emuq_gateway('filter_size', [], job.options, 1);
        fit = emuq.internal.particle_filter.run(job, block_size, {'filter_init', job.options, 1});
        return
    end
    scores = struct('ranks', NaN(size(job.y)), 'crps', NaN(size(job.y)));
    [fields, scores] = emuq.internal.particle_filter.followed(job, @scored, scores);
    fit = emuq_object(emuq.internal.merged(fields, scores));
end

function scores = scored(id, job, absorbed, t, scores)
    if absorbed || all(isnan(job.y(t, :)))
        return
    end
    info = emuq_gateway('filter_describe', id);
    x = emuq_gateway('filter_particles', id, info.dim, info.particles);
    simulated = emuq.internal.answers('the result of simulate_obs', ...
                                      job.functions.simulate_obs(x, t), ...
                                      emuq.internal.stand_ins('y', size(job.y, 2)), info.particles);
    [scores.ranks(t, :), scores.crps(t, :)] = emuq_gateway('filter_score', id, info.particles, ...
                                                           simulated, job.y(t, :));
end
