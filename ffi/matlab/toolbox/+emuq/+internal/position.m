function at = position(name, value, names)
    % POSITION  Which of NAMES an argument means, by name or position.
    if isnumeric(value)
        at = find(emuq.internal.number(name, value) == 1:numel(names));
    else
        at = find(strcmp(emuq.internal.text(name, value), names));
    end
    if isempty(at)
        error('emuq:value', '%s must be the name or position of one of: %s', name, ...
              emuq.internal.listed(names));
    end
end
