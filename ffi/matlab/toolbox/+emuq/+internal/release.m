function release(id, kind, job)
    % RELEASE  Closes a run's block, however its loop was left. A stopped run is first put aside.
    if emuq_gateway('.pending', id)
        guard = onCleanup(@() emuq_gateway('.close', id));
        [fit, job] = feval(['emuq.internal.' kind '.result'], id, job);
        fit.bytes = emuq.internal.saved(id);
        % The functions are kept apart, because Octave cannot put a handle in a MAT-file.
        fit.job = job;
        fit.job.functions = structfun(@(f) [], job.functions, 'UniformOutput', false);
        emuq.internal.stopped(emuq_object(fit), job.functions);
    else
        emuq_gateway('.close', id);
    end
end
