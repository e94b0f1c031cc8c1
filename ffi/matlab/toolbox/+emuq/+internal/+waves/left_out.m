function columns = left_out(study, row)
    % LEFT_OUT  Each training point of one wave's emulators, as the other points predict it.
    counts = study.checks.left_out(row, :);
    if ~any(counts)
        error('emuq:state', 'wave %d has no emulators', study.waves.wave(row));
    end
    read = @(k) emuq_gateway('waves_left_out', study.bytes, study.waves.wave(row), k, counts(k));
    points = arrayfun(read, find(counts), 'UniformOutput', false);
    names = reshape(study.outputs(repelem(1:numel(counts), counts)), [], 1);
    columns = emuq.internal.merged(struct('output', {names}), ...
                                   emuq.internal.by_output(vertcat(points{:}), 1));
end
