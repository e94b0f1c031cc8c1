function fit = tabled(read, pieces, names, priors, chosen)
    % TABLED  The fields of ABC on a table, whose K-th piece is [X, SUMMARIES] = READ(K).
    fit = struct('kind', 'abc', 'method', 'table', 'names', {names}, ...
                 'observed', chosen.observed, 'seed', emuq.internal.seed(chosen.seed), ...
                 'distance', emuq.internal.abc.distance(chosen.distance, ''));
    [chosen.seed, chosen.distance] = deal(fit.seed, emuq.internal.code('distance', fit.distance));
    if ~isempty(chosen.scaling)
        chosen.scaling = emuq.internal.code('scaling', chosen.scaling, 'MAP');
    end
    options = emuq.internal.draw_options('abc_table', chosen);
    [dim, count] = deal(numel(names), numel(fit.observed));
    [id, guard] = emuq.internal.block(emuq_gateway('abc_table_size', [], options, dim, count));
    emuq_gateway('abc_table_init', id, options, dim, priors, fit.observed, ...
                 emuq.internal.abc.scale(chosen.scale, fit.observed));
    again = true;
    while again
        for k = 1:pieces
            [x, y] = read(k);
            [y, fit.summaries] = emuq.internal.abc.summaries('summaries', y, count);
            x = emuq.internal.matrix('parameters', x, names);
            if size(x, 1) ~= size(y, 1)
                error('emuq:shape', 'summaries has %d rows, but needs %d', size(y, 1), size(x, 1));
            end
            emuq_gateway('abc_table_add', id, x, y);
        end
        again = emuq_gateway('abc_table_end_pass', id);
    end
    fit = with_accepted(fit, id);
end

function fit = with_accepted(fit, id)
    info = emuq_gateway('abc_table_describe', id);
    fit = emuq.internal.merged(fit, info, {'failed', 'acceptance', 'tolerance', 'ignored'});
    [fit.simulations, fit.ending] = deal(info.runs, 'complete');
    fit.draws = emuq.internal.kept_draws(id, info.parameters, info.kept);
    [fit.unadjusted, fit.outputs, fit.distances, fit.rows, scale] = ...
        emuq_gateway('abc_table_accepted', id, info.parameters, info.summaries, info.kept);
    fit.scale = scale';
    fit.verdict = emuq.internal.word('ABC_TABLE', info.verdict);
    fit.message = emuq.internal.sentence('abc_table', id);
    fit.bytes = emuq.internal.saved(id);
end
