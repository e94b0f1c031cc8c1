function value = flag(name, value)
    % FLAG  An argument that must be true or false.
    if ~(isscalar(value) && (islogical(value) || (isnumeric(value) && any(value == [0 1]))))
        error('emuq:type', '%s must be true or false', name);
    end
end
