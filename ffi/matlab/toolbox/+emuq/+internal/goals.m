function records = goals(targets)
    % GOALS  The core's records for an argument that must be a struct of targets.
    if ~isstruct(targets) || ~isscalar(targets) || isempty(fieldnames(targets))
        error('emuq:type', 'targets must be a struct with an emuq.target for each output');
    end
    record = @(name) emuq.internal.unpack(['targets.' name], targets.(name), 'target');
    records = rmfield(cellfun(record, fieldnames(targets)), 'kind');
end
