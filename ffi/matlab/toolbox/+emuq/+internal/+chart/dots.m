function dots(panel, across, up, colour, width)
    % DOTS  Marks points, with dots of this width (4).
    if isempty(across)
        return
    elseif nargin < 5
        width = 4;
    end
    line(across, up, 'Parent', panel, 'LineStyle', 'none', 'Marker', 'o', 'MarkerSize', width, ...
         'Color', colour, 'MarkerFaceColor', colour);
end
