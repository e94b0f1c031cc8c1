function [lines, columns] = quantity(q)
    % QUANTITY  A line about a quantity. It has no table.
    lines = {sprintf('A linear quantity of a simulator (%s)', q.form)};
    columns = struct('name', {cell(0, 1)});
end
