function found = parts(bytes)
    % PARTS  The saved bytes of each emulator that another is made of.
    info = emuq_gateway('emulator_describe', bytes);
    raw = emuq_gateway('.raw', bytes);
    found = cell(1, info.parts);
    for k = 1:info.parts
        [offset, block_size] = emuq_gateway('emulator_part', bytes, k);
        [id, guard] = emuq.internal.block(raw(offset + 1:offset + block_size));
        found{k} = emuq.internal.saved(id);
    end
end
