function result = run(job, block_size, start)
    % RUN  Starts a study of a function with the gateway's call START, and answers it to the end.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'sensitivity', job));
    emuq_gateway(start{1}, id, start{2:end});
    info = emuq_gateway('sensitivity_describe', id);
    f = job.functions.f;
    count = info.outputs;
    started = tic();
    due = emuq.internal.progress(job);
    [x, task] = emuq_gateway('.ask', id, max(1, job.vectorised * flintmax));
    while task
        y = f(x);
        try
            [x, task] = emuq_gateway('.tell', id, y);
        catch failure
            explain(y, x, count);
            rethrow(failure);
        end
        if toc(started) > due && task
            runs = emuq_gateway('.runs');
            due = emuq.internal.progress(job, due, '%d of %d runs', runs.before, info.planned);
        end
    end
    result = emuq_object(emuq.internal.sensitivity.result(id, job));
end

function explain(y, x, count)
    % Puts a refused answer in the user's terms.
    if ~isnumeric(y) && ~islogical(y)
        error('emuq:type', 'the result of f must be numbers, but is of class %s', class(y));
    end
    first = find(~isfinite(y) | imag(y) ~= 0, 1);
    if ~isempty(first)
        error('emuq:value', 'f gave %s at %s, and a study cannot leave a run out', ...
              mat2str(y(first), 6), mat2str(x(mod(first - 1, size(x, 1)) + 1, :), 6));
    elseif ~isequal(size(y), [size(x, 1), count])
        error('emuq:shape', 'the result of f is %d-by-%d, but outputs makes it %d-by-%d', ...
              size(y, 1), size(y, 2), size(x, 1), count);
    end
end
