function fit = particle_gibbs(y, init, step, log_obs, varargin)
    % PARTICLE_GIBBS  A model's paths and parameters, by particle Gibbs with ancestor sampling.
    %   FIT = emuq.particle_gibbs(Y, INIT, STEP, LOG_OBS, LOG_STEP, PRIOR) takes the functions of
    %   emuq.smc2, and LOG_STEP(X_T, X, T, THETA), the log density of moving from each row of X to
    %   that of X_T. Densities must keep every term that depends on THETA. Without PRIOR it samples
    %   the paths alone, and no function takes THETA. Options:
    %     vectorised         true gives THETA a row for each particle (false). It is far faster.
    %     log_init           LOG_INIT(X, THETA). It must be given if INIT depends on THETA.
    %     conditional        CONDITIONAL(THETA, PATH) draws the parameters given a path, which has a
    %                        row for each time. By default they are moved by tuned proposals.
    %     n                  Draws to keep from all the chains together (1000 for each).
    %     chains, particles  How many (4, and 30 in each).
    %     paths              Those that each chain stores (50).
    %     warmup             Sweeps that are dropped (500, or 100 with no parameters).
    %     proposals          In each move (15; or 2 unless vectorised, since each is a call).
    %     start              The chains' first parameters. By default they come from the prior.
    %     ancestor_sampling  false does without it (true). With CONDITIONAL or no PRIOR, LOG_STEP
    %                        may then be [].
    %   The options times, seed and progress are those of emuq.particle_filter.
    %
    %   FIT has the fields names, draws, paths (path by time by state), chains, acceptance, renewal,
    %   rhat, ess, failed, converged, ending, message and seed, and for the states a row for each
    %   time in mean, sd and error (of the mean). If it is in doubt, the message is a warning.
    %
    %   Example:
    %     fit = emuq.particle_gibbs([1 -1 2], @(n) randn(n, 1), @(x, t) x + randn(size(x)), ...
    %                               @(y, x, t) -(y - x).^2 / 2, ...
    %                               @(next, x, t) -(next - x).^2 / 2, 'n', 1000);
    %
    %   See also emuq.smc2, emuq.particle_smoother, emuq.gp_state_space.
    if nargin < 4
        error('emuq:value', 'y, init, step and log_obs must be given');
    end
    names = {'log_step', 'prior', 'log_init', 'conditional', 'n', 'chains', 'particles', ...
             'paths', 'warmup', 'proposals', 'start', 'ancestor_sampling', 'times'};
    chosen = emuq.internal.run_options(names, varargin);
    functions = struct('init', {init}, 'step', {step}, 'log_obs', {log_obs});
    [job, chosen] = emuq.internal.state_space.prepared(y, functions, chosen.prior, chosen);
    [job.method, job.core] = deal('particle_gibbs', 'pgas');
    options = chosen_options(job, chosen);
    [priors, start] = deal(repmat(struct('family', 0, 'parameters', zeros(1, 4)), 1, 0), []);
    if ~isempty(job.names)
        [priors, start] = deal(job.prior.records, emuq.internal.starts(chosen.start, job.names, 1));
    elseif ~isempty(chosen.start) || any(isfield(job.functions, {'conditional', 'log_init'}))
        error('emuq:value', 'start, conditional and log_init have no use without prior');
    end
    block_size = emuq_gateway('pgas_size', [], options, numel(job.names));
    fit = emuq.internal.state_space.run(job, block_size, {'pgas_init', options, priors, start});
end

function options = chosen_options(job, chosen)
    if isempty(chosen.proposals) && ~job.vectorised
        chosen.proposals = 2;
    end
    options = emuq.internal.chain_options('pgas', chosen);
    options.transition_density = isfield(job.functions, 'log_step');
    options.first_density = isfield(job.functions, 'log_init');
    drawn = isfield(job.functions, 'conditional');
    if drawn
        options.update = emuq.internal.code('pgas', 'conditional');
    end
    if ~options.transition_density && (options.ancestor_sampling || ~(drawn || isempty(job.names)))
        error('emuq:value', ['log_step, the transition density, must be given; emuq.smc2 and ', ...
                             'emuq.pmmh need none']);
    end
    if isempty(chosen.paths)
        options.paths = min(options.paths, options.draws);
    end
end
