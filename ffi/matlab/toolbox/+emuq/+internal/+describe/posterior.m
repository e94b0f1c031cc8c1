function [lines, columns] = posterior(fit)
    % POSTERIOR  Lines about a sampler's run, and its table.
    titles = struct('nuts', 'NUTS', 'walk', 'Random walk', 'slice', 'Slice sampling', ...
                    'differential', 'Differential evolution', 'smc', 'Sequential Monte Carlo', ...
                    'nested', 'Nested sampling');
    lines = {sprintf('%s (%s): %d draws of %s, from %d evaluations', titles.(fit.method), ...
                     fit.ending, size(fit.draws, 1), emuq.internal.listed(fit.names), ...
                     fit.evaluations)};
    lines = [lines; emuq.internal.describe.wrapped(fit.message)];
    if isfield(fit, 'predictions')
        rows = ~ismember(fit.predictions.verdict, {'fits', 'unobserved'});
        doubts = emuq.internal.posterior.doubts(fit.predictions, rows);
        lines = [lines; emuq.internal.describe.wrapped(doubts)];
    end
    if nargout > 1
        columns = emuq.internal.describe.drawn(fit);
    end
end
