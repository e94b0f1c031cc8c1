function y = outputs_of(y, outputs, count)
    % OUTPUTS_OF  The argument y, as a matrix with a row for each of COUNT runs.
    y = emuq.internal.matrix('y', y, outputs);
    if size(y, 1) ~= count
        error('emuq:shape', 'y holds %d runs, but x has %d rows', size(y, 1), count);
    end
    if any(isinf(y(:)))
        error('emuq:value', 'row %d of y is infinite', find(any(isinf(y), 2), 1));
    end
end
