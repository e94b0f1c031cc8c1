function options = chain_options(kind, chosen)
    % CHAIN_OPTIONS  The core's options for chains, which share the N draws among them.
    options = emuq.internal.core_options(kind, chosen);
    if ~isempty(chosen.n)
        options.draws = ceil(emuq.internal.count('n', chosen.n, 1) / options.chains);
    end
end
