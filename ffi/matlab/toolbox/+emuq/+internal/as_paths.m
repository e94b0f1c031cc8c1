function paths = as_paths(rows, dim)
    % AS_PATHS  The core's row for each path, as path by time by state.
    paths = permute(reshape(rows, size(rows, 1), dim, size(rows, 2) / dim), [1 3 2]);
end
