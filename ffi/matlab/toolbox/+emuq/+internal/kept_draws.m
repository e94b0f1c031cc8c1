function x = kept_draws(block, dim, n)
    % KEPT_DRAWS  The N draws that a block holds, which may be none.
    x = zeros(0, dim);
    if n > 0
        x = emuq_gateway('draws', block, dim, n);
    end
end
