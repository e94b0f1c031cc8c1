function fit = particle_smoother(y, init, step, log_obs, varargin)
    % PARTICLE_SMOOTHER  Each state given later observations too.
    %   FIT = emuq.particle_smoother(Y, INIT, STEP, LOG_OBS) follows the particles' ancestors, which
    %   suits a short series. It takes the options of emuq.particle_filter, but for ahead and
    %   simulate_obs, and also:
    %     n         Particles (4000).
    %     log_step  LOG_STEP(X_T, X, T) is the log density of moving from each row of X to that of
    %               X_T. It turns on backward sampling, which suits a long series.
    %     moves     Of each path at each time, in backward sampling (4).
    %     lag       Smooth over only this many later observations, in fixed memory, with no paths.
    %     paths     How many to draw (1000).
    %
    %   FIT has a row for each time in mean, sd, times and quantiles. It also has paths (path by
    %   time by state), log_likelihood, filter (its own result), effective_size, converged and
    %   message. If too few particles lie behind some state, the message is a warning.
    %
    %   Example:
    %     fit = emuq.particle_smoother([1 -1 2], @(n) randn(n, 1), @(x, t) x + randn(size(x)), ...
    %                                  @(y, x, t) -(y - x).^2 / 2, ...
    %                                  'log_step', @(next, x, t) -(next - x).^2 / 2);
    %
    %   See also emuq.particle_filter, emuq.kalman_filter, emuq.particle_gibbs.
    if nargin < 4
        error('emuq:value', 'y, init, step and log_obs must be given');
    end
    chosen = emuq.internal.particle_filter.choices({'log_step', 'moves', 'lag', 'paths'}, varargin);
    if isempty(chosen.n)
        chosen.n = 4000;
    end
    functions = struct('init', {init}, 'step', {step}, 'log_obs', {log_obs});
    functions = emuq.internal.with_functions(functions, chosen, {'log_step'});
    job = emuq.internal.particle_filter.prepared(y, functions, chosen);
    [job.smoother, method] = smoother_options(job, chosen);
    [id, guard] = emuq.internal.block(64);
    [filtered, notes] = emuq.internal.particle_filter.followed(job, @recorded, ...
                                                               struct('id', id, 'rows', []));
    [count, dim] = size(filtered.mean);
    fit = struct('kind', 'states', 'method', method, 'ending', filtered.ending, ...
                 'log_likelihood', filtered.log_likelihood, 'times', job.times, ...
                 'probs', job.probs, 'filter', emuq_object(filtered), ...
                 'paths', zeros(0, count, dim), 'effective_size', 0, 'converged', false, ...
                 'message', 'The filter lost every particle, so nothing was smoothed.');
    rows = NaN(count, (2 + numel(job.probs)) * dim);
    if isempty(filtered.died_at)
        fit = with_paths(fit, id, job, dim);
        first = count - job.smoother.window + 1;
        rows = [notes.rows(1:first - 1, :); summaries(id, job, dim, first, job.smoother.window)];
    end
    [fit.mean, fit.sd] = deal(rows(:, 1:dim), sqrt(rows(:, dim + 1:2 * dim)));
    fit.quantiles = emuq.internal.by_level(rows(:, 2 * dim + 1:end), dim);
    fit = emuq.internal.doubted(fit, ~fit.converged && isempty(filtered.died_at));
end

function [options, method] = smoother_options(job, chosen)
    chosen = emuq.internal.merged(chosen, job.options, {'particles', 'seed'});
    options = emuq.internal.core_options('smoother', chosen);
    options.window = numel(job.times);
    methods_offered = {'ancestry', 'backward'};
    method = methods_offered{1 + isfield(job.functions, 'log_step')};
    if ~isempty(chosen.lag)
        if ~isempty(chosen.log_step) || ~isempty(chosen.paths)
            error('emuq:value', 'lag draws no paths, so it takes neither log_step nor paths');
        end
        options.window = min(emuq.internal.count('lag', chosen.lag, 0) + 1, options.window);
        [options.paths, method] = deal(0, 'lag');
    end
    [~] = emuq_gateway('smoother_size', [], options, 1);
end

function notes = recorded(id, job, absorbed, t, notes)
    if ~absorbed
        return
    end
    info = emuq_gateway('filter_describe', id);
    [dim, n, window] = deal(info.dim, info.particles, job.smoother.window);
    if t == 1
        emuq_gateway('.resize', notes.id, emuq_gateway('smoother_size', [], job.smoother, dim));
        emuq_gateway('smoother_init', notes.id, job.smoother, dim);
        notes.rows = NaN(numel(job.times) - window, (2 + numel(job.probs)) * dim);
    end
    emuq_gateway('smoother_record', notes.id, emuq_gateway('filter_particles', id, dim, n), ...
                 emuq_gateway('filter_weights', id, n), emuq_gateway('filter_ancestors', id, n));
    if t >= window && t < numel(job.times)
        notes.rows(t - window + 1, :) = summaries(notes.id, job, dim, t - window + 1, 1);
    end
end

function rows = summaries(id, job, dim, first, count)
    [means, variances] = emuq_gateway('smoother_moments', id, dim, first, count);
    rows = [means, variances];
    if ~isempty(job.probs)
        rows = [rows, emuq_gateway('smoother_quantiles', id, dim, first, count, job.probs)];
    end
end

function fit = with_paths(fit, id, job, dim)
    if job.smoother.paths > 0 || strcmp(fit.method, 'backward')
        emuq_gateway('smoother_draw', id, emuq.internal.code('paths', fit.method));
        task = strcmp(fit.method, 'backward');
        if task
            [x, task, t] = emuq_gateway('.ask', id, flintmax);
        end
        while task
            density = job.functions.log_step(x(:, dim + 1:end), x(:, 1:dim), t);
            [x, task, t] = emuq_gateway('.tell', id, density);
        end
        paths = emuq_gateway('smoother_paths', id, dim, numel(job.times), job.smoother.paths);
        fit.paths = emuq.internal.as_paths(paths, dim);
    end
    info = emuq_gateway('smoother_describe', id);
    [fit.effective_size, fit.converged] = deal(info.effective_size, info.sound == 1);
    fit.message = emuq.internal.sentence('smoother', id);
end
