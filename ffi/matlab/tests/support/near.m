function near(found, expected, tolerance)
    % NEAR  Asserts equal shapes, and values within a tolerance: relative, or absolute below 1.
    if nargin < 3
        tolerance = 1e-9;
    end
    assert(isequal(size(found), size(expected)) && ~isempty(found), 'the size is %s, not %s', ...
           mat2str(size(found)), mat2str(size(expected)));
    good = found == expected | (isnan(found) & isnan(expected)) | ...
           (isfinite(expected) & abs(found - expected) <= tolerance .* max(1, abs(expected)));
    k = find(~good, 1);
    assert(isempty(k), 'value %d is %.17g, not %.17g', k, found(k), expected(k));
end
