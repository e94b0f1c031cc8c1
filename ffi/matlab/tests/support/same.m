function same(found, expected)
    % SAME  Asserts that two values, or two objects' fields, are exactly equal.
    assert(isequaln(plain(found), plain(expected)), 'the two differ');
end

function value = plain(value)
    if isa(value, 'emuq_object')
        value = to_struct(value);
    end
    if isstruct(value) && isscalar(value)
        value = structfun(@plain, value, 'UniformOutput', false);
    elseif iscell(value)
        value = cellfun(@plain, value, 'UniformOutput', false);
    end
end
