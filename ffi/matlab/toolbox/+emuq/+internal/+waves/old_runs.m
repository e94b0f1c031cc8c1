function runs = old_runs(job, runs)
    % OLD_RUNS  The option runs as a matrix, with the inputs and then the outputs.
    names = [job.inputs, job.outputs];
    if isstruct(runs) && isscalar(runs) && ~all(isfield(runs, names)) && ...
       all(isfield(runs, {'x', 'y'}))
        x = emuq.internal.matrix('runs.x', runs.x, job.inputs);
        runs = [x, emuq.internal.answers('runs.y', runs.y, job.outputs, size(x, 1))];
    end
    runs = emuq.internal.matrix('runs', runs, names);
    emuq.internal.complete_points('runs', runs(:, 1:numel(job.inputs)), job.inputs);
end
