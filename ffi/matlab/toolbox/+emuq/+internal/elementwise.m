function varargout = elementwise(call, d, name, x)
    % ELEMENTWISE  Applies a C function to a distribution's values, or to each column of a prior's.
    %   NaN gives NaN.
    d = emuq.internal.unpack('d', d, {'distribution', 'prior'});
    if emuq.internal.is_fitted(d)
        error('emuq:type', 'd is fitted to draws, so it has only draws, designs and log_density');
    elseif strcmp(d.kind, 'prior')
        x = emuq.internal.matrix(name, x, d.names);
        shape = size(x);
    else
        shape = size(x);
        x = emuq.internal.numbers(name, x);
        x = x(:);
    end
    varargout = repmat({NaN(shape)}, 1, max(nargout, 1));
    found = varargout;
    for j = 1:size(x, 2)
        known = find(~isnan(x(:, j)));
        [found{:}] = emuq_gateway(call, [], d.records(j), x(known, j));
        for k = 1:numel(found)
            varargout{k}((j - 1) * size(x, 1) + known) = found{k};
        end
    end
end
