function study = advance(id, job)
    % ADVANCE  Takes an open study to its end, or without a simulator to its next wave.
    if isempty(job.functions.simulate)
        emuq.internal.waves.pending(id, job);
    else
        answer_all(id, job);
    end
    fields = emuq.internal.waves.result(id, job);
    study = emuq_object(fields);
    if any(strcmp(fields.ending, {'empty', 'failed'}))
        warning(['emuq:' fields.ending], '%s', strjoin(emuq.internal.waves.verdict(fields)', ' '));
    end
end

function answer_all(id, job)
    started = tic();
    due = emuq.internal.progress(job);
    while true
        [~, numbers, wave] = emuq.internal.waves.pending(id, job);
        done = 0;
        % A study that has ended is asked too, so that it no longer counts as stopped.
        while done < max(numel(numbers), 1)
            [x, task] = emuq_gateway('.ask', id, max(1, job.vectorised * flintmax));
            if ~task
                return
            end
            y = feval(job.functions.simulate, x);
            y = emuq.internal.answers('the result of simulate', y, job.outputs, size(x, 1));
            emuq_gateway('answer', id, y);
            done = done + size(x, 1);
            if toc(started) > due
                info = emuq_gateway('waves_describe', id);
                due = emuq.internal.progress(job, toc(started), ...
                                             'wave %d, run %d of %d; %d matches', wave, ...
                                             numbers(done), numbers(end), info.matches);
            end
        end
    end
end
