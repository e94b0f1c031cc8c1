function study = finish_runs(study, outputs)
    % FINISH_RUNS  Give a study the outputs that it is waiting for.
    %   STUDY = emuq.finish_runs(STUDY, OUTPUTS) emulates them, and designs the next wave or ends.
    %   OUTPUTS has a row for each of emuq.pending_runs(STUDY), in that order, with NaN for what is
    %   missing. It is a matrix in the targets' order, or a struct or table of named columns. If it
    %   also has the inputs, by name or as [X, Y], its rows may be in any order, and the inputs may
    %   have been rounded to five digits.
    %
    %   See also emuq.pending_runs, emuq.history_match.
    if nargin < 2
        error('emuq:value', 'study and outputs must be given');
    end
    study = emuq.internal.unpack('study', study, 'waves');
    job = study.job;
    [id, guard] = emuq.internal.block(emuq_gateway('.raw', study.bytes));
    [x, numbers] = emuq.internal.waves.pending(id, job);
    if isempty(x)
        error('emuq:state', 'study has ended, so no runs are pending');
    end
    n = numel(numbers);
    if has_inputs(outputs, study, n)
        runs = emuq.internal.answers('outputs', outputs, [study.inputs, study.outputs], n);
        y = runs(rows_of(x, runs(:, 1:size(x, 2)), numbers), size(x, 2) + 1:end);
    else
        y = emuq.internal.answers('outputs', outputs, study.outputs, n);
    end
    emuq_gateway('answer', id, y);
    study = emuq.internal.waves.advance(id, job);
end

function yes = has_inputs(outputs, study, n)
    if isstruct(outputs) || isa(outputs, 'table')
        names = emuq.internal.column_names('outputs', outputs, [], 'y', 0);
        yes = all(ismember(study.inputs, names));
    else
        yes = isequal(size(outputs), [n, numel(study.inputs) + numel(study.outputs)]);
    end
end

function rows = rows_of(wanted, given, numbers)
    % Each input is compared on the scale of its own value, since it may span many powers of ten.
    rows = zeros(size(numbers));
    for k = 1:numel(rows)
        gaps = sum(abs(given - wanted(k, :)) ./ max(abs(wanted(k, :)), realmin), 2);
        [gap, rows(k)] = min(gaps);
        if ~(gap <= 1e-4 * size(given, 2))
            error('emuq:value', 'outputs has no row with the inputs of run %d', numbers(k));
        end
        given(rows(k), :) = NaN;
    end
end
