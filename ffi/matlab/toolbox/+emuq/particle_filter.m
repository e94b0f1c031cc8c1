function fit = particle_filter(y, init, step, log_obs, varargin)
    % PARTICLE_FILTER  The bootstrap particle filter.
    %   FIT = emuq.particle_filter(Y, INIT, STEP, LOG_OBS) filters Y, which is a vector or has a row
    %   for each time. NaN, or a whole row of NaN, is a missing observation. The functions work on
    %   all the particles at once, a row each:
    %     INIT(N)             draws N states at the time of the first observation.
    %     STEP(X, T)          moves them on to time T, which is 2, 3 and so on.
    %     LOG_OBS(Y_T, X, T)  is the log density of that time's observation for each particle.
    %   A particle whose result is NaN or complex has failed: it is counted, and gets no weight.
    %   Options:
    %     n               Particles (1000).
    %     resample_below  Resample when the effective sample size is below this share of them (0.5).
    %     resampling      'systematic' (the default), 'stratified', 'residual' or 'multinomial'.
    %     probs           Probabilities at which to record quantiles (none).
    %     seed            By default it comes from rand.
    %     progress        false stops the reports that a long run prints (true).
    %
    %   FIT has the field log_likelihood, and a row for each time in mean, sd, effective_size,
    %   cumulative (the log-likelihood so far) and quantiles, which is time by probs, or time by
    %   state by probs. It also has the final particles and weights, and resamplings, failed, seed
    %   and ending. That is 'complete', 'running', or, with a warning, 'died' or 'failed': no
    %   particle was left at time died_at, and the rows from then on are NaN.
    %
    %   Example:
    %     fit = emuq.particle_filter([0.5 -0.2 NaN 1.5], @(n) randn(n, 1), ...
    %                                @(x, t) x + randn(size(x)), @(y, x, t) -(y - x).^2 / 2);
    %
    %   See also emuq.run_normals, emuq.resume, emuq.resample.
    if nargin < 4
        error('emuq:value', 'y, init, step and log_obs must be given');
    end
    options = emuq_gateway('filter_defaults', []);
    chosen = struct('n', options.particles, 'resample_below', options.resample_below, ...
                    'resampling', [], 'probs', [], 'seed', [], 'progress', true);
    chosen = emuq.internal.options(chosen, varargin);
    y = emuq.internal.numbers('y', y);
    if isempty(y) || ~ismatrix(y)
        error('emuq:shape', 'y must be a vector or a matrix, with at least one time');
    elseif isrow(y)
        y = y';
    end
    options.particles = emuq.internal.count('n', chosen.n, 1);
    options.times = size(y, 1);
    options.seed = emuq.internal.seed(chosen.seed);
    options.resample_below = chosen.resample_below;
    if ~isempty(chosen.resampling)
        options.resampling = emuq.internal.code('resampling', chosen.resampling);
    end
    job = struct('y', y, 'options', options, ...
                 'probs', emuq.internal.vector('probs', chosen.probs)', ...
                 'progress', emuq.internal.flag('progress', chosen.progress), 'history', []);
    emuq.internal.check_probabilities(job.probs);
    job.functions = struct('init', emuq.internal.callable('init', init), ...
                           'step', emuq.internal.callable('step', step), ...
                           'log_obs', emuq.internal.callable('log_obs', log_obs));
    block_size = emuq_gateway('filter_size', [], options, 1);
    fit = emuq.internal.particle_filter.run(job, block_size, {'filter_init', options, 1});
end
