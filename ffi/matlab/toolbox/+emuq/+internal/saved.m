function bytes = saved(id)
    % SAVED  An open block's object, as the bytes that every later release can load.
    bytes = emuq_gateway('save', id, emuq_gateway('save_size', id));
end
