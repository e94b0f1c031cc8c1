function targets = changed_targets(name, targets, changes)
    % CHANGED_TARGETS  A struct of targets, with those of the argument NAME in place of its own.
    if ~isstruct(changes) || ~isscalar(changes)
        error('emuq:type', '%s must be a struct of emuq.target', name);
    elseif ~all(ismember(fieldnames(changes), fieldnames(targets)))
        error('emuq:name', '%s can hold only %s', name, emuq.internal.listed(fieldnames(targets)'));
    end
    targets = emuq.internal.merged(targets, changes);
end
