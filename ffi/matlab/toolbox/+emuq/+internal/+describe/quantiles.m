function columns = quantiles(names, records)
    % QUANTILES  The table of some distributions' medians and central 95% intervals.
    values = NaN(numel(names), 3);
    for k = find([records.family] ~= emuq.internal.code('dist', 'flat'))
        values(k, :) = emuq_gateway('dist_quantile', [], records(k), [0.025 0.5 0.975]);
    end
    columns = struct('name', {names}, 'q025', values(:, 1), 'median', values(:, 2), ...
                     'q975', values(:, 3));
end
