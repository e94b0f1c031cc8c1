function names = names(name, given, count)
    % NAMES  A row of COUNT distinct names: those given, or x1, x2 and so on.
    if isempty(given)
        names = emuq.internal.stand_ins('x', count);
        return
    end
    if ~(iscellstr(given) || ischar(given) || isstring(given))
        error('emuq:type', '%s must be a cell array of names', name);
    end
    names = reshape(cellstr(given), 1, []);
    if numel(names) ~= count
        error('emuq:shape', '%s holds %d names, but needs %d', name, numel(names), count);
    end
    if numel(unique(names)) < count || ~all(cellfun(@isvarname, names))
        error('emuq:name', '%s must be distinct, and valid as names of variables', name);
    end
end
