function band(panel, across, up, edges, colours)
    % BAND  A curve, on a band between the two columns of EDGES.
    patch([across; flipud(across)], [edges(:, 1); flipud(edges(:, 2))], colours.fill, ...
          'Parent', panel, 'EdgeColor', 'none');
    line(across, up, 'Parent', panel, 'Color', colours.line, 'LineWidth', 1.5);
end
