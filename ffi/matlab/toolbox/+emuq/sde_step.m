function [x, log_weight] = sde_step(x, drift, sigma, from, to, varargin)
    % SDE_STEP  Move particles through dX = DRIFT dt + SIGMA dW, by Euler-Maruyama.
    %   X = emuq.sde_step(X, DRIFT, SIGMA, FROM, TO, STEP) takes a row for each particle from one
    %   time to another, in steps of length STEP. Each time is a number, or a column with one for
    %   each particle. DRIFT(X, TIME) has the shape of X. SIGMA is one number, or has one for each
    %   column of X. Options:
    %     scale       Factors of SIGMA: a matrix like X, or a function like DRIFT.
    %     target      A row of values to steer towards, with NaN for each column that is not.
    %     sd          The error of each target, as an observation at time TO.
    %     antithetic  true gives neighbours opposite noise, which suits a filter (false).
    %     seed        By default each call takes a new one from rand.
    %     from_runs   true keys the noise as emuq.run_normals does, for one call in a step (false).
    %
    %   [X, LOG_WEIGHT] = emuq.sde_step(...) gives what undoes the steering, for a guided filter.
    %
    %   Example:
    %     x = emuq.sde_step(ones(1000, 1), @(x, time) -x, 0.5, 0, 1, 0.01);
    %
    %   See also emuq.particle_filter.
    if nargin < 6
        error('emuq:value', 'x, drift, sigma, from, to and step must be given');
    end
    chosen = struct('step', [], 'target', [], 'sd', [], 'scale', [], 'antithetic', false, ...
                    'from_runs', false, 'seed', []);
    chosen = emuq.internal.options(chosen, varargin);
    emuq.internal.callable('drift', drift);
    x = emuq.internal.numbers('x', x);
    [n, dim] = size(x);
    from = one_or('from', from, n);
    interval = one_or('to', to, n) - from;
    sigma = one_or('sigma', sigma, dim) + zeros(dim, 1);
    if isscalar(chosen.sd)
        chosen.sd = repmat(chosen.sd, dim, 1);
    end
    options = struct('step', chosen.step, ...
                     'antithetic', emuq.internal.flag('antithetic', chosen.antithetic));
    runs = key_of(chosen);
    [scale, log_weight] = deal(chosen.scale, zeros(n, 1));
    for taken = 0:emuq_gateway('sde_count', [], options, interval) - 1
        time = from + taken * options.step;
        if isa(chosen.scale, 'function_handle')
            scale = emuq.internal.real_or_nan(chosen.scale(x, time));
        end
        slopes = emuq.internal.real_or_nan(drift(x, time));
        [~] = emuq_gateway('sde_step_size', [], dim);
        [x, part] = emuq_gateway('sde_step', [], options, runs, taken, sigma, interval, ...
                                 chosen.target, chosen.sd, x, slopes, scale);
        log_weight = log_weight + part;
    end
end

function values = one_or(name, values, count)
    values = emuq.internal.vector(name, values);
    if ~any(numel(values) == [1, count])
        error('emuq:shape', '%s holds %d values, but needs 1 or %d', name, numel(values), count);
    end
end

function runs = key_of(chosen)
    if emuq.internal.flag('from_runs', chosen.from_runs)
        runs = emuq_gateway('.runs');
    else
        runs = struct('seed', emuq.internal.seed(chosen.seed), 'before', 0);
    end
end
