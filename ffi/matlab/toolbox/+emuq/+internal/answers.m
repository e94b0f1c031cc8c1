function y = answers(name, y, names, n)
    % ANSWERS  A model's results for N runs, as a matrix in which NaN stands for anything complex.
    if isa(y, 'table')
        y = table2struct(y, 'ToScalar', true);
    end
    if isstruct(y) && isscalar(y)
        y = structfun(@emuq.internal.real_or_nan, y, 'UniformOutput', false);
    elseif n == 1 && isequaln(emuq.internal.real_or_nan(y), NaN)
        y = NaN(size(names));
    end
    y = emuq.internal.matrix(name, emuq.internal.real_or_nan(y), names);
    if size(y, 1) ~= n
        error('emuq:shape', '%s has %d rows, but needs %d, with NaN for any run that failed', ...
              name, size(y, 1), n);
    end
end
