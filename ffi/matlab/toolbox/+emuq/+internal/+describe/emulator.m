function [lines, columns] = emulator(em)
    % EMULATOR  Lines about an emulator, and its table.
    lines = {sprintf('Emulator of %s from %d runs in %s', emuq.internal.listed(em.outputs), ...
                     em.runs, emuq.internal.listed(em.inputs))
             em.summary};
    if ~isempty(em.dropped)
        lines{end + 1} = sprintf('runs left out for NaN: %d', numel(em.dropped));
    end
    if isfield(em, 'converged') && em.jitter > 0
        lines{end + 1} = sprintf('jitter of %.3g keeps the covariance invertible', em.jitter);
    end
    if isfield(em, 'converged') && ~em.converged
        lines{end + 1} = 'the search for hyperparameters did not converge';
    end
    columns.name = em.inputs';
    names = {'lower', 'upper', 'lengthscale', 'activity'};
    for name = names(isfield(em, names))
        columns.(name{1}) = em.(name{1})';
    end
end
