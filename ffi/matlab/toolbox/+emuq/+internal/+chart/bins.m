function [counts, edges] = bins(values, edges)
    % BINS  A row of counts between some edges, which by default suit the values.
    if nargin < 2
        count = min(ceil(sqrt(numel(values))), 50);
        span = max(values) - min(values);
        if span == 0 || all(values == round(values))
            % Each bin holds the same number of integers.
            width = ceil((span + 1) / count);
            edges = min(values) - 0.5 + width * (0:ceil((span + 1) / width));
        else
            edges = linspace(min(values), max(values) + 2 * eps(max(abs(values))), count + 1);
        end
    end
    counts = histc([values(:); NaN], edges); %#ok<HISTC> Octave has no histcounts.
    counts = reshape(counts(1:end - 1), 1, []);
end
