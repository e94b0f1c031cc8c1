function [lines, columns] = distribution(d)
    % DISTRIBUTION  A line about a distribution, and its table.
    pairs = [fieldnames(d.parameters), struct2cell(d.parameters)]';
    text = sprintf('%s = %g, ', pairs{:});
    lines = {sprintf('%s(%s)', d.family, text(1:end - 2))};
    if nargout > 1
        columns = emuq.internal.describe.quantiles({d.family}, {emuq_object(d)});
    end
end
