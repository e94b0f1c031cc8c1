function columns = drawn(fit)
    % DRAWN  The table of a sampler's draws, with the diagnostics of any Markov chains.
    if isfield(fit, 'chains') && ~isempty(fit.draws)
        diagnosis = emuq.diagnose(emuq_object(fit));
        columns = emuq.internal.describe.brief(diagnosis.table);
    else
        columns = emuq.internal.describe.sample(fit.draws, fit.names);
    end
end
