function scores = implausibility(em, newdata, varargin)
    % IMPLAUSIBILITY  Distance from the observations, in standard deviations.
    %   SCORES = emuq.implausibility(EM, NEWDATA, 'observed', Z, 'sd', SD) has a score for each
    %   point, which counts the emulator's uncertainty and the observation's. Above 3 is usually
    %   ruled out. EM is any emulator, or a cell array or struct with one for each output. Options:
    %     observed     A value for each output, or a struct by name.
    %     sd           The observations' standard deviation: one for all, or one each.
    %     discrepancy  That of the simulator's discrepancy from reality, in the same way (0).
    %     nth          Which score of a point to give; 1, the default, is the largest.
    %     each         true gives all the scores, with a column for each output (false).
    %
    %   Example:
    %     x = (0:0.1:1)';
    %     em = emuq.emulate(x, exp(x));
    %     scores = emuq.implausibility(em, [0.2; 0.7], 'observed', 2, 'sd', 0.1);
    %
    %   See also emuq.not_ruled_out, emuq.multivariate_implausibility.
    narginchk(2, Inf);
    chosen = emuq.internal.options(struct('observed', [], 'sd', [], 'discrepancy', 0, 'nth', 1, ...
                                          'each', false), varargin);
    [targets, x, known, bytes] = emuq.internal.targets(em, newdata, chosen);
    scores = emuq.internal.scores(targets, x, bytes);
    if ~emuq.internal.flag('each', chosen.each)
        scores = emuq_gateway('nth_largest', [], chosen.nth, scores);
    end
    scores = emuq.internal.spread(scores, known);
end
