function lines = tabulated(columns)
    % TABULATED  A column of lines that sets out a struct of columns, with the rows' names first.
    block = char([{''}; columns.name(:)]);
    for heading = fieldnames(rmfield(columns, 'name'))'
        values = columns.(heading{1});
        if ~iscell(values)
            values = arrayfun(@(value) sprintf('%.5g', value), values, 'UniformOutput', false);
        end
        texts = strjust(char([heading; values(:)]), 'right');
        block = [block, repmat(' ', size(block, 1), 2), texts]; %#ok<AGROW>
    end
    lines = cellstr(block);
end
