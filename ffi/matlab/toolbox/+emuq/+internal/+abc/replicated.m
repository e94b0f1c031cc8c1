function [job, chosen, target] = replicated(simulate, prior, chosen)
    % REPLICATED  As problem, for the methods that estimate a likelihood from replicates.
    [job, chosen, target] = emuq.internal.abc.problem(simulate, prior, chosen);
    job.compared = 0;
    if ~isempty(chosen.estimator)
        chosen.estimator = emuq.internal.code('estimator', chosen.estimator);
    end
end
