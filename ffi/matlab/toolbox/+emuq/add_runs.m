function em = add_runs(em, x, y)
    % ADD_RUNS  Condition an emulator on more runs.
    %   EM = emuq.add_runs(EM, X, Y) keeps the hyperparameters as they are, so each run costs far
    %   less than a new fit. X and Y are as for emuq.emulate.
    %
    %   See also emuq.emulate.
    em = emuq.internal.of_form(em, 'gp');
    runs = emuq.internal.runs(x, y, em.inputs, em.outputs, false);
    capacity = em.runs + numel(runs.y);
    block_size = emuq_gateway('gp_resize_size', em.bytes, capacity);
    [id, guard] = emuq.internal.block(emuq_gateway('gp_resize', em.bytes, capacity, block_size));
    for k = 1:numel(runs.y)
        emuq_gateway('gp_add_run', id, runs.x(k, :), runs.y(k));
    end
    runs.dropped = [em.dropped, em.runs + numel(em.dropped) + runs.dropped];
    em = emuq.internal.emulator(emuq.internal.saved(id), runs);
end
