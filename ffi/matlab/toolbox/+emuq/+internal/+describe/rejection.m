function [lines, columns] = rejection(fit)
    % REJECTION  Lines about a rejection run, and its table.
    n = size(fit.draws, 1);
    lines = {sprintf('Rejection ABC (%s): %d draws of %s', fit.ending, n, strjoin(fit.names, ', '))
             sprintf('%d simulations, %d failed, acceptance %.3g, tolerance %.4g', ...
                     fit.simulations, fit.failed, fit.acceptance, fit.tolerance)};
    sorted = sort(fit.draws, 1);
    if n == 0
        sorted = NaN(1, numel(fit.names));
    end
    at = @(share) sorted(ceil(share * size(sorted, 1)), :)';
    columns = struct('name', {fit.names'}, 'mean', mean(sorted, 1)', 'sd', std(sorted, 0, 1)', ...
                     'q025', at(0.025), 'median', at(0.5), 'q975', at(0.975));
end
