function s = statement(quantity, limits)
    % STATEMENT  What is known of a quantity. LIMITS has a field for each of the user's arguments.
    for name = fieldnames(limits)'
        limits.(name{1}) = emuq.internal.vector(name{1}, limits.(name{1}));
        if isempty(limits.(name{1})) || any(isnan(limits.(name{1})))
            error('emuq:value', '%s must be given, and cannot be NaN', name{1});
        end
    end
    s = emuq_object(struct('kind', 'statement', 'limits', limits, ...
                           'quantity', emuq.internal.unpack('quantity', quantity, 'quantity')));
end
