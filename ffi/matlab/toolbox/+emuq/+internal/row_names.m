function names = row_names(rows, outputs)
    % ROW_NAMES  A column of names for a table that repeats ROWS for each output.
    names = repmat(rows(:), numel(outputs), 1);
    if ~isscalar(outputs)
        names = strcat(reshape(repmat(outputs, numel(rows), 1), [], 1), {': '}, names);
    end
end
