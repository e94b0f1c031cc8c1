function columns = quantiles(names, distributions)
    % QUANTILES  The table of some distributions' medians and central 95% intervals.
    values = NaN(numel(names), 3);
    for k = reshape(find(cellfun(@(d) ~strcmp(d.family, 'flat'), distributions)), 1, [])
        values(k, :) = emuq.internal.shown_quantiles(distributions{k}, [0.025 0.5 0.975]);
    end
    columns = struct('name', {names}, 'q025', values(:, 1), 'median', values(:, 2), ...
                     'q975', values(:, 3));
end
