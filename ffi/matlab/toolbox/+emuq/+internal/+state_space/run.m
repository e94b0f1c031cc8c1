function fit = run(job, block_size, start)
    % RUN  Starts inference for a model with the gateway's call START, and answers it to the end.
    fields = emuq.internal.driven('state_space', job, block_size, start, @answer, @how_far);
    fit = emuq.internal.doubted(fields, ~fields.converged || fields.failed > 0);
end

function answer(id, job)
    emuq_gateway('.cut', id, numel(job.names), job.vectorised);
    try
        answer_pieces(id, job);
    catch failure
        if ~strcmp(failure.identifier, 'emuq:again')
            rethrow(failure);
        end
        answer_pieces(id, job);
    end
    if job.quasi
        emuq.internal.check_noise(id);
    end
end

function answer_pieces(id, job)
    codes = emuq.internal.constants();
    [stepping, weighing, moving] = deal(codes.TASK_STEP, codes.TASK_WEIGH, codes.TASK_TRANSITION);
    f = with_theta(job);
    [y, times] = deal(num2cell(job.y, 2), num2cell((1:size(job.y, 1))'));
    observed = ~all(isnan(job.y), 2);
    [x, task, t, theta] = emuq_gateway('.ask', id, flintmax);
    while task
        if task == stepping
            found = cellfun(f.step, x, times(t), theta, 'UniformOutput', false);
        elseif task == moving
            found = cellfun(f.log_step, x, times(t), theta, 'UniformOutput', false);
        elseif task ~= weighing
            found = seldom(f, task, x, times(max(t, 1)), theta);
        elseif observed(t(1))
            found = cellfun(f.log_obs, y(t), x, times(t), theta, 'UniformOutput', false);
        else
            [x, task, t, theta] = emuq_gateway('.missing', id);
            continue
        end
        [x, task, t, theta] = emuq_gateway('.tell', id, found);
    end
end

function found = seldom(f, task, x, times, theta)
    codes = emuq.internal.constants();
    switch task
        case codes.TASK_INITIALISE
            given = {f.init, x, theta};
        case codes.TASK_FIRST_STATE
            given = {f.log_init, x, theta};
        case codes.TASK_PREDICT
            given = {f.observe, x, times};
        otherwise
            given = {f.conditional, x};
    end
    found = cellfun(given{:}, 'UniformOutput', false);
end

function f = with_theta(job)
    % The user's functions, in the forms that take the core's inputs.
    [f, own] = deal(emuq.internal.guided_moves(job.functions, job.guided));
    [dim, from, to] = deal(numel(job.names), 1:job.states, job.states + 1:2 * job.states);
    f.log_step = @(x, t, theta) own.log_step(x(:, to), x(:, from), t, theta);
    f.conditional = @(x) own.conditional(x(1:dim), reshape(x(dim + 1:end), job.states, [])');
    if dim == 0
        f.init = @(n, ~) own.init(n);
        f.step = @(x, t, ~) own.step(x, t);
        f.log_obs = @(y, x, t, ~) own.log_obs(y, x, t);
        f.log_step = @(x, t, ~) own.log_step(x(:, to), x(:, from), t);
    end
end

function text = how_far(id, job)
    info = emuq_gateway([job.core '_describe'], id);
    switch job.method
        case 'smc2'
            text = sprintf('at time %d of %d, after %d filters, with %d particles in each', ...
                           info.taken, numel(job.times), info.calls, info.particles);
        case 'pmmh'
            text = sprintf('%d filters, with %d particles in each', info.calls, info.particles);
        case 'particle_gibbs'
            text = sprintf('%d of %d iterations', info.iterations, info.planned);
        otherwise
            text = sprintf('%d of %d sweeps', info.sweeps, info.planned);
    end
end
