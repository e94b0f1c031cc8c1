function found = reference(name, varargin)
    % REFERENCE  A reference table's columns, keeping the rows that match each name and value.
    content = fileread(fullfile(getenv('EMUQ_REFERENCE'), [name '.csv']));
    cells = regexp(regexp(content, '[^\r\n]+', 'match'), ',', 'split');
    cells = vertcat(cells{:});
    headings = regexprep(cells(1, :), {'\.', '^case$', '^function$'}, ...
                         {'_', 'name', 'simulator'});
    cells = cells(2:end, :);
    for k = 1:2:numel(varargin)
        cells = cells(strcmp(cells(:, strcmp(headings, varargin{k})), varargin{k + 1}), :);
    end
    for k = 1:numel(headings)
        found.(headings{k}) = str2double(cells(:, k));
        if any(isnan(found.(headings{k})))
            found.(headings{k}) = cells(:, k);
        end
    end
end
