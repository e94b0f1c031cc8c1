function x = quantile(d, probs)
    % QUANTILE  Quantiles of a distribution or a prior.
    %   X = quantile(D, PROBS) is the smallest value whose distribution function reaches each
    %   element of PROBS. For a prior, PROBS has a column for each parameter.
    %
    %   See also emuq.cdf.
    if isnumeric(probs)
        emuq.internal.check_probabilities(probs(~isnan(probs)));
    end
    x = emuq.internal.elementwise('dist_quantile', d, 'probs', probs);
end
