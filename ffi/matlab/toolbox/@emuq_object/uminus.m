function q = uminus(q)
    % UMINUS  Negates a quantity.
    q = emuq.internal.quantity.scaled(q, -1);
end
