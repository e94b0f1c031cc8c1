function panels = rejection(fit)
    % REJECTION  Draws a histogram of each parameter.
    n = size(fit.draws, 1);
    if n == 0
        error('emuq:state', 'object holds no draws to plot');
    end
    [panels, colours] = emuq.internal.chart.panels(numel(fit.names));
    for k = 1:numel(panels)
        values = fit.draws(:, k);
        edges = bin_edges(values, min(ceil(sqrt(n)), 50));
        counts = histc(values, edges); %#ok<HISTC> Octave has no histcounts.
        heights = reshape(counts(1:end - 1), 1, []) ./ (n * diff(edges));
        outline = [0, repelem(heights, 2), 0];
        patch(repelem(edges, 2), outline, colours.fill, 'Parent', panels(k), ...
              'EdgeColor', colours.line);
        emuq.internal.chart.label(panels(k), fit.names{k}, 'posterior density');
    end
end

function edges = bin_edges(values, bins)
    span = max(values) - min(values);
    if span == 0 || all(values == round(values))
        % Each bin holds the same number of integers.
        width = ceil((span + 1) / bins);
        edges = min(values) - 0.5 + width * (0:ceil((span + 1) / width));
    else
        edges = linspace(min(values), max(values) + 2 * eps(max(values)), bins + 1);
    end
end
