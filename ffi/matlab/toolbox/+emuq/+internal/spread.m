function values = spread(values, known)
    % SPREAD  Puts back, as NaN, the rows that POINTS left out.
    if ~isempty(known)
        found = values;
        values = NaN(numel(known), size(found, 2));
        values(known, :) = found;
    end
end
