function fit = synthetic_likelihood(simulate, prior, varargin)
    % SYNTHETIC_LIKELIHOOD  Markov chains on a likelihood that replicate runs estimate.
    %   FIT = emuq.synthetic_likelihood(SIMULATE, PRIOR, OBSERVED) takes the summaries at each point
    %   to be normal, with the replicates' mean and shrunken covariance. That takes millions of
    %   runs, so vectorise SIMULATE if you can. It, and the options vectorised, seed and progress,
    %   are those of emuq.abc_smc. The others are:
    %     n             Draws to keep from all the chains together (1000 for each).
    %     replicates    Runs at each point: 20 a summary and at least 100, or 1000 for a kernel.
    %     shrinkage     Of the correlations, from 0 to 1. By default it is cross-validated.
    %     estimator     'synthetic' (the default), or the mean of a 'uniform', 'gaussian' or
    %                   'exponential' kernel. That needs tolerance, and takes distance and scale.
    %     chains        How many (4).
    %     warmup        Iterations in which each chain adapts (300).
    %     temperatures  Copies of each chain, for parallel tempering (1).
    %     start         One point, or a row for each chain. By default they come from the prior.
    %
    %   FIT has the fields names, draws, chains, replicates, simulations, failed, acceptance, rhat,
    %   ess, converged, ending, message and seed. If the chains are in doubt, the message is a
    %   warning.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_normal(0, 1));
    %     fit = emuq.synthetic_likelihood(@(theta) theta + randn(size(theta)), p, 1, ...
    %                                     'vectorised', true);
    %
    %   See also emuq.gp_abc, emuq.diagnose.
    if nargin < 3
        error('emuq:value', 'simulate, prior and observed must be given');
    end
    names = {'observed', 'n', 'replicates', 'shrinkage', 'estimator', 'tolerance', 'distance', ...
             'scale', 'chains', 'warmup', 'temperatures', 'start'};
    chosen = emuq.internal.run_options(names, varargin);
    [job, chosen, target] = emuq.internal.abc.replicated(simulate, prior, chosen);
    [job.method, job.core] = deal('synthetic');
    options = emuq.internal.chain_options('synthetic', chosen);
    block_size = emuq_gateway('synthetic_size', [], options, numel(prior.names), numel(target{2}));
    starts = emuq.internal.starts(chosen.start, prior.names, options.chains);
    fit = emuq.internal.abc.run(job, block_size, [{'synthetic_init', options}, target, {starts}]);
end
