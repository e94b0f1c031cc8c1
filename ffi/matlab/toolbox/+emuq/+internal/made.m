function bytes = made(query, call)
    % MADE  The saved bytes of a new object. QUERY and CALL each list a C function and its inputs.
    [id, guard] = emuq.internal.block(emuq_gateway(query{1}, [], query{2:end}));
    emuq_gateway(call{1}, id, call{2:end});
    bytes = emuq.internal.saved(id);
end
