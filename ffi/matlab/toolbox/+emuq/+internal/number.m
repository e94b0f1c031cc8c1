function value = number(name, value)
    % NUMBER  An argument that must be one real number.
    value = emuq.internal.numbers(name, value);
    if ~isscalar(value)
        error('emuq:shape', '%s must be one number', name);
    end
end
