function panels = drawn(fit, picture, parameters)
    % DRAWN  Draws the 'marginals', 'pairs' or 'trace' of any sampler's draws.
    if strcmp(picture, 'marginals')
        shown = emuq.internal.positions('parameters', parameters, fit.names, 10);
        panels = emuq.internal.chart.rejection(struct('names', {fit.names(shown)}, ...
                                                      'draws', fit.draws(:, shown)));
        return
    end
    fit.trace.divergent = false(size(fit.draws, 1), 1);
    if ~isobject(fit.prior)
        flat = repmat({emuq.dist_flat()}, size(fit.names));
        fit.prior = emuq.prior(cell2struct(flat, fit.names, 2));
    end
    panels = emuq.internal.chart.posterior(fit, {'which', picture, 'parameters', parameters});
end
