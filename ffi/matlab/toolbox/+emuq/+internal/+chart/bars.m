function bars(panel, across, up, edges, colour)
    % BARS  Marks points, each with an upright bar between its row of EDGES.
    if isempty(across)
        return
    end
    gaps = NaN(size(across));
    line(reshape([across, across, gaps]', [], 1), reshape([edges, gaps]', [], 1), ...
         'Parent', panel, 'Color', colour);
    emuq.internal.chart.dots(panel, across, up, colour);
end
