function d = distribution(family, defaults, given)
    % DISTRIBUTION  Makes and checks a distribution, whose parameters are the fields of DEFAULTS.
    parameters = emuq.internal.options(defaults, given);
    names = fieldnames(parameters);
    record = struct('family', emuq.internal.code('dist', family), 'parameters', zeros(1, 4));
    for k = 1:numel(names)
        parameters.(names{k}) = emuq.internal.number(names{k}, parameters.(names{k}));
        record.parameters(k) = parameters.(names{k});
    end
    [lowest, highest] = emuq_gateway('dist_support', [], record);
    d = emuq_object(struct('kind', 'distribution', 'family', family, 'parameters', parameters, ...
                           'support', [lowest, highest], 'records', record));
end
