function [id, guard] = keyed(n, seed, most)
    % KEYED  Opens a request of N runs, MOST at a time, for emuq.run_normals outside any run.
    options = emuq.internal.core_options('filter', struct('particles', n, 'seed', seed));
    [id, guard] = emuq.internal.block(emuq_gateway('filter_size', [], options, 1));
    emuq_gateway('filter_init', id, options, 1);
    [~] = emuq_gateway('.ask', id, most);
end
