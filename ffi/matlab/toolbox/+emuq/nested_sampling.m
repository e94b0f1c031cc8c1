function fit = nested_sampling(varargin)
    % NESTED_SAMPLING  The evidence and a posterior, by nested sampling.
    %   FIT = emuq.nested_sampling(LOG_LIK, PRIOR) copes with several modes and with plateaus.
    %   LOG_LIK is as in emuq.nuts, and the prior must be proper. Options:
    %     n          The draws (four for each live point).
    %     live       The live points (450, or 25 for each parameter if that is more).
    %     search     'ellipsoids', 'slices' or 'automatic' (the default).
    %     tolerance  End when the live points could hold only this share of the evidence (0.1).
    %     steps      The slice moves that make one new point (10, and 5 for each parameter).
    %     budget     The most evaluations. By default there is no limit.
    %     batch      The most points in one vectorised call (a tenth of the live points).
    %   vectorised, seed and progress are as in emuq.nuts.
    %
    %   FIT has the fields names, draws, log_evidence, log_evidence_error, effective, information,
    %   insertion_p (the p-value of the check of ranks), live, evaluations, failed, converged,
    %   message, ending, prior and seed. If the run is in doubt, or evaluations failed, the message
    %   is a warning.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(-5, 5));
    %     fit = emuq.nested_sampling(@(a) -(a - 1).^2 / 2, p, 'vectorised', true);
    %
    %   See also emuq.smc, emuq.compare_models, emuq.prior_sensitivity, emuq.resume.
    fit = emuq.internal.posterior.of_function('nested_sampling', 'log_lik', varargin);
end
