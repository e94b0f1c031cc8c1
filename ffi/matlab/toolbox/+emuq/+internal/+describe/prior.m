function [lines, columns] = prior(p)
    % PRIOR  Lines about a prior, and its table.
    lines = {'Prior'};
    for name = p.names
        text = emuq.internal.describe.distribution(to_struct(p.distributions.(name{1})));
        lines{end + 1} = sprintf('  %s ~ %s', name{1}, text{1}); %#ok<AGROW>
    end
    if isfield(p, 'message')
        lines = [lines(:); emuq.internal.describe.wrapped(p.message)];
    end
    if nargout > 1
        columns = emuq.internal.describe.quantiles(p.names', struct2cell(p.distributions));
    end
end
