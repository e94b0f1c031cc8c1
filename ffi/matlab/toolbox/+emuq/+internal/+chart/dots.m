function dots(panel, across, up, colour)
    % DOTS  Marks points.
    line(across, up, 'Parent', panel, 'LineStyle', 'none', 'Marker', 'o', 'MarkerSize', 4, ...
         'Color', colour, 'MarkerFaceColor', colour);
end
