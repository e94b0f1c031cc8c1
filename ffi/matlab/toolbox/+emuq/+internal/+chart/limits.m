function span = limits(values)
    % LIMITS  An axis that holds the finite values, with a margin.
    values = values(isfinite(values));
    span = [0 1];
    if ~isempty(values)
        span = [min(values), max(values)];
        span = span + [-0.05 0.05] * (diff(span) + (diff(span) == 0) * max(1, abs(span(1))));
    end
end
