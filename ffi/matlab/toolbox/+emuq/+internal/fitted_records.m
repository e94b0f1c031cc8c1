function records = fitted_records(density, sources, others)
    % FITTED_RECORDS  Priors from these positions in a density, or from OTHERS where those are -1.
    constants = emuq.internal.constants();
    records = emuq_gateway('density_priors', density, numel(sources), sources, others, ...
                           numel(sources) + constants.MAX_TAIL)';
end
