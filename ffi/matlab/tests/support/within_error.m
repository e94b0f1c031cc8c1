function within_error(found, expected, standard_error)
    % WITHIN_ERROR  Asserts that estimates are within 4.5 standard errors of the answers.
    near((found - expected) ./ standard_error, zeros(size(found)), 4.5);
end
