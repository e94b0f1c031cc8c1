function [x, y, dropped] = runs(x, y, inputs)
    % RUNS  Simulator runs to train on, without those that failed.
    [x, known] = emuq.internal.points('x', x, inputs);
    if isempty(known)
        known = true(size(x, 1), 1);
    end
    y = emuq.internal.vector('y', y);
    if numel(y) ~= numel(known)
        error('emuq:shape', 'y holds %d values, but x has %d rows', numel(y), numel(known));
    end
    if any(isinf(y))
        error('emuq:value', 'row %d of y is infinite', find(isinf(y), 1));
    end
    kept = known & ~isnan(y);
    x = x(kept(known), :);
    y = y(kept);
    dropped = reshape(find(~kept), 1, []);
    if ~isempty(dropped)
        warning('emuq:dropped', 'left out %d of %d runs, for NaN in x or y', numel(dropped), ...
                numel(kept));
    end
end
