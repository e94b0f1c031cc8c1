function [x, names] = named_columns(name, x, names, letter)
    % NAMED_COLUMNS  An argument with a row for each run, and NAMES or else its own.
    if ~isstruct(x) && ~isa(x, 'table') && isvector(x) && numel(names) < 2
        x = x(:);
    end
    names = emuq.internal.column_names(name, x, names, letter, size(x, 2));
    x = emuq.internal.matrix(name, x, names);
end
