function options = draw_options(kind, chosen)
    % DRAW_OPTIONS  The core's options, in which the user's n is called draws.
    options = emuq.internal.core_options(kind, chosen);
    if ~isempty(chosen.n)
        options.draws = emuq.internal.count('n', chosen.n, 1);
    end
end
