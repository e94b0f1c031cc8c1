function em = add_runs(em, x, y)
    % ADD_RUNS  Condition an emulator on more runs.
    %   EM = emuq.add_runs(EM, X, Y) keeps the hyperparameters as they are, so each run costs far
    %   less than a new fit. X and Y are as for emuq.emulate.
    %
    %   See also emuq.emulate.
    em = emuq.internal.unpack('em', em, 'emulator');
    [x, y, dropped] = emuq.internal.runs(x, y, em.inputs);
    capacity = em.runs + numel(y);
    block_size = emuq_gateway('gp_resize_size', em.bytes, capacity);
    [id, guard] = emuq.internal.block(emuq_gateway('gp_resize', em.bytes, capacity, block_size));
    for k = 1:numel(y)
        emuq_gateway('gp_add_run', id, x(k, :), y(k));
    end
    dropped = [em.dropped, em.runs + numel(em.dropped) + dropped];
    em = emuq.internal.emulator(emuq.internal.saved(id), em.inputs, dropped);
end
