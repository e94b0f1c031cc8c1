function v = validate(em, varargin)
    % VALIDATE  Judge an emulator's errors against its own uncertainty.
    %   V = emuq.validate(EM) predicts each training run from the others.
    %   V = emuq.validate(EM, X, Y) predicts runs that EM has not seen, and also checks the errors
    %   jointly. NaN in Y is a missing output. Options:
    %     level         The probability of each interval (0.95).
    %     significance  The chance that a sound emulator's output is failed (0.05).
    %     estimated     false if the emulator's variance was stated and not fitted (true).
    %     pivots        The most pivoted-Cholesky errors for each output (100).
    %
    %   V has these fields, each with a column for each output:
    %     verdict   'valid', 'overconfident', 'underconfident', 'biased', 'miscorrelated' or
    %               'inconclusive', in a cell array. sentence says it in plain words.
    %     report    runs, rmse, explained (Q^2), coverage, score_mean, score_rms, pivots,
    %               mahalanobis, and its reference mahalanobis_lower, _upper and _cdf.
    %     runs      observed, mean, lower, upper and score, with a row for each run.
    %     pivoted   run and error, with a row for each pivot.
    %
    %   Example:
    %     x = emuq.latin_hypercube(2, 20);
    %     v = emuq.validate(emuq.emulate(x, sin(4 * x(:, 1)) + x(:, 2)));
    %
    %   See also emuq.plot, emuq.leave_one_out.
    em = emuq.internal.unpack('em', em, 'emulator');
    constants = emuq.internal.constants();
    chosen = struct('x', [], 'y', [], 'level', [], 'significance', [], 'estimated', [], ...
                    'pivots', constants.USUAL_PIVOTS);
    chosen = emuq.internal.options(chosen, varargin);
    options = emuq.internal.core_options('validation', chosen);
    held_out = ~isequal(chosen.x, []);
    if held_out == isequal(chosen.y, [])
        error('emuq:value', 'give both x and y, or neither');
    end
    count = numel(em.outputs);
    if held_out
        [runs, pivoted, reports] = hold_out(em, options, chosen);
    else
        [runs.observed, runs.mean, runs.lower, runs.upper, runs.score, reports] = ...
            emuq_gateway('validation_leave_one_out', em.bytes, options, count, em.runs);
        pivoted = struct('run', zeros(0, count), 'error', zeros(0, count));
    end
    verdict = @(report) emuq.internal.word('VERDICT', report.verdict);
    sentence = @(report) emuq_gateway('validation_sentence', [], report, constants.SENTENCE_SIZE);
    figures = rmfield(emuq.internal.by_output(reports, count), 'verdict');
    v = emuq_object(struct('kind', 'validation', 'outputs', {em.outputs}, 'held_out', held_out, ...
                           'verdict', {arrayfun(verdict, reports', 'UniformOutput', false)}, ...
                           'sentence', {arrayfun(sentence, reports', 'UniformOutput', false)}, ...
                           'report', figures, 'runs', runs, 'pivoted', pivoted));
end

function [runs, pivoted, reports] = hold_out(em, options, chosen)
    x = emuq.internal.complete_points('x', chosen.x, em.inputs);
    if isempty(x)
        error('emuq:shape', 'x holds no runs');
    end
    runs.observed = emuq.internal.outputs_of(chosen.y, em.outputs, size(x, 1));
    pivots = min(emuq.internal.count('pivots', chosen.pivots, 0), size(x, 1));
    [~] = emuq_gateway('validation_hold_out_size', em.bytes, size(x, 1), pivots);
    [runs.mean, runs.lower, runs.upper, runs.score, errors, order, reports] = ...
        emuq_gateway('validation_hold_out', em.bytes, options, x, runs.observed, pivots);
    % The gateway does not transpose 64-bit integers.
    pivoted = struct('run', reshape(double(order), pivots, numel(reports)), 'error', errors');
    unused = (1:pivots)' > [reports.pivots];
    pivoted.run(unused) = NaN;
    pivoted.error(unused) = NaN;
end
