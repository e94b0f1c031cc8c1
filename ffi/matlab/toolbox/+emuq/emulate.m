function em = emulate(x, y, varargin)
    % EMULATE  Fit a Gaussian-process emulator to simulator runs.
    %   EM = emuq.emulate(X, Y) fits by marginal likelihood. X has a row for each run, or is a
    %   struct or table of named columns, and Y has a value for each. Runs with NaN are left out,
    %   with a warning. By default it also transforms the output and warps the inputs; naming any
    %   part of the model turns that off. Options:
    %     kernel       'matern52', 'matern32', 'se' or 'cauchy'. By default it is chosen.
    %     trend        'constant', 'zero' or 'linear'. It is integrated out.
    %     variance     The function's prior variance. By default it is estimated.
    %     lengthscale  One value, one for each input, or a struct by name. NaN is estimated.
    %     nugget       The variance of the noise in a run; 0 interpolates. By default, estimated.
    %     restarts     Further searches from random starting points (0).
    %     inputs       Names for the columns of X. From a struct or table, they pick the columns.
    %
    %   EM has the fields inputs, runs, kernel, trend, variance, nugget, lengthscale, coefficients
    %   (of the trend), jitter (variance added to keep the covariance invertible), lower and upper
    %   (the training range), converged, evaluations, dropped (rows left out) and bytes.
    %
    %   Example:
    %     x = emuq.latin_hypercube(2, 20);
    %     em = emuq.emulate(x, sin(4 * x(:, 1)) + x(:, 2));
    %     [m, sd] = predict(em, [0.3 0.6]);
    %
    %   See also emuq.predict, emuq.leave_one_out, emuq.implausibility, emuq.save_emulator.
    narginchk(2, Inf);
    chosen = emuq.internal.options(struct('kernel', [], 'trend', [], 'variance', [], ...
                                          'lengthscale', [], 'nugget', [], 'restarts', 0, ...
                                          'inputs', []), varargin);
    inputs = input_names(x, y, chosen.inputs);
    [x, y, dropped] = emuq.internal.runs(x, y, inputs);
    if isempty(y)
        error('emuq:shape', 'x and y hold no runs to fit');
    end
    options = emuq_gateway('gp_defaults', []);
    for name = {'kernel', 'trend'}
        if ~isempty(chosen.(name{1}))
            options.(name{1}) = emuq.internal.code(name{1}, chosen.(name{1}));
        end
    end
    for name = {'variance', 'nugget'}
        if ~isempty(chosen.(name{1}))
            options.(name{1}) = emuq.internal.number(name{1}, chosen.(name{1}));
        end
    end
    options.restarts = emuq.internal.count('restarts', chosen.restarts, 0);
    lengthscale = length_scales(chosen.lengthscale, inputs);
    block_size = emuq_gateway('gp_size', [], options, numel(inputs), numel(y));
    [id, guard] = emuq.internal.block(block_size);
    emuq_gateway('gp_fit', id, options, x, y, lengthscale);
    em = emuq.internal.emulator(emuq.internal.saved(id), inputs, dropped);
end

function inputs = input_names(x, y, inputs)
    if isempty(inputs) && isa(x, 'table')
        inputs = x.Properties.VariableNames;
    elseif isempty(inputs) && isstruct(x)
        inputs = fieldnames(x);
    end
    if ischar(inputs)
        dim = size(inputs, 1);
    elseif ~isempty(inputs)
        dim = numel(inputs);
    elseif isvector(x) && numel(x) == numel(y)
        dim = 1;
    else
        dim = max(size(x, 2), 1);
    end
    inputs = emuq.internal.names('inputs', inputs, dim);
end

function values = length_scales(values, inputs)
    if isstruct(values) && isscalar(values)
        unknown = setdiff(fieldnames(values), inputs);
        if ~isempty(unknown)
            error('emuq:name', 'lengthscale names %s, which is not an input', unknown{1});
        end
        for name = inputs(~isfield(values, inputs))
            values.(name{1}) = NaN;
        end
    end
    if ~isempty(values)
        constants = emuq.internal.constants();
        values = emuq.internal.one_each('lengthscale', values, inputs, true);
        values(isnan(values)) = constants.ESTIMATE;
    end
end
