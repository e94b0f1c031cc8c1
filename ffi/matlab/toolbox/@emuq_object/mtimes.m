function q = mtimes(a, b)
    % MTIMES  Multiplies a quantity by one number.
    if ~isscalar(a) || ~isscalar(b)
        error('emuq:shape', 'the multiplier must be one number; .* takes one for each row');
    end
    q = a .* b;
end
