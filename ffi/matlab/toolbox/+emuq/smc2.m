function fit = smc2(varargin)
    % SMC2  The parameters and the evidence of a state-space model.
    %   FIT = emuq.smc2(Y, INIT, STEP, LOG_OBS, PRIOR) takes the functions of emuq.particle_filter,
    %   each with a row of parameters last: INIT(N, THETA), STEP(X, T, THETA) and
    %   LOG_OBS(Y_T, X, T, THETA). It raises the particles in each filter as it needs to. Options:
    %     vectorised      true gives THETA a row for each particle, so that one call serves many
    %                     filters (false). That is several times faster for a cheap model.
    %     n               The population, and the draws (1000).
    %     particles       The first and fewest in a filter (64).
    %     most_particles  The most (1024). Making the two equal fixes the number.
    %     mixing          How many times over each move forgets its start (4). The cost follows it.
    %     batch           The proposals in a round: a tenth of the population, and at least 50.
    %   The options method, guided, times, seed and progress are those of emuq.particle_filter.
    %
    %   FIT has the fields names, draws, log_evidence, log_evidence_error, effective, particles,
    %   noise (the sd of a filter's log-likelihood), evaluations (filters run), failed, stages,
    %   restarts, collapsed, converged, ending, message and seed. If it is in doubt, the message
    %   is a warning.
    %
    %   Example:
    %     p = emuq.prior('drift', emuq.dist_normal(0, 1));
    %     fit = emuq.smc2([0.5 1.2 2.5], @(n, theta) randn(n, 1), ...
    %                     @(x, t, theta) x + theta + randn(size(x)), ...
    %                     @(y, x, t, theta) -(y - x).^2 / 2, p, 'vectorised', true);
    %
    %   See also emuq.pmmh, emuq.particle_gibbs, emuq.compare_models, emuq.resume.
    fit = emuq.internal.state_space.sampled('smc2', {'mixing', 'batch'}, varargin);
end
