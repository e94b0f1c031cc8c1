function fit = markov_chains(varargin)
    % MARKOV_CHAINS  Sample a posterior without gradients.
    %   FIT = emuq.markov_chains(LOG_LIK, PRIOR) suits a likelihood that is not smooth, and whole
    %   numbers as parameters. The option 'method' is one of:
    %     slice         Slice sampling along each axis of the covariance (the default).
    %     differential  Differential evolution.
    %     walk          An adaptive random walk. The likelihood may be an unbiased estimate.
    %   The last two need more draws. LOG_LIK, FIT and the other options are as in emuq.nuts,
    %   without gradient and max_depth.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(-5, 5));
    %     fit = emuq.markov_chains(@(a) -abs(a), p, 'warmup', 200, 'vectorised', true);
    %
    %   See also emuq.nuts, emuq.smc, emuq.diagnose.
    fit = emuq.internal.posterior.of_function('markov_chains', 'log_lik', varargin);
end
