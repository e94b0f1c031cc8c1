function release(id, kind, job)
    % RELEASE  Closes a run's block, however its loop was left. A stopped run is first put aside.
    if emuq_gateway('.pending', id)
        guard = onCleanup(@() emuq_gateway('.close', id));
        [fit, job] = feval(['emuq.internal.' kind '.result'], id, job);
        emuq.internal.stopped(emuq_object(emuq.internal.resumable(fit, id, job)), job.functions);
    else
        emuq_gateway('.close', id);
    end
end
