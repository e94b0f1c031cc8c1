function study = update(study, varargin)
    % UPDATE  Change a study's targets, prior or options, or add waves, keeping all its runs.
    %   STUDY = emuq.update(STUDY, SIMULATE, NAME, VALUE, ...) analyses the old runs afresh and goes
    %   on. Without SIMULATE, any new wave waits as in emuq.pending_runs. Options:
    %     targets  A struct of the targets that change.
    %     prior    Another prior with the same names.
    %     waves    How many more (0, or for a study that is still running, those that it has left).
    %     runs     More old runs. They and the study's own then all become wave 0.
    %   Any other option of emuq.history_match may also change.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform());
    %     study = emuq.history_match(@exp, p, struct('y', emuq.target(2, 0.1)), 'waves', 1);
    %     study = emuq.update(study, @exp, 'targets', struct('y', emuq.target(1.5, 0.1)), ...
    %                         'waves', 1);
    %
    %   FIT = emuq.update(FIT, SIMULATE, 'tolerance', T, 'budget', B) reopens emuq.abc_smc with
    %   either option or both, and keeps the runs that still count. B counts the simulations so far.
    %   If its distance was a function, give that again as 'distance'.
    %
    %   See also emuq.history_match.
    if isa(study, 'emuq_object') && strcmp(study.kind, 'abc')
        study = emuq.internal.abc.reopened(to_struct(study), varargin);
        return
    end
    old = emuq.internal.unpack('study', study, 'waves');
    [~, ~, numbers] = emuq.pending_runs(study);
    if ~isempty(numbers) && numbers(1) > numel(old.runs.wave) + 1
        error('emuq:state', 'study has part of a wave; first use emuq.resume or emuq.finish_runs');
    end
    before = old.job.settings;
    last = max([0; old.runs.wave]);
    chosen = struct('simulate', [], 'targets', struct(), 'prior', old.prior);
    chosen = emuq.internal.merged(chosen, before);
    chosen.waves = strcmp(old.ending, 'running') * (old.job.options.waves - last);
    chosen = emuq.internal.options(chosen, varargin);
    adopting = isempty(chosen.runs) && waves_still_fit(old, before, chosen);
    chosen.waves = emuq.internal.count('waves', chosen.waves, 0) + adopting * last;
    targets = emuq.internal.changed_targets('targets', old.job.targets, chosen.targets);
    job = emuq.internal.waves.job(chosen.simulate, ...
                                  emuq.internal.like_prior(chosen.prior, old.inputs), targets, ...
                                  rmfield(chosen, {'simulate', 'targets', 'prior'}));
    if adopting
        job.options.imported = nnz(old.runs.wave == 0);
        study = emuq.internal.waves.start(job, emuq_gateway('.raw', old.bytes));
    else
        added = emuq.internal.waves.old_runs(job, chosen.runs);
        study = emuq.internal.waves.start(job, [old.runs.x, old.runs.y; added]);
    end
end

function yes = waves_still_fit(old, before, chosen)
    % Old waves keep their numbers, unless the new ones may be too small to hold them.
    if isempty(chosen.runs_per_wave)
        yes = isempty(before.runs_per_wave) && isequal(chosen.replicates, before.replicates);
    else
        room = emuq.internal.count('runs_per_wave', chosen.runs_per_wave, 1);
        yes = all(accumarray(old.runs.wave(old.runs.wave > 0), 1) <= room);
    end
end
