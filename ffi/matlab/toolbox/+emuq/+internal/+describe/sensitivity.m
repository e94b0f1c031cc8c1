function [lines, columns] = sensitivity(s)
    % SENSITIVITY  Lines about a study, and its table.
    titles = struct('sobol', 'Sobol'' indices', 'morris', 'Morris screening', ...
                    'main_effects', 'Main effects');
    lines = {sprintf('%s (%s): %d of %d runs', titles.(s.method), s.ending, s.simulations, ...
                     s.planned)};
    columns.name = emuq.internal.row_names(s.factors, s.outputs);
    if ~isfield(s, 'intervals')
        columns.value = NaN(size(columns.name));
    elseif strcmp(s.method, 'main_effects')
        columns.lowest = reshape(min(s.effect, [], 1), [], 1);
        columns.highest = reshape(max(s.effect, [], 1), [], 1);
    else
        for name = fieldnames(s.intervals)'
            found = s.intervals.(name{1});
            columns.(name{1}) = found.value(:);
            if ~any(strcmp(name{1}, {'mu', 'sigma'}))
                columns.([name{1} '_low']) = found.lower(:);
                columns.([name{1} '_high']) = found.upper(:);
            end
        end
        lines = [lines, arrayfun(@(k) advice(s, k), 1:min(numel(s.outputs), 12), ...
                                 'UniformOutput', false)];
    end
end

function text = advice(s, k)
    doubts = {', though not clearly', ''};
    if isempty(s.best{k})
        text = sprintf('%s does not vary', s.outputs{k});
    else
        text = sprintf('for %s, %s is most worth learning%s', s.outputs{k}, s.best{k}, ...
                       doubts{1 + s.clear(k)});
    end
end
