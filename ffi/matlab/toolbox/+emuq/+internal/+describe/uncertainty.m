function [lines, columns] = uncertainty(u)
    % UNCERTAINTY  Lines about an uncertainty analysis, and its table.
    lines = {sprintf('Uncertainty analysis, with %g%% bands', 100 * u.level)};
    for k = 1:min(numel(u.outputs), 12)
        lines{end + 1} = sprintf('%s: mean %.4g (%.4g to %.4g), sd %.4g', u.outputs{k}, ...
                                 u.mean.value(k), u.mean.lower(k), u.mean.upper(k), ...
                                 sqrt(u.variance.value(k))); %#ok<AGROW>
    end
    levels = arrayfun(@(p) sprintf('%g%%', 100 * p), u.probs', 'UniformOutput', false);
    columns.name = emuq.internal.row_names([{'mean', 'variance'}, levels], u.outputs);
    for name = fieldnames(u.mean)'
        values = [u.mean.(name{1}); u.variance.(name{1}); u.quantiles.(name{1})];
        columns.(name{1}) = values(:);
    end
end
