function fields = driven(kind, job, block_size, start, answer, how_far)
    % DRIVEN  Starts a run with the gateway's call START, takes it to its end, and gives its fields.
    %   ANSWER(ID, JOB) answers until a report is due, and HOW_FAR(ID, JOB) is that report.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, kind, job));
    emuq_gateway(start{1}, id, start{2:end});
    started = tic();
    due = emuq.internal.progress(job);
    while true
        emuq_gateway('.pause', id, due - toc(started));
        answer(id, job);
        if ~emuq_gateway('.pending', id)
            break
        end
        due = emuq.internal.progress(job, toc(started), '%s', how_far(id, job));
    end
    fields = feval(['emuq.internal.' kind '.result'], id, job);
end
