function [x, known] = points(name, x, names)
    % POINTS  The points that have no NaN. KNOWN marks their rows, and is [] if that is all of them.
    x = emuq.internal.matrix(name, x, names);
    known = [];
    if ~isfinite(sum(x(:)))
        row = find(any(isinf(x), 2), 1);
        if ~isempty(row)
            error('emuq:value', 'row %d of %s is infinite', row, name);
        end
        known = ~any(isnan(x), 2);
        x = x(known, :);
    end
end
