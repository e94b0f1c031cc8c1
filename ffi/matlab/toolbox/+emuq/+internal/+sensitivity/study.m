function result = study(method, n, own, f, prior, given)
    % STUDY  Runs a method on a function or an emulator. OWN names its options beyond the usual.
    chosen = struct('n', n, 'level', [], 'sampling', [], 'outputs', [], 'realisations', [], ...
                    'vectorised', false, 'seed', [], 'progress', true);
    for name = own
        chosen.(name{1}) = [];
    end
    chosen = emuq.internal.options(chosen, given);
    options = emuq.internal.core_options('sensitivity', chosen);
    options.method = emuq.internal.code('method', method);
    options.rows = emuq.internal.count('n', chosen.n, 2);
    job = struct('method', method, 'level', options.level, 'seed', options.seed, ...
                 'rows', options.rows, ...
                 'vectorised', emuq.internal.flag('vectorised', chosen.vectorised), ...
                 'progress', emuq.internal.flag('progress', chosen.progress));
    [priors, inputs, job.outputs] = subject(f, prior, chosen.outputs);
    [members, job.factors] = factors(chosen, inputs);
    count = numel(job.outputs);
    block_size = emuq_gateway('sensitivity_size', [], options, numel(inputs), count, ...
                              size(members, 1));
    start = {'sensitivity_init', options, priors, count, members};
    if isa(f, 'function_handle')
        job.functions.f = f;
        result = emuq.internal.sensitivity.run(job, block_size, start);
    else
        [id, guard] = emuq.internal.block(block_size);
        emuq_gateway(start{1}, id, start{2:end});
        raw = emuq_gateway('.raw', f.bytes);
        [~] = emuq_gateway('sensitivity_emulate_size', id, raw);
        emuq_gateway('sensitivity_emulate', id, raw);
        result = emuq_object(emuq.internal.sensitivity.result(id, job));
    end
end

function [priors, inputs, outputs] = subject(f, prior, outputs)
    if isa(f, 'function_handle')
        prior = emuq.internal.unpack('prior', prior, 'prior');
        [priors, inputs] = deal(prior.records, prior.names);
        if isnumeric(outputs) && ~isempty(outputs)
            outputs = emuq.internal.stand_ins('y', emuq.internal.count('outputs', outputs, 1));
        else
            outputs = emuq.internal.column_names('outputs', [], outputs, 'y', 1);
        end
    elseif ~isa(f, 'emuq_object')
        error('emuq:type', 'f must be a function handle or an emulator');
    elseif ~isempty(outputs)
        error('emuq:value', 'outputs is only for a function');
    else
        em = emuq.internal.unpack('f', f, 'emulator');
        [priors, inputs] = emuq.internal.emulator_prior(em, prior);
        outputs = em.outputs;
    end
end

function [members, names] = factors(chosen, inputs)
    [members, names] = deal(zeros(0, numel(inputs)), inputs);
    if ~isfield(chosen, 'groups') || isequal(chosen.groups, [])
        return
    end
    groups = chosen.groups;
    is_names = @(group) ischar(group) || iscellstr(group) || isstring(group);
    if ~isstruct(groups) || ~isscalar(groups) || isempty(fieldnames(groups)) || ...
       ~all(structfun(is_names, groups))
        error('emuq:type', 'groups must be one struct, such as struct(''g'', {{''a'', ''b''}})');
    end
    names = fieldnames(groups)';
    for k = 1:numel(names)
        group = cellstr(groups.(names{k}));
        unknown = setdiff(group, inputs);
        if ~isempty(unknown)
            error('emuq:name', 'groups names %s, which is not an input', unknown{1});
        end
        members(k, :) = ismember(inputs, group);
    end
end
