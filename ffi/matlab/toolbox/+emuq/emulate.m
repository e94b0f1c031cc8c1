function em = emulate(x, y, varargin)
    % EMULATE  Fit a Gaussian-process emulator to simulator runs.
    %   EM = emuq.emulate(X, Y) chooses the model from the runs. X and Y have a row for each run, or
    %   are structs or tables of named columns. Each column of Y gets an emulator of its own. A run
    %   with NaN is left out of the outputs that it lacks, with a warning. Options:
    %     kernel       'matern52', 'matern32', 'se' or 'cauchy'. By default it is chosen.
    %     trend        'constant', 'zero' or 'linear'. It is integrated out.
    %     variance     The function's prior variance. By default it is estimated.
    %     lengthscale  One value, one for each input, or a struct by name. NaN is estimated.
    %     nugget       The variance of the noise in a run; 0 interpolates. By default, estimated.
    %     restarts     Further searches from random starting points (0).
    %     transforms   Whether to transform the output and warp the inputs. By default that is done
    %                  only if no part of the model is named.
    %     method       'exact', 'sparse', or 'automatic', which is sparse above 2,500 runs.
    %     inducing     The most inducing runs of a sparse fit (2000).
    %     inputs       Names for the columns of X. From a struct or table, they pick the columns.
    %     outputs      The same for Y.
    %
    %   Every emulator has the fields form, inputs, outputs, runs, summary (a line on what was
    %   chosen), lower and upper (the training range), dropped (rows left out) and bytes. The form
    %   here is 'gp', 'sparse' or, for several outputs, 'independent'. A 'gp' also has kernel,
    %   trend, variance, nugget, lengthscale, coefficients (of the trend), jitter (variance added to
    %   keep the covariance invertible), activity (each input's share), converged and evaluations.
    %
    %   Example:
    %     x = emuq.latin_hypercube(2, 20);
    %     em = emuq.emulate(x, sin(4 * x(:, 1)) + x(:, 2));
    %     [m, sd] = predict(em, [0.3 0.6]);
    %
    %   See also emuq.predict, emuq.validate, emuq.implausibility, emuq.save_emulator.
    narginchk(2, Inf);
    chosen = emuq.internal.named_options({'kernel', 'trend', 'variance', 'lengthscale', ...
                                          'nugget', 'restarts', 'transforms', 'method', ...
                                          'inducing', 'inputs', 'outputs'}, varargin);
    runs = emuq.internal.training(x, y, chosen, true);
    model = [{emuq.internal.core_options('gp', chosen)}, method(chosen)];
    lengthscale = emuq.internal.length_scales(chosen.lengthscale, runs.inputs);
    fit = @(x, y) emuq.internal.made([{'emulator_size'}, model, {size(x, 2), size(x, 1)}], ...
                                     [{'emulator_fit'}, model, {x, y, lengthscale}]);
    if isscalar(runs.outputs)
        bytes = fit(runs.x, runs.y);
    else
        bytes = emuq.internal.joined(each_output(runs, fit), {}, {});
    end
    em = emuq.internal.emulator(bytes, runs);
end

function given = method(chosen)
    given = {'automatic', 0};
    if ~isempty(chosen.method)
        given{1} = emuq.internal.text('method', chosen.method);
    end
    if ~any(strcmpi(given{1}, {'automatic', 'exact', 'sparse'}))
        error('emuq:value', 'method is ''%s'', but must be automatic, exact or sparse', given{1});
    end
    given{1} = emuq.internal.code('method', given{1});
    if ~isempty(chosen.inducing)
        given{2} = emuq.internal.count('inducing', chosen.inducing, 1);
    end
end

function parts = each_output(runs, fit)
    parts = cell(size(runs.outputs));
    for k = 1:numel(parts)
        kept = ~isnan(runs.y(:, k));
        if ~any(kept)
            error('emuq:shape', 'y holds no run of the output %s', runs.outputs{k});
        end
        try
            parts{k} = fit(runs.x(kept, :), runs.y(kept, k));
        catch failure
            error(struct('identifier', failure.identifier, ...
                         'message', sprintf('output %s: %s', runs.outputs{k}, failure.message)));
        end
    end
end
