function has_cubic_cdf(theta, column, effective)
    % HAS_CUBIC_CDF  Asserts that draws, worth EFFECTIVE independent ones, have the toy's CDF.
    known = reference('abc_cdf');
    cdf = known.(column);
    inner = cdf > 0.02 & cdf < 0.98;
    cdf = cdf(inner);
    within_error(mean(theta' <= known.theta(inner), 2), cdf, sqrt(cdf .* (1 - cdf) / effective));
end
