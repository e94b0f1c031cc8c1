function check_probabilities(probs)
    % CHECK_PROBABILITIES  Refuses the argument probs unless it is all from 0 to 1.
    if ~all(probs >= 0 & probs <= 1)
        error('emuq:value', 'probs must be between 0 and 1');
    end
end
