function [study, job] = result(id, job)
    % RESULT  The fields of a study as far as it has got, and the job to carry on with.
    info = emuq_gateway('waves_describe', id);
    study = struct('kind', 'waves', 'inputs', {job.inputs}, 'outputs', {job.outputs}, ...
                   'ending', emuq.internal.word('STOP', info.ending), ...
                   'message', emuq.internal.sentence('waves', id), ...
                   'prior', job.prior, 'seed', job.seed);
    study = emuq.internal.merged(study, info, {'volume', 'volume_error', 'lost', 'cutoff'});
    study.runs = read_runs(id, info);
    study.matches = struct('x', study.runs.x(study.runs.match, :), ...
                           'y', study.runs.y(study.runs.match, :));
    study.waves = emuq.internal.by_output(emuq_gateway('waves_history', id, info.analysed), 1);
    study.checks = read_checks(id, study.waves.wave, info.outputs);
    [goals, lowest, highest] = emuq_gateway('waves_goals', id, info.outputs);
    study.targets = emuq.internal.by_output(goals, info.outputs);
    [study.targets.lowest, study.targets.highest] = deal(lowest', highest');
    study.conflicts = [];
    if strcmp(study.ending, 'empty')
        [closest, predicted, needed] = emuq_gateway('waves_conflicts', id, info.dim, info.outputs);
        study.conflicts = struct('closest', closest', 'predicted', predicted', ...
                                 'discrepancy', needed', ...
                                 'implausibility', info.least_implausibility);
    end
    study.bytes = emuq.internal.saved(id);
    study.job = job;
    study.job.functions.simulate = [];
end

function runs = read_runs(id, info)
    [x, y, records] = emuq_gateway('waves_runs', id, info.dim, info.outputs, info.runs);
    found = emuq.internal.by_output(records, 1);
    found.ruled_out_by(found.ruled_out_by < 0) = NaN;
    runs = struct('x', x, 'y', y, 'wave', found.wave, 'failed', found.failed == 1, ...
                  'match', found.matches == 1, 'implausibility', found.implausibility, ...
                  'ruled_out_by', found.ruled_out_by);
end

function checks = read_checks(id, waves, count)
    checks = struct('verdict', {cell(0, count)}, 'message', {cell(0, count)});
    if isempty(waves)
        return
    end
    records = arrayfun(@(wave) emuq_gateway('waves_checks', id, wave, count)', waves, ...
                       'UniformOutput', false);
    checks = emuq.internal.by_output(vertcat(records{:}), count);
    [checks.verdict, checks.relaxed] = deal(emuq.internal.words('CHECK', checks.verdict), ...
                                            checks.relaxed == 1);
    [waves, outputs] = ndgrid(waves, 1:count);
    checks.message = arrayfun(@(wave, k) emuq.internal.sentence('waves_check', id, wave, k), ...
                              waves, outputs, 'UniformOutput', false);
end
