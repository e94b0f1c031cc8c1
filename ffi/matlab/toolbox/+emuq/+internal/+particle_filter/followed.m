function [fields, notes] = followed(job, hook, notes)
    % FOLLOWED  Runs a new filter, with NOTES = HOOK(ID, JOB, ABSORBED, T, NOTES) after each move.
    %   It is called with ABSORBED true after each observation. The notes are in no block, so the
    %   run cannot be resumed.
    [id, guard] = emuq.internal.block(emuq_gateway('filter_size', [], job.options, 1));
    emuq_gateway('filter_init', id, job.options, 1);
    [fields, notes] = emuq.internal.particle_filter.filtered(id, job, hook, notes);
end
