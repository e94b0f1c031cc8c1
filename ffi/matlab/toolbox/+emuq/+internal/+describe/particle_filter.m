function [lines, columns] = particle_filter(fit)
    % PARTICLE_FILTER  Lines about a filter, and its table.
    [times, dim] = size(fit.mean);
    reached = nnz(~isnan(fit.cumulative));
    lines = {sprintf('Particle filter (%s): %d of %d times, %d particles', fit.ending, reached, ...
                     times, fit.n)
             sprintf('log-likelihood %.6g, smallest effective size %.4g', fit.log_likelihood, ...
                     min(fit.effective_size))
             sprintf('%d resamplings, %d failed runs', fit.resamplings, fit.failed)};
    last = max(reached, 1);
    columns = struct('name', {emuq.internal.names('states', [], dim)'}, ...
                     'mean', fit.mean(last, :)', 'sd', fit.sd(last, :)');
end
