function at = positions(name, values, names, most)
    % POSITIONS  Which of NAMES an argument lists, by name or position; by default the first MOST.
    if isempty(values)
        at = 1:min(numel(names), most);
        return
    elseif isnumeric(values)
        values = num2cell(values);
    elseif isstring(values)
        values = cellstr(values);
    elseif ~iscell(values)
        values = {values};
    end
    at = cellfun(@(value) emuq.internal.position(name, value, names), reshape(values, 1, []));
end
