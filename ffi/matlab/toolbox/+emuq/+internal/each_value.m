function values = each_value(name, values, count)
    % EACH_VALUE  An option with COUNT numbers, or one for them all. It may be empty.
    values = emuq.internal.vector(name, values);
    if isscalar(values)
        values = repmat(values, count, 1);
    elseif ~isempty(values) && numel(values) ~= count
        error('emuq:shape', '%s holds %d values, but needs 1 or %d', name, numel(values), count);
    end
end
