function quantiles = by_level(quantiles, dim)
    % BY_LEVEL  Rows of quantiles as time by probs, or with several states time by state by probs.
    if dim > 1
        quantiles = reshape(quantiles, size(quantiles, 1), dim, size(quantiles, 2) / dim);
    end
end
