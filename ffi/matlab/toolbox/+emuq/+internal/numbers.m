function values = numbers(name, values)
    % NUMBERS  An argument that must be real numbers, as full doubles.
    if ~((isnumeric(values) || islogical(values)) && isreal(values))
        error('emuq:type', '%s must be real numbers', name);
    end
    values = full(double(values));
end
