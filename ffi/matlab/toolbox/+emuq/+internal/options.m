function chosen = options(chosen, given)
    % OPTIONS  Overrides defaults: in their order until the first text, and then by name.
    count = numel(given);
    first = 1;
    while first <= count && ~ischar(given{first}) && ~isstring(given{first})
        names = fieldnames(chosen);
        if first > numel(names)
            error('emuq:name', 'too many arguments; they end with %s', names{end});
        end
        chosen.(names{first}) = given{first};
        first = first + 1;
    end
    for k = first:2:count
        name = given{k};
        if ~(ischar(name) && isfield(chosen, name))
            name = lower(emuq.internal.text('an option''s name', name));
            if ~isfield(chosen, name)
                error('emuq:name', '%s is not an option; the options are %s', name, ...
                      strjoin(fieldnames(chosen)', ', '));
            end
        end
        if k == count
            error('emuq:value', '%s has no value after it', name);
        end
        chosen.(name) = given{k + 1};
    end
end
