function fit = run(job, block_size, start)
    % RUN  Starts a filter with the gateway's call START, and answers it to the end.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'particle_filter', job));
    emuq_gateway(start{1}, id, start{2:end});
    fit = emuq_object(emuq.internal.particle_filter.filtered(id, job, [], []));
end
