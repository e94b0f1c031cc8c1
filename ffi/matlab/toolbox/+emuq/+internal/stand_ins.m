function names = stand_ins(letter, count)
    % STAND_INS  The names of unnamed inputs (x1, x2, ...) or outputs (y alone, or y1, y2, ...).
    if letter == 'y' && count == 1
        names = {'y'};
    else
        names = arrayfun(@(k) sprintf('%s%d', letter, k), 1:count, 'UniformOutput', false);
    end
end
