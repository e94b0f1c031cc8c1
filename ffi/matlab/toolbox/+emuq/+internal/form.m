function word = form(bytes)
    % FORM  Which sort of emulator saved bytes hold, by the letters in their header.
    words = {'gp', 'sparse', 'independent', 'shared', 'field', 'regimes', 'stochastic', ...
             'informed', 'other'};
    letters = {'gp ', 'spa', 'ind', 'shr', 'pca', 'rgm', 'sto', 'inf'};
    word = words{find([strcmp(char(reshape(bytes(61:63), 1, 3)), letters), true], 1)};
end
