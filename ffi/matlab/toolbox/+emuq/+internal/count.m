function value = count(name, value, least)
    % COUNT  An argument that must be a whole number, from LEAST up.
    value = emuq.internal.number(name, value);
    if ~(value >= least && value <= flintmax && value == floor(value))
        error('emuq:value', '%s is %g, but must be a whole number from %d up', name, value, least);
    end
end
