function [sets, name] = on_scale(prior, k, sets)
    % ON_SCALE  Takes logs of column K of each set of points if its prior does, and names its axis.
    name = prior.names{k};
    if any(strcmp(prior.distributions.(name).family, {'log_uniform', 'log_normal'}))
        name = ['log10 ' name];
        for j = 1:numel(sets)
            sets{j}(:, k) = log10(sets{j}(:, k));
        end
    end
end
