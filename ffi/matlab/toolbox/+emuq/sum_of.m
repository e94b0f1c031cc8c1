function q = sum_of(quantity)
    % SUM_OF  The sum of a quantity's rows.
    %   Q = emuq.sum_of(QUANTITY) has one row.
    %
    %   See also emuq.value_at, emuq.known.
    q = emuq_object(struct('kind', 'quantity', 'form', 'summed', ...
                           'of', emuq.internal.unpack('quantity', quantity, 'quantity')));
end
