function fit = smc(varargin)
    % SMC  A posterior and its evidence, by tempered sequential Monte Carlo.
    %   FIT = emuq.smc(LOG_LIK, PRIOR) copes with several modes and needs no gradient. LOG_LIK is as
    %   in emuq.nuts, and the prior must be proper. Options:
    %     n       The population, and so the draws (4000). It is rounded up to whole chains.
    %     power   The final power of the likelihood (1).
    %     budget  The most evaluations. By default there is no limit.
    %     batch   The chains, and so the points in each call but the first (a tenth of n).
    %     keep    The share of the population that each stage keeps, in effect (0.5).
    %     mixing  How many times over a stage's chains should forget where they started (4).
    %   vectorised, seed and progress are as in emuq.nuts.
    %
    %   FIT has the fields names, draws, log_evidence, log_evidence_error, effective (the draws'
    %   worth as independent ones), stages, power, best (the likeliest point seen), evaluations,
    %   failed, converged, message, ending, prior and seed. Unless the ending is 'complete', the
    %   evidence is NaN. If the run is in doubt, or evaluations failed, the message is a warning.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(-5, 5));
    %     fit = emuq.smc(@(a) -(a - 1).^2 / 2, p, 'vectorised', true);
    %     evidence = exp(fit.log_evidence);
    %
    %   See also emuq.nested_sampling, emuq.compare_models, emuq.sample_below, emuq.resume.
    fit = emuq.internal.posterior.of_function('smc', 'log_lik', varargin);
end
