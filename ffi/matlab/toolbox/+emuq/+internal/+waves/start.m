function study = start(job, old)
    % START  Starts a study on OLD runs, which are a matrix or the raw block of another study.
    dim = numel(job.inputs);
    adopting = isa(old, 'uint8');
    if ~adopting
        job.options.imported = size(old, 1);
    end
    block_size = emuq_gateway('waves_size', [], job.options, dim, numel(job.outputs));
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'waves', job));
    emuq_gateway('waves_init', id, job.options, job.prior.records, job.goals);
    if adopting
        emuq_gateway('waves_adopt', id, old);
    elseif ~isempty(old)
        emuq_gateway('waves_import', id, 0, old(:, 1:dim), old(:, dim + 1:end));
    end
    study = emuq.internal.waves.advance(id, job);
end
