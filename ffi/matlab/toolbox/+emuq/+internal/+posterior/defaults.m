function chosen = defaults(method)
    % DEFAULTS  A sampler's options. Those that are empty are left to the core.
    chains = {'n', 'warmup', 'chains', 'temperatures', 'thin', 'start', 'metric', 'acceptance', ...
              'step', 'power'};
    stages = {'budget', 'batch', 'keep', 'mixing'};
    switch method
        case 'nuts'
            names = [{'gradient'}, chains, {'max_depth'}];
        case 'markov_chains'
            names = [chains, {'method'}];
        case 'smc'
            names = [{'n', 'power'}, stages];
        case 'sample_below'
            names = [{'cut', 'n', 'least_volume'}, stages];
        otherwise
            names = {'n', 'live', 'search', 'tolerance', 'steps', 'budget', 'batch'};
    end
    chosen = emuq.internal.run_options(names, {});
end
