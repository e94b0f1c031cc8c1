function columns = summary(object)
    % SUMMARY  Describe an object, with a table.
    %   summary(OBJECT) prints it, and COLUMNS = summary(OBJECT) gives the table as a struct of
    %   columns. It has a row for each parameter of a prior or an ABC result, each input of an
    %   emulator, each state of a filter at its last time, each factor of a study, each output of a
    %   validation, each statistic of an uncertainty analysis, or each mode of an expansion. A
    %   sampler's has a row for each parameter, with emuq.diagnose's figures for Markov chains, and
    %   that of history matching has a row for each wave.
    %
    %   See also emuq.plot.
    [lines, found] = emuq.internal.for_kind('describe', object);
    if nargout > 0
        columns = found;
        return
    end
    if ~isempty(found.name)
        lines = [lines(:); {''}; emuq.internal.describe.tabulated(found)];
    end
    fprintf('  %s\n', lines{:});
end
