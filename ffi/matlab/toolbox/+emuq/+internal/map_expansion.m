function found = map_expansion(wanted, e, name, x)
    % MAP_EXPANSION  The 'fields' or 'coefficients' for each row of the other.
    e = emuq.internal.unpack('e', e, {'expansion', 'emulator'});
    if strcmp(e.kind, 'emulator')
        emuq.internal.of_form(emuq_object(e), 'field');
    end
    info = emuq_gateway('expansion_describe', e.bytes);
    if strcmp(wanted, 'fields')
        [names, count] = deal(emuq.internal.stand_ins('z', info.modes), info.values);
    elseif isfield(e, 'outputs')
        [names, count] = deal(e.outputs, info.modes);
    else
        [names, count] = deal(emuq.internal.stand_ins('x', info.values), info.modes);
    end
    [x, known] = emuq.internal.points(name, x, names);
    found = emuq.internal.spread(emuq_gateway(['expansion_' wanted], e.bytes, count, x), known);
end
