function [m, variance] = moments(bytes, x)
    % MOMENTS  The means and variances that implausibility counts, from each of several emulators.
    %   A fitted nugget is part of the variance, because it is what the emulator cannot explain.
    [m, variance] = deal(cell(size(bytes)));
    for k = 1:numel(bytes)
        if strcmp(emuq.internal.form(bytes{k}), 'gp')
            info = emuq_gateway('gp_describe', bytes{k});
            [m{k}, own] = emuq_gateway('gp_predict', bytes{k}, x);
            variance{k} = own + info.unexplained;
        else
            info = emuq_gateway('emulator_describe', bytes{k});
            of = emuq.internal.distribution_of(true);
            [m{k}, variance{k}] = emuq_gateway('emulator_predict', bytes{k}, of, info.outputs, x);
        end
    end
    [m, variance] = deal([m{:}], [variance{:}]);
end
