function values = log_density(d, x)
    % LOG_DENSITY  Log density of a distribution or a prior.
    %   VALUES = emuq.log_density(D, X) is the log density, or log mass, at each element of X. It is
    %   -Inf outside the support. For a prior, X has a row for each point, and VALUES is a column of
    %   joint log densities.
    %
    %   See also emuq.cdf, emuq.quantile.
    if emuq.internal.is_fitted(emuq.internal.unpack('d', d, {'distribution', 'prior'}))
        values = of_fitted(d, x);
        return
    end
    values = emuq.internal.elementwise('dist_log_density', d, 'x', x);
    if strcmp(d.kind, 'prior')
        outside = any(values == -Inf, 2) & ~any(isnan(values), 2);
        values = sum(values, 2);
        % A zero density outweighs an infinite one.
        values(outside) = -Inf;
    end
end

function values = of_fitted(d, x)
    if strcmp(d.kind, 'prior')
        x = emuq.internal.matrix('x', x, d.names);
        values = NaN(size(x, 1), 1);
    else
        values = NaN(size(x));
        x = reshape(emuq.internal.numbers('x', x), [], 1);
    end
    known = ~any(isnan(x), 2);
    [~] = emuq_gateway('prior_size', [], size(x, 2));
    values(known) = emuq_gateway('prior_log_density', [], d.records, x(known, :));
end
