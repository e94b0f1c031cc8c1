function [lines, columns] = states(fit)
    % STATES  Lines about a smoother or a Kalman filter, and its table.
    titles = struct('kalman', 'Kalman filter', 'ancestry', 'Smoother by ancestry', ...
                    'backward', 'Smoother by backward sampling', 'lag', 'Fixed-lag smoother');
    lines = {sprintf('%s (%s): %d times, log-likelihood %.6g', titles.(fit.method), fit.ending, ...
                     numel(fit.times), fit.log_likelihood)};
    if isfield(fit, 'message')
        lines = [lines; emuq.internal.describe.wrapped(fit.message)];
    else
        lines{2} = sprintf('states given: %s', fit.given);
    end
    columns = emuq.internal.describe.last_state(fit);
end
