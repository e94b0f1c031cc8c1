function p = cdf(d, x)
    % CDF  Distribution function of a distribution or a prior.
    %   P = cdf(D, X) is the probability of a draw at or below each element of X. For a prior, X has
    %   a column for each parameter.
    %
    %   See also emuq.quantile, emuq.log_density.
    p = emuq.internal.elementwise('dist_cdf', d, 'x', x);
end
