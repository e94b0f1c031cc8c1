function x = matrix(name, x, names)
    % MATRIX  Points as a matrix with a column for each name.
    %   A struct's fields or a table's variables are matched by name, unless NAMES are only the
    %   stand-ins x1, x2 and so on. A vector is many points of one input, or one point of several.
    dim = numel(names);
    if isa(x, 'table')
        x = table2struct(x, 'ToScalar', true);
    end
    if isstruct(x) && isscalar(x)
        x = by_name(name, x, names);
    end
    x = emuq.internal.numbers(name, x);
    if size(x, 2) ~= dim || ~ismatrix(x)
        if isequal(size(x), [0 0]) || (isvector(x) && (dim == 1 || numel(x) == dim))
            x = reshape(x, [], dim);
        else
            error('emuq:shape', '%s is %d-by-%d, but needs a column for each of: %s', name, ...
                  size(x, 1), size(x(:, :), 2), emuq.internal.listed(names));
        end
    end
end

function x = by_name(name, fields, names)
    absent = ~isfield(fields, names);
    if all(absent) && isequal(names, emuq.internal.names(name, [], numel(fieldnames(fields))))
        names = fieldnames(fields)';
    elseif any(absent)
        error('emuq:name', '%s has no %s', name, strjoin(names(absent), ', '));
    end
    x = cellfun(@(field) emuq.internal.vector([name '.' field], fields.(field)), names, ...
                'UniformOutput', false);
    if any(cellfun(@numel, x) ~= numel(x{1}))
        error('emuq:shape', 'the fields of %s must all have the same length', name);
    end
    x = [x{:}];
end
