function e = principal_components(fields, varargin)
    % PRINCIPAL_COMPONENTS  The expansion of a sample of fields.
    %   E = emuq.principal_components(FIELDS) takes a row for each field. The options weights, share
    %   and modes, and the result, are those of emuq.karhunen_loeve.
    %
    %   See also emuq.karhunen_loeve, emuq.to_coefficients, emuq.emulate_field.
    chosen = emuq.internal.named_options({'weights', 'share', 'modes'}, varargin);
    options = emuq.internal.truncation(chosen);
    names = emuq.internal.column_names('fields', fields, [], 'x', size(fields, 2));
    fields = emuq.internal.complete_points('fields', fields, names);
    weights = emuq.internal.each_value('weights', chosen.weights, numel(names));
    query = {'expansion_samples_size', options, numel(names), size(fields, 1)};
    e = emuq.internal.new_expansion(query, {'expansion_of_samples', options, fields, weights});
end
