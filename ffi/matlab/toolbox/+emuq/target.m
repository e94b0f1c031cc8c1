function t = target(varargin)
    % TARGET  What a simulator's output should match.
    %   T = emuq.target(VALUE, SD, DISCREPANCY) is an observation. SD (0) is that of its error, and
    %   DISCREPANCY (0) is the sd of the simulator's difference from reality. In place of VALUE, the
    %   options 'lower' and 'upper' give an interval or a bound. emuq.target() only records an
    %   output. A run matches if it is within three of the combined sds of every target.
    %
    %   Example:
    %     targets = struct('flow', emuq.target(1.4, 0.1), 'head', emuq.target('lower', 0));
    %
    %   See also emuq.history_match.
    chosen = struct('value', [], 'sd', 0, 'discrepancy', 0, 'lower', -Inf, 'upper', Inf);
    chosen = emuq.internal.options(chosen, varargin);
    t.kind = 'target';
    for name = {'lower', 'upper', 'sd', 'discrepancy'}
        t.(name{1}) = emuq.internal.number(name{1}, chosen.(name{1}));
    end
    if ~isempty(chosen.value)
        if t.lower ~= -Inf || t.upper ~= Inf
            error('emuq:value', 'a target has a value, or lower and upper, but not both');
        end
        [t.lower, t.upper] = deal(emuq.internal.number('value', chosen.value));
        if ~isfinite(t.lower)
            error('emuq:value', 'value must be finite');
        end
    end
    if ~(t.lower <= t.upper && t.lower < Inf && t.upper > -Inf)
        error('emuq:value', 'no number is from lower (%g) to upper (%g)', t.lower, t.upper);
    end
    for name = {'sd', 'discrepancy'}
        if ~(t.(name{1}) >= 0 && isfinite(t.(name{1})))
            error('emuq:value', '%s must be finite and at least 0', name{1});
        end
    end
    t = emuq_object(t);
end
