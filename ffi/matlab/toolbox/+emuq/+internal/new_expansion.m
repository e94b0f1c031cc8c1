function object = new_expansion(query, call)
    % NEW_EXPANSION  The object for the expansion that a size query and a C function make.
    bytes = emuq.internal.made(query, call);
    e = emuq.internal.expansion(bytes);
    e.kind = 'expansion';
    e.bytes = bytes;
    object = emuq_object(e);
end
