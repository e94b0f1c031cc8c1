function categories(panels, names)
    % CATEGORIES  Names the places 1, 2 and so on across some panels.
    % With gnuplot, an underscore in a tick's label always starts a subscript.
    set(panels, 'XLim', [0.5, numel(names) + 0.5], 'XTick', 1:numel(names), ...
        'XTickLabel', strrep(names, '_', ' '));
end
