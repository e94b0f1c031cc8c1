function [lines, columns] = expansion(e)
    % EXPANSION  A line about an expansion, and its table.
    lines = {sprintf('Expansion of a field of %d values: %d modes, with %.2f%% of its variance', ...
                     numel(e.mean), e.modes, 100 * e.share)};
    columns = struct('name', {emuq.internal.stand_ins('z', e.modes)'}, 'variance', e.variances, ...
                     'cumulative', cumsum(e.variances) / e.total_variance);
end
