function fields = check(found, names, columns)
    % CHECK  The fields of the core's verdict on ABC, whose worst is one of NAMES, with a table.
    [words, codes] = emuq.internal.choices('ABC');
    % Other groups of constants share this prefix.
    findings = cellfun(@isempty, regexp(words', '^(test_|table_|levels|fit_sets)'));
    finding = words{findings & codes == found.finding};
    fields = struct('kind', 'check', 'test', emuq.internal.word('ABC_TEST', found.test), ...
                    'finding', finding, 'passed', strcmp(finding, 'passed'), ...
                    'message', emuq.internal.sentence('abc_check', [], found), ...
                    'worst', names{min(max(found.worst, 1), end)}, 'table', columns);
    fields = emuq.internal.merged(fields, found, {'statistic', 'p_value', 'count'});
end
