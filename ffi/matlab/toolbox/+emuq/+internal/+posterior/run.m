function fit = run(job, block_size, start)
    % RUN  Starts a sampler with the gateway's call START, and answers it to the end.
    answer = @answer_until_paused;
    if isfield(job, 'source')
        answer = @(id, job) answer_in_core(id, job.source);
    end
    fields = emuq.internal.driven('posterior', job, block_size, start, answer, @how_far);
    fit = emuq.internal.doubted(fields, ~fields.converged || fields.failed > 0);
    if isfield(fields, 'predictions') && any(fields.predictions.warning)
        doubts = emuq.internal.posterior.doubts(fields.predictions, fields.predictions.warning);
        warning('emuq:unsound', '%s', strjoin(doubts', ' '));
    end
end

function answer_in_core(id, source)
    % Asking before and after tells the gateway whether Ctrl-C has left work to resume.
    [~] = emuq_gateway('.ask', id, 1);
    raw = emuq_gateway('.raw', source.bytes);
    [~] = emuq_gateway('calibrate_size', id, raw);
    emuq_gateway('calibrate', id, raw, source.goals, 0);
    [~] = emuq_gateway('.ask', id, 1);
end

function answer_until_paused(id, job)
    % The interpreter is most of a cheap model's cost, so each loop holds the least that it can.
    [x, task] = emuq_gateway('.ask', id, max(1, job.vectorised * flintmax));
    functions = struct2cell(job.functions);
    f = functions{1};
    if ~job.gradient
        while task
            [x, task] = emuq_gateway('.tell', id, f(x));
        end
    elseif isscalar(functions)
        while task
            [value, slopes] = f(x);
            [x, task] = emuq_gateway('.slopes', id, value, slopes);
        end
    else
        g = job.functions.gradient;
        while task
            [x, task] = emuq_gateway('.slopes', id, f(x), g(x));
        end
    end
end

function text = how_far(id, job)
    info = emuq_gateway([job.sampler '_describe'], id);
    switch job.sampler
        case 'mcmc'
            text = sprintf('%d of %d iterations, %d divergences', info.iterations, info.planned, ...
                           info.divergences);
        case 'smc'
            text = sprintf('%d evaluations, stage %d, at level %.3g', info.calls, info.stages, ...
                           info.level);
        otherwise
            text = sprintf('%d evaluations, log volume %.1f, log evidence so far %.2f', ...
                           info.calls, info.log_volume, info.log_evidence);
    end
end
