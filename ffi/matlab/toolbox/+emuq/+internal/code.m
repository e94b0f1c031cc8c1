function value = code(name, word)
    % CODE  The constant for an argument's word: that of KERNEL_SE if kernel is 'se'.
    [words, codes] = emuq.internal.choices(upper(name));
    value = codes(strcmpi(words, emuq.internal.text(name, word)));
    if isempty(value)
        error('emuq:value', '%s is ''%s'', but must be one of %s', name, word, ...
              strjoin(words', ', '));
    end
end
