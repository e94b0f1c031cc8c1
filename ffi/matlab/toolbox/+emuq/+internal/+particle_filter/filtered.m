function [fields, notes] = filtered(id, job, hook, notes)
    % FILTERED  Answers an open filter to its end, and gives its fields. HOOK may be empty.
    codes = emuq.internal.constants();
    job.functions = emuq.internal.guided_moves(job.functions, job.options.guided);
    [x, task, t] = emuq_gateway('.ask', id, flintmax);
    if task == codes.TASK_INITIALISE
        x = first_states(id, job);
    end
    emuq_gateway('.watch', id, job.probs);
    hooked = ~isempty(hook);
    if hooked
        emuq_gateway('.hold', id);
    end
    [step, density, y] = deal(job.functions.step, densities(job, codes), job.y);
    observed = ~all(isnan(y), 2);
    [stepping, starting] = deal(codes.TASK_STEP, codes.TASK_INITIALISE);
    started = tic();
    due = emuq.internal.progress(job);
    while task
        if task == stepping
            x = step(x, t);
            [changed, task, t, same] = emuq_gateway('.tell', id, x);
        elseif task == starting
            [changed, task, t, same] = emuq_gateway('.tell', id, x);
        elseif observed(t)
            [changed, task, t, same] = emuq_gateway('.tell', id, density{task}(y(t, :), x, t));
        else
            [changed, task, t, same] = emuq_gateway('.missing', id);
        end
        if hooked
            info = emuq_gateway('filter_describe', id);
            if task ~= codes.TASK_LOOK_AHEAD && info.log_likelihood > -Inf
                notes = hook(id, job, task ~= stepping && task ~= starting, t, notes);
            end
            [x, task, t] = emuq_gateway('.ask', id, flintmax);
        elseif ~same
            x = changed;
        end
        if toc(started) > due && task
            due = emuq.internal.progress(job, due, 'at time %d of %d', t, numel(observed));
        end
    end
    fields = ended(id, job);
end

function fields = ended(id, job)
    fields = emuq.internal.particle_filter.result(id, job);
    if ~isempty(fields.died_at)
        warning('emuq:died', 'the filter %s at time %d, where no particle was left', ...
                fields.ending, fields.died_at);
    elseif strcmp(fields.method, 'quasi')
        emuq.internal.check_noise(id);
    end
end

function density = densities(job, codes)
    density = {};
    if isfield(job.functions, 'observe')
        density{codes.TASK_OBSERVE} = @(y, x, t) residuals(y, job.functions.observe(x, t), job);
    else
        density{codes.TASK_WEIGH} = job.functions.log_obs;
    end
    if isfield(job.functions, 'look_ahead')
        density{codes.TASK_LOOK_AHEAD} = job.functions.look_ahead;
    end
end

function answer = residuals(y, predicted, job)
    n = job.options.particles;
    answer = [y - emuq.internal.answers('the result of observe', predicted, job.outputs, n), ...
              repmat(job.sd, n, 1)];
    missing = find(isnan(y));
    answer(:, missing) = 0;
    answer(:, numel(y) + missing) = Inf;
end

function x = first_states(id, job)
    n = job.options.particles;
    x = job.functions.init(n);
    dim = 1;
    if size(x, 1) == n
        dim = max(size(x, 2) - job.options.guided, 1);
    end
    % Only now is the state's width known. A new start has the same key, so the draws still fit.
    if dim > 1 || isfield(job, 'tuning')
        emuq_gateway('.resize', id, emuq_gateway('filter_size', [], job.options, dim));
        emuq_gateway('filter_init', id, job.options, dim);
        if isfield(job, 'tuning')
            for call = job.tuning
                emuq_gateway(call{1}{1}, id, call{1}{2:end});
            end
        end
        [~] = emuq_gateway('.ask', id, flintmax);
    end
end
