function columns = sample(x, names)
    % SAMPLE  The table of some equally weighted draws, of which there may be none.
    sorted = sort(x, 1);
    if isempty(x)
        sorted = NaN(1, numel(names));
    end
    at = @(share) sorted(ceil(share * size(sorted, 1)), :)';
    columns = struct('name', {names'}, 'mean', mean(sorted, 1)', 'sd', std(sorted, 0, 1)', ...
                     'q025', at(0.025), 'median', at(0.5), 'q975', at(0.975));
end
