function values = log_density(d, x)
    % LOG_DENSITY  Log density of a distribution or a prior.
    %   VALUES = emuq.log_density(D, X) is the log density, or log mass, at each element of X. It is
    %   -Inf outside the support. For a prior, X has a row for each point, and VALUES is a column of
    %   joint log densities.
    %
    %   See also emuq.cdf, emuq.quantile.
    values = emuq.internal.elementwise('dist_log_density', d, 'x', x);
    if strcmp(d.kind, 'prior')
        outside = any(values == -Inf, 2) & ~any(isnan(values), 2);
        values = sum(values, 2);
        % A zero density outweighs an infinite one.
        values(outside) = -Inf;
    end
end
