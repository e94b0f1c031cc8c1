function fit = kalman_filter(y, varargin)
    % KALMAN_FILTER  The exact filter and smoother of a linear Gaussian model.
    %   FIT = emuq.kalman_filter(Y, START_MEAN, START_COVARIANCE, NOISE, ERROR) takes a vector, or
    %   a row for each time, in which any value may be NaN. With x as a column, the model is
    %     x(1) ~ N(start_mean, start_covariance)
    %     x(t) = transition * x(t - 1) + offset + N(0, noise)
    %     y(t) = observation * x(t) + N(0, error)
    %   Those names are the options. By default transition and observation are the identity, and
    %   offset is zero. For a square matrix, one number is a multiple of the identity, and a vector
    %   is a diagonal. The last five may have a copy for each time, along their third dimension.
    %   The other options are:
    %     given     The states are given the 'present' (the default), the 'past', or 'all' the data.
    %     times     When each observation was made. The state then follows
    %               dx = (transition * x + offset) dt + N(0, noise dt), and by default
    %               transition is 0.
    %     ahead     Rows of forecasts to add after the data (0). Any times must cover them.
    %
    %   FIT has the fields log_likelihood and ending, and a row for each time in mean, sd,
    %   covariance (time by state by state), times and cumulative. So have forecast and
    %   forecast_sd, which are of each observation given those before it, and its ranks and crps.
    %
    %   Example:
    %     fit = emuq.kalman_filter([1 -1 2], 'start_mean', 0, 'start_covariance', 1, ...
    %                              'noise', 1, 'error', 1, 'given', 'all');
    %
    %   See also emuq.ensemble_filter, emuq.check_forecasts, emuq.particle_smoother.
    chosen = emuq.internal.named_options({'start_mean', 'start_covariance', 'noise', 'error', ...
                                          'transition', 'observation', 'offset', 'times', ...
                                          'given', 'ahead'}, varargin);
    data = emuq.internal.series(y, chosen);
    [count, observed] = size(data.y);
    given = emuq.internal.one_of('given', chosen.given, {'present', 'past', 'all'});
    [model, dim] = as_model(chosen, data);
    code = emuq.internal.code('given', given);
    [~] = emuq_gateway('kalman_size', [], dim, observed, count, code);
    fit = struct('kind', 'states', 'method', 'kalman', 'given', given, 'times', data.times, ...
                 'ahead', data.ahead, 'probs', []);
    [fit.mean, covariance, fit.cumulative, fit.forecast, fit.forecast_sd, info] = ...
        emuq_gateway('kalman', [], code, model{:}, data.y);
    fit.sd = sqrt(covariance(:, 1:dim + 1:end));
    fit.covariance = reshape(covariance, count, dim, dim);
    fit.log_likelihood = info.log_likelihood;
    fit.ending = emuq.internal.word('ENDING', info.ending);
    [fit.ranks, fit.crps] = deal(NaN(count, observed));
    scored = isfinite(data.y) & fit.forecast_sd > 0 & isfinite(fit.forecast_sd);
    [fit.ranks(scored), fit.crps(scored)] = ...
        emuq_gateway('forecast_normals', [], fit.forecast(scored), fit.forecast_sd(scored), ...
                     data.y(scored));
    if ~strcmp(fit.ending, 'complete')
        warning('emuq:died', 'the filter %s at time %d', fit.ending, info.filtered + 1);
    end
    fit = emuq_object(fit);
end

function [model, dim] = as_model(chosen, data)
    start = emuq.internal.vector('start_mean', chosen.start_mean);
    [count, observed] = size(data.y);
    dim = numel(start);
    if dim == 0
        error('emuq:value', 'start_mean must be given');
    end
    usual = struct('transition', isempty(chosen.times), 'observation', 1, 'offset', zeros(dim, 1));
    for name = fieldnames(usual)'
        if isempty(chosen.(name{1}))
            chosen.(name{1}) = usual.(name{1});
        end
    end
    if isrow(chosen.offset)
        chosen.offset = chosen.offset';
    end
    spread = copies(chosen, {'start_covariance'}, [dim dim], 1);
    steps = copies(chosen, {'transition', 'offset', 'noise'}, [dim dim; dim 1; dim dim], count);
    sensors = copies(chosen, {'observation', 'error'}, [observed dim; observed observed], count);
    at = data.times(repmat(~isempty(chosen.times), count, 1));
    model = [{start, reshape(spread{2}, dim, dim)}, steps, sensors, {at}];
end

function found = copies(chosen, names, shapes, count)
    % The number of copies, and then each matrix with a row for each copy.
    found = cell(size(names));
    for k = 1:numel(names)
        value = emuq.internal.numbers(names{k}, chosen.(names{k}));
        if isempty(value)
            error('emuq:value', '%s must be given', names{k});
        elseif isvector(value) && all(numel(value) == shapes(k, :))
            value = full(diag(value));
        elseif size(value, 1) * size(value, 2) == 1 && shapes(k, 1) == shapes(k, 2)
            value = value .* full(eye(shapes(k, 1)));
        end
        if ~isequal([size(value, 1), size(value, 2)], shapes(k, :)) || ...
           ~any(numel(value) == prod(shapes(k, :)) * [1 count])
            error('emuq:shape', '%s must be %d-by-%d, with 1 or %d copies', names{k}, ...
                  shapes(k, :), count);
        end
        found{k} = reshape(value, prod(shapes(k, :)), [])';
    end
    most = max(cellfun(@(rows) size(rows, 1), found));
    found = [{most}, cellfun(@(rows) repmat(rows, most / size(rows, 1), 1), found, ...
                             'UniformOutput', false)];
end
