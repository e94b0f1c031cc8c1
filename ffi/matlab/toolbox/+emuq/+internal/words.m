function texts = words(group, codes)
    % WORDS  A cell array of the words for some constants of a group.
    texts = arrayfun(@(code) emuq.internal.word(group, code), codes, 'UniformOutput', false);
end
