function [x, numbers, wave] = pending(id, job)
    % PENDING  The runs that an open study lacks, after any work between waves.
    %   Unlike the gateway's own ask, that work reports its progress and stops at Ctrl-C.
    emuq_gateway('.pause', id, emuq.internal.progress(job));
    work = emuq_gateway('next', id);
    [x, numbers, wave] = deal(zeros(0, numel(job.inputs)), work.before + (1:work.n)', work.time);
    if work.n > 0
        x = emuq_gateway('inputs', id, work.in_dim, work.n);
    end
end
