function fit = gp_abc(simulate, prior, varargin)
    % GP_ABC  Emulate a simulated log-likelihood in waves, and sample the emulator.
    %   FIT = emuq.gp_abc(SIMULATE, PRIOR, OBSERVED) suits costly runs and few parameters. Each wave
    %   estimates the likelihood at a design, and rules out what is hopeless. The options
    %   replicates, shrinkage, estimator, tolerance, distance, scale, vectorised, seed and progress
    %   are those of emuq.synthetic_likelihood. The others are:
    %     n         Draws to keep (4000).
    %     waves     The most waves (8).
    %     points    New points in each: 40 a parameter, and at least 60.
    %     drop      How far below the best log-likelihood a point is hopeless (at least 10).
    %     accuracy  The waves stop at this error in the emulated log-likelihood (0.2).
    %
    %   FIT has the fields names, draws, replicates, simulations, failed, volume (the prior
    %   probability of what is left), noise, error, converged, ending, message and seed, and also:
    %     waves   points, zeros, trained, threshold, volume, left_out_error, noise and error.
    %     points  x, log_likelihood and variance of every point that was simulated.
    %   predict(FIT, NEWDATA) is the emulated log-likelihood. If the result is in doubt, the message
    %   is a warning.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_uniform(-5, 5));
    %     fit = emuq.gp_abc(@(theta) theta + randn(size(theta)), p, 1, 'vectorised', true);
    %
    %   See also emuq.synthetic_likelihood, emuq.plot.
    if nargin < 3
        error('emuq:value', 'simulate, prior and observed must be given');
    end
    names = {'observed', 'n', 'waves', 'points', 'drop', 'accuracy', 'replicates', 'shrinkage', ...
             'estimator', 'tolerance', 'distance', 'scale'};
    chosen = emuq.internal.run_options(names, varargin);
    [job, chosen, target] = emuq.internal.abc.replicated(simulate, prior, chosen);
    [job.method, job.core] = deal('gp', 'gpabc');
    options = emuq.internal.draw_options('gpabc', chosen);
    block_size = emuq_gateway('gpabc_size', [], options, numel(prior.names), numel(target{2}));
    fit = emuq.internal.abc.run(job, block_size, [{'gpabc_init', options}, target]);
end
