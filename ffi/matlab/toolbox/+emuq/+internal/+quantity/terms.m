function found = terms(q, model)
    % TERMS  A quantity as a sum of terms. Each matrix has a row for each, and `row` says whose.
    switch q.form
        case 'summed'
            found = emuq.internal.quantity.terms(q.of, model);
            found.row(:) = 1;
        case 'scaled'
            found = emuq.internal.quantity.terms(q.of, model);
            n = max(max(found.row), numel(q.by));
            by = emuq.internal.each_value('the multiplier', q.by, n);
            found = repeated(found, n);
            found.weight = found.weight .* by(found.row);
        case 'added'
            a = emuq.internal.quantity.terms(q.a, model);
            b = emuq.internal.quantity.terms(q.b, model);
            n = max([a.row; b.row]);
            found = emuq.internal.quantity.stacked(repeated(a, n), repeated(b, n));
        otherwise
            found = plain_terms(q, model);
    end
end

function found = repeated(found, n)
    if max(found.row) == 1
        count = numel(found.row);
        found = structfun(@(part) repmat(part, n, 1), found, 'UniformOutput', false);
        found.row = ceil((1:n * count)' / count);
    elseif max(found.row) ~= n
        error('emuq:shape', 'a quantity of %d rows cannot be combined with %d', max(found.row), n);
    end
end

function found = plain_terms(q, model)
    if strcmp(q.form, 'integral')
        [x, x_upper, order] = limits(q, model.inputs);
    else
        x = emuq.internal.complete_points('x', q.x, model.inputs);
        [x_upper, order] = deal(x, repmat(orders(q, model.inputs), size(x, 1), 1));
    end
    n = size(x, 1);
    if n == 0
        error('emuq:shape', 'a quantity needs at least one point');
    end
    found = struct('row', (1:n)', 'weight', ones(n, 1), 'order', order, 'x', x, ...
                   'x_upper', x_upper, 'mean', own_part('mean', q, x, model.own), ...
                   'basis', own_part('basis', q, x, model.own));
end

function [x, x_upper, order] = limits(q, inputs)
    x = emuq.internal.complete_points('lower', q.lower, inputs);
    x_upper = emuq.internal.complete_points('upper', q.upper, inputs);
    if size(x, 1) ~= size(x_upper, 1)
        error('emuq:shape', 'lower and upper must have the same number of rows');
    elseif any(all(x == x_upper, 2))
        error('emuq:value', 'lower and upper are equal, so there is nothing to integrate over');
    end
    constants = emuq.internal.constants();
    order = (x ~= x_upper) * constants.INTEGRAL;
end

function order = orders(q, inputs)
    order = zeros(size(inputs));
    if strcmp(q.form, 'slope')
        if isempty(q.input) && isscalar(inputs)
            q.input = 1;
        elseif isempty(q.input)
            error('emuq:value', 'input must be given for a slope');
        end
        if isnumeric(q.input)
            q.input = num2cell(q.input);
        elseif ~iscell(q.input)
            q.input = cellstr(q.input);
        end
        for k = 1:numel(q.input)
            at = emuq.internal.position('input', q.input{k}, inputs);
            order(at) = order(at) + emuq.internal.count('order', q.order, 1);
        end
    end
end

function values = own_part(name, q, x, own)
    values = q.(name);
    n = size(x, 1);
    if ~isfield(own, name)
        if ~isempty(values)
            error('emuq:value', 'the emulator has no %s function', name);
        end
        values = zeros(n, 0);
        return
    elseif isempty(values) && (~strcmp(q.form, 'value') || isempty(own.(name)))
        error('emuq:value', 'give this quantity its %s: the same %s of the emulator''s %s', ...
              name, q.form, name);
    elseif isempty(values)
        values = own.(name);
    end
    if isa(values, 'function_handle')
        values = values(x);
    end
    values = emuq.internal.numbers(name, values);
    if isvector(values) && (n == 1 || numel(values) == n)
        values = reshape(values, n, []);
    end
    if size(values, 1) ~= n || ~all(isfinite(values(:))) || ...
       (strcmp(name, 'mean') && numel(values) ~= n)
        error('emuq:shape', '%s must give a row of finite numbers for each of %d points', name, n);
    end
end
