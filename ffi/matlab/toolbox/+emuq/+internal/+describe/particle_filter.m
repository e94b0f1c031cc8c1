function [lines, columns] = particle_filter(fit)
    % PARTICLE_FILTER  Lines about a filter, and its table.
    reached = nnz(~isnan(fit.cumulative));
    titles = struct('particle', 'Particle', 'quasi', 'Quasi-Monte Carlo', ...
                    'ensemble', 'Ensemble Kalman');
    lines = {sprintf('%s filter (%s): %d of %d times, %d particles', titles.(fit.method), ...
                     fit.ending, reached, numel(fit.times), fit.n)
             sprintf('log-likelihood %.6g, smallest effective size %.4g', fit.log_likelihood, ...
                     min(fit.effective_size))
             sprintf('%d resamplings, %d failed runs', fit.resamplings, fit.failed)};
    columns = emuq.internal.describe.last_state(fit);
end
