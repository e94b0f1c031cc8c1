function values = scale(values, observed)
    % SCALE  The option scale, in which one value may serve every summary.
    if isscalar(values) && ~isempty(observed)
        values = repmat(values, size(observed));
    end
end
