function fit = run(job, block_size, start)
    % RUN  Starts rejection ABC with the gateway's call START, and answers it to the end.
    fields = emuq.internal.driven('rejection', job, block_size, start, ...
                                  @emuq.internal.abc.answer, @how_far);
    fit = emuq_object(fields);
    if strcmp(fields.ending, 'budget')
        warning('emuq:budget', 'the budget of %d simulations ran out with %d draws kept', ...
                fields.simulations, size(fields.draws, 1));
    end
end

function text = how_far(id, ~)
    info = emuq_gateway('rejection_describe', id);
    runs = emuq_gateway('.runs');
    text = sprintf('%d simulations, %d of %d draws kept', runs.before, info.kept, info.draws);
end
