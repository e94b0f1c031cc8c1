function q = minus(a, b)
    % MINUS  Subtracts quantities, row by row.
    q = a + -b;
end
