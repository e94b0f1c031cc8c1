function [lines, columns] = emulator(em)
    % EMULATOR  Lines about an emulator, and its table.
    lines = {sprintf('Gaussian-process emulator of %d runs in %s', em.runs, ...
                     strjoin(em.inputs, ', '))
             sprintf('kernel %s, trend %s, variance %.4g, nugget %.4g', em.kernel, em.trend, ...
                     em.variance, em.nugget)
             ['length scales' sprintf(' %.4g', em.lengthscale)]};
    if em.jitter > 0
        lines{end + 1} = sprintf('jitter of %.3g keeps the covariance invertible', em.jitter);
    end
    if ~isempty(em.dropped)
        lines{end + 1} = sprintf('runs left out for NaN: %d', numel(em.dropped));
    end
    if ~em.converged
        lines{end + 1} = 'the search for hyperparameters did not converge';
    end
    columns = struct('name', {em.inputs'}, 'lower', em.lower', 'upper', em.upper', ...
                     'lengthscale', em.lengthscale');
end
