function x = starts(x, names, chains)
    % STARTS  The option start: no point, one that all the chains share, or one for each.
    x = emuq.internal.complete_points('start', x, names);
    if ~any(size(x, 1) == [0, 1, chains])
        error('emuq:shape', 'start has %d points, but needs 1 or %d', size(x, 1), chains);
    end
end
