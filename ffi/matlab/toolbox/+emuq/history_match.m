function study = history_match(simulate, prior, targets, varargin)
    % HISTORY_MATCH  Find the inputs that match observations, in waves of simulator runs.
    %   STUDY = emuq.history_match(SIMULATE, PRIOR, TARGETS) runs a wave, emulates each output,
    %   rules out what cannot match, and runs the next wave in what is left. TARGETS is a struct of
    %   emuq.target. SIMULATE(THETA) takes a row of inputs in the prior's order, and returns the
    %   outputs in the targets' order, or a struct of them. An output that is not finite and real is
    %   missing, and the run's others are kept. A lone NaN fails them all.
    %
    %   If SIMULATE is [], the study waits for runs that are made elsewhere: see emuq.pending_runs.
    %   Options:
    %     waves          The most waves of new runs (4).
    %     runs_per_wave  Replicates included. By default there are ten points for each input.
    %     replicates     Runs at each point, for a stochastic simulator (1).
    %     runs           Old runs, as wave 0: [X, Y], or named columns, or another STUDY.runs.
    %     matches        Stop once there are this many.
    %     design         'mixed' (the default), 'space_filling', 'match_seeking' or 'entropy'.
    %     scoring        'band' (the default) rules a point out only if it misses by more than the
    %                    emulator's uncertainty. 'classical' adds the variances.
    %     cutoff         The half-width of the band that matches, in sds (3).
    %     nth            A wave rules a point out by its nth largest score (1).
    %     training       The most points in an emulator (1000).
    %     particles      The uniform samples that stand for what is left (4000).
    %     stop_early     Stop once the emulators no longer improve (true).
    %     revise         Widen a wave that later emulators contradict (true).
    %     vectorised     true gives SIMULATE a whole wave, with a row for each run (false).
    %     seed           By default it comes from rand.
    %     progress       false stops the reports that a long study prints (true).
    %
    %   STUDY has the fields inputs, outputs, prior, seed, message, volume (the prior probability of
    %   what is left), volume_error, lost (the estimated share of true matches ruled out), and:
    %     ending     'matches', 'budget', 'settled' or 'running'; or with a warning, 'empty' or
    %                'failed'.
    %     matches    x and y of the runs that match.
    %     runs       x, y, wave, failed, match, implausibility and ruled_out_by (a wave, or NaN).
    %     waves      wave, runs, failed, matches, emulators, volume, volume_error, lost, match_share
    %                and caution, with a row for each wave.
    %     checks     verdict, message, points, widening, error, coverage, cuts, cuts_alone and
    %                relaxed, with a row for each wave and a column for each output's emulator.
    %     targets    lower, upper, sd and discrepancy, and the lowest and highest that match.
    %     conflicts  If nothing is left: the closest point, the least implausibility, and for each
    %                target that it misses, what is predicted and the discrepancy that would do.
    %
    %   Example:
    %     p = emuq.prior('a', emuq.dist_uniform(), 'b', emuq.dist_uniform());
    %     study = emuq.history_match(@(x) x(1) + x(2)^2, p, struct('y', emuq.target(1, 0.02)), ...
    %                                'waves', 2, 'particles', 500);
    %
    %   See also emuq.update, emuq.predict, emuq.draws, emuq.plot, emuq.resume.
    if nargin < 3
        error('emuq:value', 'simulate, prior and targets must be given');
    end
    chosen = struct('waves', [], 'runs_per_wave', [], 'replicates', [], 'runs', [], ...
                    'matches', [], 'design', [], 'scoring', [], 'cutoff', [], 'nth', [], ...
                    'training', [], 'particles', [], 'stop_early', [], 'revise', [], ...
                    'vectorised', false, 'seed', [], 'progress', true);
    chosen = emuq.internal.options(chosen, varargin);
    job = emuq.internal.waves.job(simulate, prior, targets, chosen);
    study = emuq.internal.waves.start(job, emuq.internal.waves.old_runs(job, chosen.runs));
end
