function fit = gp_state_space(y, init, step, varargin)
    % GP_STATE_SPACE  Learn what a dynamic model's equations get wrong, as a Gaussian process.
    %   FIT = emuq.gp_state_space(Y, INIT, STEP, LOG_OBS) adds a function of the state, and Gaussian
    %   noise of unknown variance, to STEP, which must have no noise of its own. The functions are
    %   otherwise those of emuq.particle_filter.
    %
    %   FIT = emuq.gp_state_space(Y, INIT, STEP, 'observe', OBSERVE, 'log_step', LOG_STEP) adds them
    %   to OBSERVE(X, T), the predicted observation. STEP then has its noise, and LOG_STEP is as in
    %   emuq.particle_smoother. Options:
    %     method              'gibbs' (the default), or 'variational', which is far quicker. Its
    %                         band is approximate.
    %     sweeps, warmup      In all, and those that are dropped.
    %     particles           In a sweep (30).
    %     inputs              The discrepancy depends on this many of the first states, up to 3.
    %     domain              A row of limits for each input. By default it comes from the states.
    %     basis               The sines along each input.
    %     scale, lengthscale  The prior medians of the discrepancy's sd and length scales.
    %     noise               The prior mean of the noise's variance.
    %   The options times, seed and progress are those of emuq.particle_filter.
    %
    %   predict(FIT, X) gives the discrepancy's mean and sd. FIT has the fields mean and sd (of the
    %   states), noise, scale, lengthscale, lower and upper (of the domain), site, rhat, ess,
    %   failed, converged, ending, message and seed. If it is in doubt, there is a warning.
    %
    %   See also emuq.particle_gibbs, emuq.plot.
    if nargin < 4
        error('emuq:value', 'y, init, step, and log_obs or observe must be given');
    end
    names = {'log_obs', 'observe', 'log_step', 'method', 'sweeps', 'warmup', 'particles', ...
             'inputs', 'domain', 'basis', 'scale', 'lengthscale', 'noise', 'times'};
    chosen = emuq.internal.run_options(names, varargin);
    dynamics = isempty(chosen.observe);
    if dynamics == isempty(chosen.log_obs) || dynamics ~= isempty(chosen.log_step)
        error('emuq:value', 'give either log_obs, or both observe and log_step');
    end
    functions = emuq.internal.with_functions(struct('init', {init}, 'step', {step}), chosen, ...
                                             {'log_obs'});
    [job, chosen] = emuq.internal.state_space.prepared(y, functions, [], chosen);
    job.method = emuq.internal.one_of('method', chosen.method, {'gibbs', 'variational'});
    sites = {'observation', 'dynamics'};
    chosen.site = emuq.internal.code('site', sites{1 + dynamics});
    [job.core, chosen.method] = deal('gpss', emuq.internal.code('gpss', job.method));
    options = emuq.internal.core_options('gpss', chosen);
    domain = emuq.internal.matrix('domain', chosen.domain, {'lower', 'upper'})';
    told = job.y(:, 1:end * ~dynamics);
    block_size = emuq_gateway('gpss_size', [], options, size(told, 2), size(told, 1));
    fit = emuq.internal.state_space.run(job, block_size, {'gpss_init', options, told, domain(:)});
end
