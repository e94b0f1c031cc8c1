function q = mrdivide(q, by)
    % MRDIVIDE  Divides a quantity by one number.
    q = q .* (1 / emuq.internal.number('the divisor', by));
end
