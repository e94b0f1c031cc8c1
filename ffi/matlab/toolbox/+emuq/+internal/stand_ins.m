function names = stand_ins(letter, count)
    % STAND_INS  The names of unnamed inputs (x1, x2, ...) or outputs (y alone, or y1, y2, ...).
    if letter == 'y' && count == 1
        names = {'y'};
    else
        % One call for them all: a field has thousands.
        names = cell(1, count);
        if count > 0
            width = numel(sprintf('%d', count));
            padded = sprintf([letter '%-' sprintf('%d', width) 'd'], 1:count);
            names = cellstr(reshape(padded, [], count)')';
        end
    end
end
