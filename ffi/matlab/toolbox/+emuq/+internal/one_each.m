function values = one_each(name, values, names, shared)
    % ONE_EACH  A row with a value for each name. If SHARED, one value may serve them all.
    if isempty(values)
        error('emuq:value', '%s must be given', name);
    end
    if shared && isscalar(values) && ~isstruct(values)
        values = repmat(values, 1, numel(names));
    end
    values = emuq.internal.matrix(name, values, names);
    if size(values, 1) ~= 1
        error('emuq:shape', '%s must hold one value for each of: %s', name, strjoin(names, ', '));
    end
end
