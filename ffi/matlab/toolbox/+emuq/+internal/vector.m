function values = vector(name, values)
    % VECTOR  An argument that must be a row or column of real numbers, as a column.
    values = emuq.internal.numbers(name, values);
    if ~(isvector(values) || isempty(values))
        error('emuq:shape', '%s must be a vector', name);
    end
    values = values(:);
end
