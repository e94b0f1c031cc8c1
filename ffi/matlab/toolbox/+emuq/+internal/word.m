function text = word(group, code)
    % WORD  The word for a constant of a group.
    [words, codes] = emuq.internal.choices(group);
    text = words{codes == code};
end
