function keep = not_ruled_out(em, newdata, varargin)
    % NOT_RULED_OUT  Screen many candidates by implausibility.
    %   KEEP = emuq.not_ruled_out(EM, NEWDATA, 'observed', Z, 'sd', SD) is true for each point whose
    %   implausibility is at most 'cutoff' (3). It stops early where it can, but makes exactly the
    %   decisions that emuq.implausibility would, and takes the same 'discrepancy' and 'nth'. A
    %   point with NaN is not kept.
    %
    %   See also emuq.implausibility.
    narginchk(2, Inf);
    options = emuq_gateway('screen_defaults', []);
    chosen = emuq.internal.options(struct('observed', [], 'sd', [], 'discrepancy', 0, ...
                                          'nth', options.nth, 'cutoff', options.cutoff), varargin);
    [targets, x, known, bytes] = emuq.internal.targets(em, newdata, chosen);
    options.nth = chosen.nth;
    options.cutoff = chosen.cutoff;
    if isfield(targets, 'block')
        keep = emuq_gateway('screen', [], options, targets, x);
    elseif emuq.internal.number('cutoff', chosen.cutoff) > 0
        scores = emuq.internal.scores(targets, x, bytes);
        keep = emuq_gateway('nth_largest', [], chosen.nth, scores) <= chosen.cutoff;
    else
        error('emuq:value', 'cutoff must be above 0');
    end
    keep = emuq.internal.spread(keep, known) == 1;
end
