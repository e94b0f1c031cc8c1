function q = times(a, b)
    % TIMES  Multiplies a quantity by a number, or by one for each row.
    q = emuq.internal.quantity.scaled(a, b);
end
