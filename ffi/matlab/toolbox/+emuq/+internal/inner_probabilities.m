function probs = inner_probabilities(probs)
    % INNER_PROBABILITIES  The option probs as a column, which must be strictly between 0 and 1.
    probs = emuq.internal.vector('probs', probs);
    if ~all(probs > 0 & probs < 1)
        error('emuq:value', 'probs must be strictly between 0 and 1');
    end
end
