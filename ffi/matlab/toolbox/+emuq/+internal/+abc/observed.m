function values = observed(values)
    % OBSERVED  The observed summaries, as a row.
    values = emuq.internal.vector('observed', values)';
    if isempty(values)
        error('emuq:shape', 'observed must hold at least one value');
    end
end
