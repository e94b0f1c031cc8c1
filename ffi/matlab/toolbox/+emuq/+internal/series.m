function job = series(y, chosen)
    % SERIES  Observations with a row for each time, and those times. Forecasts add rows of NaN.
    y = emuq.internal.numbers('y', y);
    if isempty(y) || ~ismatrix(y)
        error('emuq:shape', 'y must be a vector or a matrix, with at least one time');
    elseif isrow(y) && ~isscalar(chosen.times)
        y = y';
    end
    ahead = 0;
    if isfield(chosen, 'ahead') && ~isempty(chosen.ahead)
        ahead = emuq.internal.count('ahead', chosen.ahead, 0);
    end
    y = [y; NaN(ahead, size(y, 2))];
    times = emuq.internal.vector('times', chosen.times);
    if isempty(times)
        times = (1:size(y, 1))';
    elseif numel(times) ~= size(y, 1)
        error('emuq:shape', 'times holds %d values, but needs %d, with any that are ahead', ...
              numel(times), size(y, 1));
    elseif ~(all(isfinite(times)) && issorted(times))
        error('emuq:value', 'times must be finite, and in order');
    end
    job = struct('y', y, 'times', times, 'ahead', ahead);
end
