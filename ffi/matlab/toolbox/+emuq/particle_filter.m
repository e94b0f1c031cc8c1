function fit = particle_filter(y, init, step, log_obs, varargin)
    % PARTICLE_FILTER  The bootstrap particle filter, and its improvements.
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
    %     method          'particle' (the default), or 'quasi' for quasi-Monte Carlo. That gains
    %                     only if INIT and STEP call emuq.run_normals in place of randn.
    %     guided          true if INIT and STEP draw from a proposal. Their second result is
    %                     then the log of the model's density over the proposal's (false).
    %     look_ahead      LOOK_AHEAD(Y_T, X, T) guesses LOG_OBS from the states one time before.
    %     times           Each row's time, which labels the results. T is always a position.
    %     ahead           Rows of forecasts to add after the data (0).
    %     simulate_obs    SIMULATE_OBS(X, T) draws an observation for each particle, with its noise,
    %                     which adds the fields ranks and crps. Such a run cannot be resumed.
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
    %   See also emuq.run_normals, emuq.particle_smoother, emuq.ensemble_filter, emuq.resume.
    if nargin < 4
        error('emuq:value', 'y, init, step and log_obs must be given');
    end
    chosen = emuq.internal.particle_filter.choices({'ahead', 'simulate_obs'}, varargin);
    job = emuq.internal.particle_filter.prepared(y, struct('init', {init}, 'step', {step}, ...
                                                           'log_obs', {log_obs}), chosen);
    fit = emuq.internal.particle_filter.start(job);
end
