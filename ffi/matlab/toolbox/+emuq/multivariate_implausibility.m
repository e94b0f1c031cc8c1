function scores = multivariate_implausibility(em, newdata, varargin)
    % MULTIVARIATE_IMPLAUSIBILITY  Implausibility for outputs whose errors are correlated.
    %   SCORES = emuq.multivariate_implausibility(EM, NEWDATA, OBSERVED, COVARIANCE) is the squared
    %   Mahalanobis distance of each point; compare it with a quantile of chi-squared. EM and
    %   OBSERVED are as for emuq.implausibility. COVARIANCE is that of observation error and
    %   discrepancy together, and the emulators' own variances are added to it.
    %
    %   See also emuq.implausibility.
    narginchk(2, Inf);
    chosen = emuq.internal.options(struct('observed', [], 'covariance', []), varargin);
    [bytes, inputs, outputs] = emuq.internal.emulators(em);
    observed = emuq.internal.one_each('observed', chosen.observed, outputs, false);
    covariance = emuq.internal.numbers('covariance', chosen.covariance);
    count = numel(outputs);
    if ~isequal(size(covariance), [count, count])
        error('emuq:shape', 'covariance must be %d-by-%d', count, count);
    end
    [x, known] = emuq.internal.points('newdata', newdata, inputs);
    [m, variance] = emuq.internal.moments(bytes, x);
    [~] = emuq_gateway('multivariate_size', [], count);
    scores = emuq_gateway('multivariate_implausibility', [], observed, covariance, m, 1, variance);
    scores = emuq.internal.spread(scores, known);
end
