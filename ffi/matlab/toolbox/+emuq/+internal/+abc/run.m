function fit = run(job, block_size, start)
    % RUN  Starts ABC with the gateway's call START, and answers it to the end.
    fields = emuq.internal.driven('abc', job, block_size, start, @answer_any, @how_far);
    fit = emuq_object(fields);
    if fields.warning
        topics = {'emuq:unsound', 'emuq:budget'};
        warning(topics{1 + strcmp(fields.ending, 'budget')}, '%s', fields.message);
    end
end

function answer_any(id, job)
    emuq_gateway('.compare', id, job.compared);
    if strcmp(job.method, 'gibbs')
        answer_blocks(id, job);
    else
        emuq.internal.abc.answer(id, job);
    end
end

function answer_blocks(id, job)
    codes = emuq.internal.constants();
    conditional = codes.TASK_CONDITIONAL;
    [dim, width] = deal(numel(job.prior.names), job.compared + job.latents);
    [simulators, drawers] = deal(by_block(job, 'simulate'), by_block(job, 'draw'));
    [x, task, k] = emuq_gateway('.ask', id, max(1, job.vectorised * flintmax));
    while task
        k = max(k, 1);
        if task == conditional
            y = placed('draw', drawers{k}(x), x(:, 1:dim), job.members{k});
        else
            places = job.places{k};
            y = placed('simulate', simulators{k}(x), zeros(size(x, 1), width), places);
            % The core looks for the mark in the first column, which may be another block's.
            first = y(:, places(1));
            y(first == codes.GAVE_UP | (first == Inf & job.measures(k)), :) = codes.GAVE_UP;
        end
        [x, task, k] = emuq_gateway('.tell', id, y);
    end
end

function functions = by_block(job, role)
    functions = cell(size(job.members));
    for k = 1:numel(functions)
        name = sprintf('%s%d', role, k);
        if isfield(job.functions, name)
            functions{k} = job.functions.(name);
        end
    end
end

function whole = placed(name, part, whole, places)
    n = size(whole, 1);
    count = numel(places);
    fits = numel(part) == n * count && (size(part, 1) == n || n == 1 || count == 1);
    if ~(isnumeric(part) || islogical(part)) || ...
       ~(fits || (n == 1 && isscalar(part) && ~(part < realmax)))
        error('emuq:shape', 'the result of %s must be %d-by-%d numbers', name, n, count);
    end
    whole(:, places) = part;
end

function text = how_far(id, job)
    info = emuq_gateway([job.core '_describe'], id);
    text = sprintf('%d simulations', info.simulations);
    if isfield(info, 'tolerance')
        text = sprintf('%s, at tolerance %.4g', text, info.tolerance);
    end
end
