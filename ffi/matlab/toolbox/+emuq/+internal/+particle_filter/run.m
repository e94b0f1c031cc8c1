function fit = run(job, block_size, start)
    % RUN  Starts a filter with the gateway's call START, and answers it to the end.
    id = emuq_gateway('.open', block_size);
    guard = onCleanup(@() emuq.internal.release(id, 'particle_filter', job));
    emuq_gateway(start{1}, id, start{2:end});
    codes = emuq.internal.constants();
    [x, task, t] = emuq_gateway('.ask', id, flintmax);
    if task == codes.TASK_INITIALISE
        [x, task] = initialise(id, job);
    end
    emuq_gateway('.watch', id, job.probs);
    [step, log_obs, y] = deal(job.functions.step, job.functions.log_obs, job.y);
    observed = ~all(isnan(y), 2);
    stepping = codes.TASK_STEP;
    started = tic();
    due = emuq.internal.progress(job);
    while task
        if task == stepping
            x = step(x, t);
            [changed, task, t, same] = emuq_gateway('.tell', id, x);
        elseif observed(t)
            [changed, task, t, same] = emuq_gateway('.tell', id, log_obs(y(t, :), x, t));
        else
            [changed, task, t, same] = emuq_gateway('.missing', id);
        end
        if ~same
            x = changed;
        end
        if toc(started) > due && task
            due = emuq.internal.progress(job, due, 'at time %d of %d', t, numel(observed));
        end
    end
    fields = emuq.internal.particle_filter.result(id, job);
    fit = emuq_object(fields);
    if ~isempty(fields.died_at)
        warning('emuq:died', 'the filter %s at time %d, where no particle was left', ...
                fields.ending, fields.died_at);
    end
end

function [x, task] = initialise(id, job)
    n = job.options.particles;
    x = job.functions.init(n);
    % Only now is the state's width known. A new start has the same key, so the draws still fit.
    if size(x, 2) > 1 && size(x, 1) == n
        emuq_gateway('.resize', id, emuq_gateway('filter_size', [], job.options, size(x, 2)));
        emuq_gateway('filter_init', id, job.options, size(x, 2));
        [~] = emuq_gateway('.ask', id, flintmax);
    end
    [changed, task, ~, same] = emuq_gateway('.tell', id, x);
    if ~same
        x = changed;
    end
end
