function word = one_of(name, word, words)
    % ONE_OF  An argument that must be one of some words. If it is empty, it is the first.
    if isempty(word)
        word = words{1};
    end
    word = lower(emuq.internal.text(name, word));
    if ~any(strcmp(word, words))
        error('emuq:value', '%s is ''%s'', but must be one of %s', name, word, ...
              strjoin(words, ', '));
    end
end
