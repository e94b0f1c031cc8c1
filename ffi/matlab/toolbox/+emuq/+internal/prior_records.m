function records = prior_records(distributions, names)
    % PRIOR_RECORDS  The core's records for the named fields of a struct of distributions.
    [records, sources, density] = deal([], -ones(size(names)), []);
    for k = 1:numel(names)
        d = to_struct(distributions.(names{k}));
        records = [records, d.records(1)]; %#ok<AGROW>
        if strcmp(d.family, 'fitted')
            if ~isempty(density) && ~isequal(density, d.bytes)
                error('emuq:value', '%s is from a second fitted prior; only one is allowed', ...
                      names{k});
            end
            [density, sources(k)] = deal(d.bytes, d.parameters.position);
        end
    end
    if ~isempty(density)
        records = emuq.internal.fitted_records(density, sources, records);
    end
end
