function [lines, columns] = rejection(fit)
    % REJECTION  Lines about a rejection run, and its table.
    n = size(fit.draws, 1);
    lines = {sprintf('Rejection ABC (%s): %d draws of %s', fit.ending, n, strjoin(fit.names, ', '))
             sprintf('%d simulations, %d failed, acceptance %.3g, tolerance %.4g', ...
                     fit.simulations, fit.failed, fit.acceptance, fit.tolerance)};
    lines = [lines; emuq.internal.describe.adjusted(fit)];
    columns = emuq.internal.describe.sample(fit.draws, fit.names);
end
