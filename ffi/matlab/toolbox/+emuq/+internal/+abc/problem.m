function [job, chosen, target] = problem(simulate, prior, chosen)
    % PROBLEM  Checks what every ABC of a simulator is given, and puts CHOSEN in the core's terms.
    %   TARGET is the core's priors, observed and scale. A user's distance has no observed.
    job = emuq.internal.new_job(prior, chosen);
    job.functions.simulate = emuq.internal.callable('simulate', simulate);
    job.observed = emuq.internal.abc.observed(chosen.observed);
    [observed, job.distance, job.latents] = deal(job.observed, 'user', 0);
    if isa(chosen.distance, 'function_handle')
        job.functions.distance = chosen.distance;
        observed = [];
    else
        job.distance = emuq.internal.abc.distance(chosen.distance, ' or a function');
    end
    job.scale = emuq.internal.abc.scale(chosen.scale, observed);
    chosen.distance = emuq.internal.code('distance', job.distance);
    chosen.seed = job.seed;
    target = {prior.records, observed, job.scale};
end
