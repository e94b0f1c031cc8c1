function q = scaled(q, by)
    % SCALED  A quantity times a number, or one for each row. They may come in either order.
    if ~isa(q, 'emuq_object')
        [q, by] = deal(by, q);
    end
    by = emuq.internal.vector('the multiplier', by);
    if isempty(by) || ~all(isfinite(by))
        error('emuq:value', 'the multiplier must be finite numbers');
    end
    q = emuq_object(struct('kind', 'quantity', 'form', 'scaled', 'by', by, ...
                           'of', emuq.internal.unpack('the operand', q, 'quantity')));
end
