function columns = last_state(fit)
    % LAST_STATE  The table of each state at the last time that has one.
    last = max([1; find(~isnan(fit.mean(:, 1)))]);
    columns = struct('name', {emuq.internal.stand_ins('x', size(fit.mean, 2))'}, ...
                     'mean', fit.mean(last, :)', 'sd', fit.sd(last, :)');
end
