function value = code(name, word, group)
    % CODE  The constant for an argument's word: that of KERNEL_SE if kernel is 'se'.
    if nargin < 3
        group = upper(name);
    end
    [words, codes] = emuq.internal.choices(group);
    value = codes(strcmpi(words, emuq.internal.text(name, word)));
    if isempty(value)
        error('emuq:value', '%s is ''%s'', but must be one of %s', name, word, ...
              strjoin(words', ', '));
    end
end
