function [y, names] = summaries(name, y, count)
    % SUMMARIES  An argument with a row of COUNT summaries for each run, and their names.
    names = emuq.internal.column_names(name, y, [], 's', count);
    if numel(names) ~= count
        error('emuq:shape', '%s has %d columns, but needs %d', name, numel(names), count);
    end
    y = emuq.internal.matrix(name, emuq.internal.real_or_nan(y), names);
end
