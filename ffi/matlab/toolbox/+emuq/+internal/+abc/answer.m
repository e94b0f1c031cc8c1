function answer(id, job)
    % ANSWER  Simulates for a block until it ends, or a report is due.
    simulate = emuq.internal.abc.simulator(job);
    [theta, task] = emuq_gateway('.ask', id, max(1, job.vectorised * flintmax));
    while task
        [theta, task] = emuq_gateway('.tell', id, simulate(theta));
    end
end
