function options = core_options(kind, chosen)
    % CORE_OPTIONS  A struct of the core's options, with those that the user chose by the same name.
    options = emuq_gateway([kind '_defaults'], []);
    names = fieldnames(options)';
    for name = names(isfield(chosen, names))
        value = chosen.(name{1});
        if strcmp(name{1}, 'seed')
            options.seed = emuq.internal.seed(value);
        elseif ~isempty(value)
            options.(name{1}) = checked(name{1}, value);
        end
    end
end

function value = checked(name, value)
    switch name
        case {'kernel', 'trend', 'sampling', 'metric', 'search', 'design', 'scoring'}
            value = emuq.internal.code(name, value);
        case 'transforms'
            states = {'off', 'on'};
            value = emuq.internal.code(name, states{1 + emuq.internal.flag(name, value)});
        case {'estimated', 'stop_early', 'revise', 'ancestor_sampling'}
            value = emuq.internal.flag(name, value);
        case {'restarts', 'realisations', 'warmup', 'waves'}
            value = emuq.internal.count(name, value, 0);
        case {'modes', 'most', 'points', 'chains', 'temperatures', 'max_depth', 'live', 'steps', ...
              'batch', 'budget', 'runs_per_wave', 'replicates', 'training', 'particles', ...
              'matches', 'nth'}
            value = emuq.internal.count(name, value, 1);
        otherwise
            value = emuq.internal.number(name, value);
    end
end
