function columns = summary(object)
    % SUMMARY  Describe an object, with a table.
    %   summary(OBJECT) prints it, and COLUMNS = summary(OBJECT) gives the table as a struct of
    %   columns. It has a row for each parameter of a prior or an ABC result, each input of an
    %   emulator, each state of a filter at its last time, each factor of a study, each output of a
    %   validation, each statistic of an uncertainty analysis, or each mode of an expansion.
    %
    %   See also emuq.plot.
    [lines, found] = emuq.internal.for_kind('describe', object);
    if nargout > 0
        columns = found;
        return
    end
    fprintf('  %s\n', lines{:});
    if isempty(found.name)
        return
    end
    headings = fieldnames(found);
    values = struct2cell(found);
    values = [values{2:end}];
    width = max(cellfun(@numel, found.name));
    fprintf('\n  %s%s\n', blanks(width), sprintf(' %12s', headings{2:end}));
    for k = 1:numel(found.name)
        fprintf('  %-*s%s\n', width, found.name{k}, sprintf(' %12.5g', values(k, :)));
    end
end
