function job = job(simulate, prior, targets, chosen)
    % JOB  The checked arguments of a study, with the options as the user and the core have them.
    job = emuq.internal.new_job(prior, chosen);
    job.functions.simulate = [];
    if ~(isnumeric(simulate) && isempty(simulate))
        job.functions.simulate = emuq.internal.callable('simulate', simulate);
    end
    job.goals = emuq.internal.goals(targets);
    [job.targets, job.inputs, job.outputs] = deal(targets, prior.names, fieldnames(targets)');
    shared = job.outputs(ismember(job.outputs, job.inputs));
    if ~isempty(shared)
        error('emuq:name', '%s is in both the prior and the targets', shared{1});
    end
    [chosen.seed, chosen.runs] = deal(job.seed, []);
    job.settings = chosen;
    job.options = emuq.internal.core_options('waves', chosen);
end
