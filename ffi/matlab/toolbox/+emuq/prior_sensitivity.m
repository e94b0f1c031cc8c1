function result = prior_sensitivity(fit, prior)
    % PRIOR_SENSITIVITY  What another prior would do to the evidence, without another run.
    %   R = emuq.prior_sensitivity(FIT, PRIOR) reweighs a sampler's draws. PRIOR has the same names
    %   as the fit's, and both are proper. R has the fields:
    %     change, change_error              What is added to the log evidence.
    %     log_evidence, log_evidence_error  The result; NaN for Markov chains, which have none.
    %     effective, pareto_k               The worth of the weighted draws, and the weights' tail.
    %     unseen                            PRIOR's mass outside the support of the fit's own.
    %     reliable, message                 If it is not, the message is a warning.
    %
    %   Example:
    %     fit = emuq.smc(@(a) -a.^2, emuq.prior('a', emuq.dist_normal(0, 2)), 'vectorised', true);
    %     r = emuq.prior_sensitivity(fit, emuq.prior('a', emuq.dist_normal(0, 4)));
    %
    %   See also emuq.compare_models.
    if nargin < 2
        error('emuq:value', 'fit and prior must be given');
    end
    fit = emuq.internal.unpack('fit', fit, 'posterior');
    n = size(fit.draws, 1);
    if isfield(fit, 'cut')
        error('emuq:type', 'fit must be a posterior, not a sample below a cut');
    elseif isfield(fit, 'ess')
        [fit.effective, fit.log_evidence, fit.log_evidence_error] = deal(fit.ess, NaN, NaN);
    end
    if n == 0 || isnan(fit.effective)
        error('emuq:state', 'fit has too few distinct draws to reweigh');
    end
    other = emuq.internal.like_prior(prior, fit.names);
    [~] = emuq_gateway('evidence_reweigh_size', [], n);
    found = emuq_gateway('evidence_reweigh', [], fit.prior.records, other.records, fit.draws, ...
                         min(fit.effective, n));
    figures = struct('change', found.change, 'change_error', found.error, ...
                     'log_evidence', fit.log_evidence + found.change, ...
                     'log_evidence_error', hypot(fit.log_evidence_error, found.error), ...
                     'effective', found.effective, 'pareto_k', found.pareto_k, ...
                     'unseen', found.unseen);
    columns = emuq.internal.merged(struct('name', {{'other prior'}}), figures);
    figures.reliable = strcmp(emuq.internal.word('REWEIGH', found.trust), 'reliable');
    result = emuq.internal.report(emuq.internal.sentence('evidence', [], found), columns, figures);
    if ~figures.reliable
        warning('emuq:unsound', '%s', result.message);
    end
end
