function x = complete_points(name, x, names)
    % COMPLETE_POINTS  Points for a job that cannot pass over one with NaN.
    [x, known] = emuq.internal.points(name, x, names);
    if ~all(known)
        error('emuq:value', 'row %d of %s has NaN', find(~known, 1), name);
    end
end
