function word = distance(word, others)
    % DISTANCE  The core's word for the option distance. OTHERS ends the list in a refusal.
    if isempty(word)
        word = 'euclidean';
    end
    word = lower(emuq.internal.text('distance', word));
    if strcmp(word, 'max')
        word = 'maximum';
    elseif ~strcmp(word, 'euclidean')
        error('emuq:value', 'distance is ''%s'', but must be euclidean or max%s', word, others);
    end
end
