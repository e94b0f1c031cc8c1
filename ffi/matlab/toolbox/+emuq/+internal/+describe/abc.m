function [lines, columns] = abc(fit)
    % ABC  Lines about ABC other than rejection, and its table.
    titles = struct('smc', 'ABC-SMC', 'mcmc', 'ABC-MCMC', 'gibbs', 'ABC-within-Gibbs', ...
                    'synthetic', 'Synthetic likelihood', 'gp', 'GP-ABC', 'table', 'ABC of a table');
    lines = {sprintf('%s (%s): %d draws of %s, from %d simulations', titles.(fit.method), ...
                     fit.ending, size(fit.draws, 1), emuq.internal.listed(fit.names), ...
                     fit.simulations)};
    lines = [lines; emuq.internal.describe.wrapped(fit.message)
             emuq.internal.describe.adjusted(fit)];
    if nargout > 1
        columns = emuq.internal.describe.drawn(fit);
    end
end
