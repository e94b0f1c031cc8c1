function p = fit_prior(x, varargin)
    % FIT_PRIOR  A posterior as the next prior.
    %   P = emuq.fit_prior(FIT) fits a smooth density to the draws of any sampler, within the limits
    %   of its prior. emuq.fit_prior(X) takes anyone's draws: a row for each, or named columns. P
    %   goes wherever a prior goes, and emuq.prior(P, NAME, DIST, ...) adds parameters to it.
    %   Options:
    %     parameters    Those to keep, by name or position. They must be continuous.
    %     weights       Of each draw. By default they are equal.
    %     lower, upper  The limits of each parameter that is kept, which may be infinite.
    %     names         Of the columns of a matrix.
    %
    %   P also has the fields components, effective, misfit, verdict and message. Unless the verdict
    %   is 'sound', the message is a warning. P has draws and log_density, but no cdf or quantile.
    %
    %   Example:
    %     first = emuq.fit_prior(exp(randn(1000, 1)), 'names', {'rate'}, 'lower', 0);
    %     p = emuq.prior(first, 'offset', emuq.dist_normal(0, 1));
    %
    %   See also emuq.prior, emuq.draws.
    chosen = emuq.internal.named_options({'parameters', 'weights', 'lower', 'upper', 'names'}, ...
                                         varargin);
    [x, names, limits, chosen] = kept_columns(x, chosen);
    sides = {'lower', 'upper'};
    for k = find(~cellfun(@(side) isempty(chosen.(side)), sides))
        limits(:, k) = emuq.internal.one_each(sides{k}, chosen.(sides{k}), names, true);
    end
    bytes = emuq.internal.made({'density_size', numel(names), size(x, 1)}, ...
                               {'density_fit', x, chosen.weights, limits(:, 1), limits(:, 2)});
    for k = 1:numel(names)
        d = struct('kind', 'distribution', 'family', 'fitted', ...
                   'parameters', struct('position', k), 'support', limits(k, :), ...
                   'records', emuq.internal.fitted_records(bytes, k, []), 'bytes', bytes);
        distributions.(names{k}) = emuq_object(d);
    end
    info = emuq_gateway('density_describe', bytes);
    p = emuq.internal.merged(to_struct(emuq.prior(distributions)), info, ...
                             {'components', 'effective', 'misfit'});
    p.verdict = emuq.internal.word('DENSITY', info.verdict);
    p.message = emuq.internal.sentence('density', bytes);
    p = emuq.internal.doubted(p, ~strcmp(p.verdict, 'sound'));
end

function [x, names, limits, chosen] = kept_columns(x, chosen)
    fit = struct('prior', []);
    if isa(x, 'emuq_object')
        fit = emuq.internal.unpack('x', x, {'posterior', 'rejection', 'abc', 'state_space'});
        [x, chosen.names] = deal(fit.draws, fit.names);
    end
    [x, names] = emuq.internal.named_columns('x', x, chosen.names, 'x');
    kept = emuq.internal.positions('parameters', chosen.parameters, names, Inf);
    [x, names] = deal(x(:, kept), names(kept));
    limits = repmat([-Inf Inf], numel(names), 1);
    for k = 1:numel(names) * isobject(fit.prior)
        d = fit.prior.distributions.(names{k});
        if strcmp(d.family, 'discrete_uniform')
            error('emuq:value', '%s is discrete, so leave it out of parameters', names{k});
        end
        limits(k, :) = d.support;
    end
end
