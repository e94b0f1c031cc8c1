function fit = nuts(varargin)
    % NUTS  Sample a smooth posterior with the No-U-Turn sampler.
    %   FIT = emuq.nuts(LOG_LIK, PRIOR) runs four chains. LOG_LIK(THETA) takes a row of parameters
    %   in the prior's order. -Inf rejects a point, and a result that is NaN or complex is a counted
    %   failure. Bounded priors need no transform. Options:
    %     gradient      A function of THETA, or true if it is LOG_LIK's second result. By default
    %                   finite differences are used. emuq.check_gradient tests one.
    %     n             Draws to keep from all the chains together (1000 for each).
    %     warmup        Iterations before those, in which each chain adapts (1000).
    %     chains        How many (4).
    %     temperatures  Copies of each chain, for parallel tempering (1). Try 12 for several modes.
    %     thin          Keep one draw in this many (1).
    %     start         One point, or a row for each chain. By default they come from the prior.
    %     metric        'low_rank' (the default), 'diagonal', 'dense' or 'unit'.
    %     acceptance    The mean acceptance to aim at (0.8, or 0.9 with tempering).
    %     step          A fixed step. By default it adapts.
    %     max_depth     The most times that a trajectory doubles (10).
    %     power         What the log-likelihood is multiplied by (1).
    %     vectorised    true gives the functions a row for each of several points, and takes a row
    %                   of results for each (false). It is much faster for a cheap model.
    %     seed          By default it comes from rand.
    %     progress      false stops the reports that a long run prints (true).
    %
    %   FIT has the fields names, draws, chains, evaluations, failed, divergences, deep (draws that
    %   reached max_depth), trips (from the prior to the posterior, with tempering), acceptance,
    %   rhat, ess, converged, message, ending, prior and seed, and also:
    %     trace   chain, iteration, log_likelihood, acceptance, steps and divergent, by draw.
    %     ladder  power, step and swaps, with a row for each temperature and a column a chain.
    %   If the run has not converged, or evaluations failed, the message is a warning.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_normal(0, 10));
    %     fit = emuq.nuts(@(a) -(a - 1).^2 / 2, p, 'gradient', @(a) 1 - a, 'vectorised', true);
    %
    %   See also emuq.markov_chains, emuq.draws, emuq.diagnose, emuq.plot, emuq.resume.
    fit = emuq.internal.posterior.of_function('nuts', 'log_lik', varargin);
end
