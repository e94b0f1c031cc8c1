function [lines, columns] = waves(study)
    % WAVES  Lines about history matching, and its table. With the table come doubts of emulators.
    sentences = [{sprintf('History matching (%s) of %s to %s', study.ending, ...
                          emuq.internal.listed(study.inputs), emuq.internal.listed(study.outputs))}
                 emuq.internal.waves.verdict(study)];
    if strcmp(study.ending, 'running')
        sentences{end + 1, 1} = ['Run emuq.pending_runs and give the outputs to ', ...
                                 'emuq.finish_runs, or give a simulator to emuq.resume.'];
    end
    names = arrayfun(@(wave) sprintf('wave %d', wave), study.waves.wave, 'UniformOutput', false);
    columns = emuq.internal.merged(struct('name', {names}), study.waves, ...
                                   {'runs', 'failed', 'matches', 'emulators', 'volume', ...
                                    'volume_error', 'lost'});
    if nargout > 1
        [outputs, rows] = find(~ismember(study.checks.verdict, {'passed', 'untargeted'})');
        doubt = @(row, k) sprintf('In %s, %s: %s', names{row}, study.outputs{k}, ...
                                  study.checks.message{row, k});
        sentences = [sentences; arrayfun(doubt, rows(:), outputs(:), 'UniformOutput', false)];
    end
    lines = emuq.internal.describe.wrapped(sentences);
end
