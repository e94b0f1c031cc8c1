function [given, n] = as_rows(terms)
    % AS_ROWS  The arguments by which the core's informed_ functions take N rows.
    [~, order] = sort(terms.row);
    terms = structfun(@(part) part(order, :), terms, 'UniformOutput', false);
    n = terms.row(end);
    sums = sparse(terms.row, (1:numel(order))', terms.weight);
    given = {accumarray(terms.row, 1), terms.weight, terms.order, terms.x, terms.x_upper, ...
             full(sums * terms.mean), full(sums * terms.basis)};
end
