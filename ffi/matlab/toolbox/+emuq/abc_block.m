function block = abc_block(parameters, varargin)
    % ABC_BLOCK  Parameters that emuq.abc_gibbs updates together.
    %   BLOCK = emuq.abc_block(PARAMETERS, SIMULATE, OBSERVED) takes their names or positions.
    %   SIMULATE(THETA) is given all the parameters, and returns this block's summaries and then any
    %   latents. Without OBSERVED it returns its own distance in their place, which may be Inf.
    %   Options:
    %     tolerance  By default it falls until an accepted run costs about 25 simulations.
    %     scale      What each summary's difference is divided by.
    %     draw       DRAW(X) returns new values of PARAMETERS, in their order here. X holds all the
    %                parameters, and then the latents. Alone, it is their exact conditional. With
    %                SIMULATE it is their prior given the others, and repeats until a run matches.
    %     update     With SIMULATE alone, 'walk' (the default) makes tuned Metropolis steps, and
    %                'prior' draws from the prior until a run matches.
    %
    %   See also emuq.abc_gibbs.
    if nargin < 1 || isempty(parameters)
        error('emuq:value', 'parameters must be given');
    end
    chosen = emuq.internal.named_options({'simulate', 'observed', 'tolerance', 'scale', 'draw', ...
                                          'update'}, varargin);
    roles = {'simulate', 'draw'};
    given = ~cellfun(@(role) isempty(chosen.(role)), roles);
    if ~any(given)
        error('emuq:value', 'simulate or draw must be given');
    end
    for role = roles(given)
        functions.(role{1}) = emuq.internal.callable(role{1}, chosen.(role{1}));
    end
    updates = {{'walk', 'prior'}, {'exact'}, {'proposed'}};
    update = emuq.internal.one_of('update', chosen.update, updates{given * [1; 2]});
    record = struct('update', emuq.internal.code('update', update), 'skip', 0, 'summaries', 0, ...
                    'tolerance', tolerance_of(chosen.tolerance));
    block = struct('parameters', {parameters}, 'functions', functions, 'record', record, ...
                   'observed', [], 'scale', [], 'measures', isempty(chosen.observed));
    if given(1)
        block.observed = emuq.internal.abc.observed([chosen.observed; zeros(+block.measures)]);
        names = emuq.internal.stand_ins('s', numel(block.observed));
        scale = [chosen.scale, ones(+isempty(chosen.scale))];
        block.scale = emuq.internal.one_each('scale', scale, names, true);
    elseif ~isempty([chosen.observed(:); chosen.tolerance(:); chosen.scale(:)])
        error('emuq:value', 'observed, tolerance and scale have no use without simulate');
    end
end

function tolerance = tolerance_of(tolerance)
    if isempty(tolerance)
        tolerance = -1;
    elseif ~(emuq.internal.number('tolerance', tolerance) >= 0)
        error('emuq:value', 'tolerance is %g, but must be 0 or more', tolerance);
    end
end
