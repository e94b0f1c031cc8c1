function fit = run(job, block_size, start)
    % RUN  Starts rejection ABC with the gateway's call START, and answers it to the end.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'rejection', job));
    emuq_gateway(start{1}, id, start{2:end});
    simulate = job.functions.simulate;
    if isfield(job.functions, 'distance')
        simulate = @(theta) own_distance(job, theta);
    end
    most = 1;
    if job.vectorised
        most = flintmax;
    end
    started = tic();
    due = emuq.internal.progress(job);
    [theta, task] = emuq_gateway('.ask', id, most);
    while task
        [theta, task] = emuq_gateway('.tell', id, simulate(theta));
        if toc(started) > due && task
            info = emuq_gateway('rejection_describe', id);
            runs = emuq_gateway('.runs');
            due = emuq.internal.progress(job, due, '%d simulations, %d of %d draws kept', ...
                                         runs.before, info.kept, info.draws);
        end
    end
    fields = emuq.internal.rejection.result(id, job);
    fit = emuq_object(fields);
    if strcmp(fields.ending, 'budget')
        warning('emuq:budget', 'the budget of %d simulations ran out with %d draws kept', ...
                fields.simulations, size(fields.draws, 1));
    end
end

function distances = own_distance(job, theta)
    simulated = job.functions.simulate(theta);
    n = size(theta, 1);
    if isvector(simulated) && (n == 1 || numel(simulated) == n)
        simulated = reshape(simulated, n, []);
    end
    if ~(isnumeric(simulated) || islogical(simulated)) || size(simulated, 1) ~= n
        error('emuq:shape', 'the result of simulate must be numbers, with a row for each run');
    end
    % max and abs would hide these runs' failure, so the distance never sees them.
    sound = ~any(isnan(simulated(:, :)) | imag(simulated(:, :)) ~= 0, 2);
    distances = NaN(n, 1);
    if any(sound)
        found = job.functions.distance(real(simulated(sound, :)), job.observed);
        if ~(isnumeric(found) || islogical(found)) || numel(found) ~= nnz(sound)
            error('emuq:shape', 'the result of distance must be one number for each run');
        end
        distances(sound) = found;
    end
end
