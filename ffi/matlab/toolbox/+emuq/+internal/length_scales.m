function values = length_scales(values, inputs)
    % LENGTH_SCALES  The option lengthscale as the core takes it, with NaN to be estimated.
    if isstruct(values) && isscalar(values)
        unknown = setdiff(fieldnames(values), inputs);
        if ~isempty(unknown)
            error('emuq:name', 'lengthscale names %s, which is not an input', unknown{1});
        end
        for name = inputs(~isfield(values, inputs))
            values.(name{1}) = NaN;
        end
    end
    if ~isempty(values)
        constants = emuq.internal.constants();
        values = emuq.internal.one_each('lengthscale', values, inputs, true);
        values(isnan(values)) = constants.ESTIMATE;
    end
end
