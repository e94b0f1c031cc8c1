function values = keyed_columns(call, runs, draws, n)
    % KEYED_COLUMNS  Keyed numbers for N runs, with a column for each of DRAWS.
    draws = emuq.internal.vector('draw', draws);
    values = zeros(n, numel(draws));
    for k = 1:numel(draws)
        values(:, k) = emuq_gateway(call, [], runs, draws(k), n);
    end
end
