function options = truncation(chosen)
    % TRUNCATION  The core's options for how many modes to keep.
    if ~isempty(chosen.share) && ~isempty(chosen.modes)
        error('emuq:value', 'give share or modes, but not both');
    end
    options = emuq.internal.core_options('expansion', chosen);
end
