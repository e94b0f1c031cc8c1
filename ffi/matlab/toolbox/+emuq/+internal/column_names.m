function names = column_names(name, values, names, letter, count)
    % COLUMN_NAMES  The NAMES given, or those of a struct or table, or COUNT stand-ins.
    if isempty(names) && isa(values, 'table')
        names = values.Properties.VariableNames;
    elseif isempty(names) && isstruct(values)
        names = fieldnames(values);
    end
    if isempty(names)
        names = emuq.internal.stand_ins(letter, max(count, 1));
    elseif ischar(names)
        names = emuq.internal.names(name, names, size(names, 1));
    else
        names = emuq.internal.names(name, names, numel(names));
    end
end
