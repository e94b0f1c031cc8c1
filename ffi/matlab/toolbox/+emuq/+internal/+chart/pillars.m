function pillars(panel, left, right, heights, colour)
    % PILLARS  Draws upright bars from 0, as one outline.
    across = [left(:), left(:), right(:), right(:)]';
    up = [0; 1; 1; 0] * heights(:)';
    patch(across(:), up(:), colour, 'Parent', panel, 'EdgeColor', 'none');
end
