function value = seed(value)
    % SEED  The given seed, or one from the host's generator, so that rng repeats a run.
    if isempty(value) && isnumeric(value)
        value = floor(rand() * flintmax);
    elseif ~(isinteger(value) && isscalar(value))
        value = emuq.internal.count('seed', value, 0);
    end
end
