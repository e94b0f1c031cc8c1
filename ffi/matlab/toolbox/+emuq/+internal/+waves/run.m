function study = run(job, block_size, start)
    % RUN  Loads a study with the gateway's call START, and carries it on.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'waves', job));
    emuq_gateway(start{1}, id, start{2:end});
    study = emuq.internal.waves.advance(id, job);
end
