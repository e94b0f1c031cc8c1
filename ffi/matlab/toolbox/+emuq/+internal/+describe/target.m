function [lines, columns] = target(t)
    % TARGET  A line about a target, and its table.
    aims = {'none', sprintf('at most %g', t.upper)
            sprintf('at least %g', t.lower), sprintf('from %g to %g', t.lower, t.upper)};
    aim = aims{1 + isfinite(t.lower), 1 + isfinite(t.upper)};
    if t.lower == t.upper
        aim = sprintf('%g', t.lower);
    end
    lines = {sprintf('Target: %s, with sd %g and discrepancy %g', aim, t.sd, t.discrepancy)};
    columns = emuq.internal.merged(struct('name', {{'target'}}), rmfield(t, 'kind'));
end
