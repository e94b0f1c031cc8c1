function columns = quantiles(names, records)
    % QUANTILES  The table of some distributions' medians and central 95% intervals.
    values = zeros(numel(names), 3);
    for k = 1:numel(names)
        values(k, :) = emuq_gateway('dist_quantile', [], records(k), [0.025 0.5 0.975]);
    end
    columns = struct('name', {names}, 'q025', values(:, 1), 'median', values(:, 2), ...
                     'q975', values(:, 3));
end
