function result = check_predictive(fit, simulate, varargin)
    % CHECK_PREDICTIVE  Whether the fitted model reproduces the data.
    %   C = emuq.check_predictive(FIT, SIMULATE) simulates afresh at the draws of any sampler.
    %   Options:
    %     observed    By default, what ABC was given. Outputs that were not fitted make the sharpest
    %                 check.
    %     n           The most draws to use, evenly spaced (1000).
    %     vectorised  true gives SIMULATE a row for each of them at once (false).
    %     seed        For emuq.run_normals and its like. By default it comes from rand.
    %
    %   C.table has a row for each summary: name, observed, lower (2.5%), lower_quartile, median,
    %   upper_quartile, upper (97.5%) and below, the share of runs below the observed value.
    %   C.simulated holds the runs. The other fields are those of emuq.check_tolerance.
    %
    %   See also emuq.check_fit, emuq.check_tolerance.
    if nargin < 2
        error('emuq:value', 'fit and simulate must be given');
    end
    fit = emuq.internal.unpack('fit', fit, {'rejection', 'abc', 'posterior', 'state_space'});
    chosen = struct('observed', [], 'n', 1000, 'vectorised', false, 'seed', []);
    chosen = emuq.internal.merged(chosen, fit, intersect({'observed'}, fieldnames(fit)'));
    chosen = emuq.internal.options(chosen, varargin);
    observed = emuq.internal.abc.observed(chosen.observed);
    held = size(fit.draws, 1);
    n = min(emuq.internal.count('n', chosen.n, 1), held);
    if n == 0
        error('emuq:state', 'fit holds no draws to simulate at');
    end
    simulated = afresh(emuq.internal.callable('simulate', simulate), ...
                       fit.draws(ceil((1:n) * held / n), :), numel(observed), chosen);
    [~] = emuq_gateway('abc_predictive_size', [], n);
    [bands, found] = emuq_gateway('abc_predictive', [], observed, simulated, []);
    names = emuq.internal.stand_ins('s', numel(observed));
    columns = emuq.internal.merged(struct('name', {names'}, 'observed', observed'), ...
                                   emuq.internal.by_output(bands, 1));
    result = emuq.internal.abc.check(found, names, columns);
    result.simulated = simulated;
    result = emuq.internal.doubted(result, ~result.passed);
end

function y = afresh(simulate, theta, count, chosen)
    n = size(theta, 1);
    most = max(1, n * emuq.internal.flag('vectorised', chosen.vectorised));
    names = emuq.internal.stand_ins('s', count);
    y = zeros(n, count);
    [id, guard] = emuq.internal.keyed(n, chosen.seed, most);
    for first = 1:most:n
        rows = first:first + most - 1;
        y(rows, :) = emuq.internal.answers('the result of simulate', simulate(theta(rows, :)), ...
                                           names, most);
        [~] = emuq_gateway('.tell', id, zeros(most, 1));
    end
end
