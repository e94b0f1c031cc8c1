function fit = abc_adjust(fit, method, varargin)
    % ABC_ADJUST  Regression adjustment, which takes out much of a tolerance's effect.
    %   FIT = emuq.abc_adjust(FIT) moves each draw of emuq.abc_rejection, emuq.abc_smc or
    %   emuq.abc_table to where it would be had its summaries been the observed ones. The draws stay
    %   within the prior's limits, and integers stay whole. The option 'method' is 'ridge' (the
    %   default), whose penalty is cross-validated, or 'linear'.
    %
    %   FIT.unadjusted holds the draws as they were. If the data lie beyond the accepted runs, or
    %   there are too few of those, there is a warning.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_normal(0, 1));
    %     fit = emuq.abc_rejection(@(theta) theta + randn, p, 1, 'tolerance', 2, 'n', 200);
    %     theta = draws(emuq.abc_adjust(fit));
    %
    %   See also emuq.abc_table, emuq.check_tolerance.
    fit = emuq.internal.unpack('fit', fit, {'rejection', 'abc'});
    if nargin < 2
        method = [];
    elseif nargin > 2
        method = getfield(emuq.internal.named_options({'method'}, [{method}, varargin]), 'method');
    end
    method = emuq.internal.one_of('method', method, {'ridge', 'linear'});
    [x, outputs, weights, kept] = accepted(fit);
    priors = [];
    if isobject(fit.prior)
        priors = fit.prior.records;
    end
    [~] = emuq_gateway('abc_adjust_size', [], size(x, 2), size(outputs, 2), size(x, 1));
    [moved, found] = emuq_gateway('abc_adjust', [], emuq.internal.code('adjust', method), ...
                                  priors, fit.observed, x, outputs, weights);
    [fit.unadjusted, fit.draws, fit.adjustment] = deal(x(kept, :), moved(kept, :), method);
    verdict = emuq.internal.abc.check(found, fit.names, []);
    fit.check = rmfield(verdict, {'kind', 'table'});
    fit = emuq_object(fit);
    emuq.internal.doubted(verdict, ~verdict.passed);
end

function [x, outputs, weights, kept] = accepted(fit)
    if ~any(isfield(fit, {'outputs', 'population'})) || strcmp(fit.distance, 'user')
        error('emuq:type', ['fit must keep its summaries, as rejection, ABC-SMC and a table ', ...
                            'do unless distance is a function']);
    elseif isempty(fit.draws) || strcmp(fit.ending, 'running')
        error('emuq:state', 'fit has no draws to adjust, or has not finished');
    end
    n = size(fit.draws, 1);
    if isfield(fit, 'population')
        [x, outputs, weights] = deal(fit.population.draws, fit.population.outputs, ...
                                     fit.population.weights);
        % Ancestors come sorted, so only a shuffle makes their first few a fair sample.
        ancestors = emuq.resample(weights, 'seed', fit.seed);
        [~, order] = sort(emuq.stream_uniforms(numel(ancestors), 'seed', fit.seed, 'stream', 1));
        kept = ancestors(order(mod(0:n - 1, numel(order)) + 1));
        return
    elseif isfield(fit, 'unadjusted')
        fit.draws = fit.unadjusted;
    end
    [x, outputs, weights, kept] = deal(fit.draws, fit.outputs, [], 1:n);
end
