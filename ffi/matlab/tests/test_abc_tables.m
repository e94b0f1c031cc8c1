function tests = test_abc_tables()
    tests = localfunctions();
end

function [theta, y] = given_runs(n)
    % Given y of [1 1], theta is N(2/3, 1/3).
    theta = randn(n, 1);
    y = theta + randn(n, 2);
end

function given_exact(theta, effective)
    within_error([mean(theta), var(theta)], [2 1] / 3, sqrt([1 / 3, 2 / 9] / effective) * 1.5);
end

function a_table_keeps_its_closest_runs_however_it_is_cut()
    [theta, y] = given_runs(6000);
    y(1:10) = [NaN(1, 5), 1i * ones(1, 5)];
    usual = {[1 1], 'scaling', 'none', 'n', 200, 'seed', 1};
    fit = emuq.abc_table(struct('mu', theta), y, usual{:});
    [~, order] = sort(sum((y(11:end, :) - 1).^2, 2));
    same({sort(fit.rows), fit.failed, fit.names}, {sort(order(1:200)) + 10, 10, {'mu'}});
    same({fit.draws, fit.outputs}, {theta(fit.rows), real(y(fit.rows, :))});
    read = @(k) deal(theta(2000 * k - 1999:2000 * k), y(2000 * k - 1999:2000 * k, :));
    same(sort(draws(emuq.abc_table(read, 3, usual{:}))), sort(fit.draws));
end

function adjustment_is_exact_for_a_linear_model()
    [theta, y] = given_runs(40000);
    given_exact(draws(emuq.abc_table(theta, y, [1 1], 3, 4000, 'adjustment', 'linear')), 4000);
    p = emuq.prior('theta', emuq.dist_normal(0, 1));
    simulate = @(t) t + randn(numel(t), 2);
    for method = {@emuq.abc_rejection, @emuq.abc_smc}
        fit = method{1}(simulate, p, [1 1], 3, 4000, 'vectorised', true);
        assert(var(fit.draws) > 0.55);
        given_exact(draws(emuq.abc_adjust(fit, 'method', 'linear')), 3000);
        once = emuq.abc_adjust(fit);
        same(draws(emuq.abc_adjust(once)), draws(once));
    end
    fit = emuq.abc_rejection(simulate, p, [1 1], 3, 20, 'distance', @(a, b) max(abs(a - b)));
    refuses('type', 'fit', @() emuq.abc_adjust(fit));
end

function maps_scale_whiten_and_learn()
    [theta, y] = given_runs(20000);
    map = emuq.summary_map(y .* [1 100]);
    near(map.scale, sqrt(2) * [1 100], 0.04);
    near(cov(predict(emuq.summary_map(y, 'scaling', 'mahalanobis'), y)), eye(2), 0.06);
    map = emuq.summary_map(y, theta);
    near(map.explained, 2 / 3, 0.02);
    near(diff(predict(map, [0 0; 3 0])), 1, 0.05);
    assert(isnan(predict(map, [NaN 1])));
    warned('unsound', @() emuq.summary_map(y, randn(20000, 1)));
    refuses('shape', 'summaries', @() predict(map, [1 2 3]));
end

function sample_distances_match_sorted_differences_and_shifts()
    [a, b] = deal(randn(3, 9), randn(1, 9));
    a(3) = NaN;
    near(emuq.sample_distance(a, b), mean(abs(sort(a, 2) - sort(b)), 2));
    near(emuq.sample_distance(a(1, :)', b, 'order', 2), sqrt(mean((sort(a(1, :)) - sort(b)).^2)));
    x = randn(12, 2);
    near(emuq.sample_distance(cat(3, x + [3 4], flipud(x)), x), [5; 0]);
    near(emuq.sample_distance(0, 1, 'metric', 'mmd', 'bandwidth', 1), sqrt(2 - 2 * exp(-0.5)));
    refuses('shape', 'simulated', @() emuq.sample_distance(ones(4, 3), x));
    refuses('value', 'metric', @() emuq.sample_distance(b, b, 'metric', 'far'));
end

function model_choice_allows_for_unequal_runs_and_counts_failures()
    names = repmat({'low'; 'low'; 'high'}, 20000, 1);
    y = 3 * strcmp(names, 'high') + randn(60000, 1);
    c = emuq.abc_model_choice(names, y, 2, 'n', 1000);
    within_error(c.table.probability, [0.8176; 0.1824], 0.012);
    same({c.best, c.table.runs, c.passed}, {'high', [20000; 40000], true});
    near(sum(c.confusion, 2), [1; 1]);
    y(3:6:end) = NaN;
    c = warned('unsound', @() emuq.abc_model_choice(names, y, 2, 'n', 1000));
    same({c.finding, c.table.failed}, {'failures_matter', [10000; 0]});
    check = emuq.check_fit(c, 'model', 'high');
    same(check.table.name, {'high'});
    refuses('shape', 'models', @() emuq.abc_model_choice(ones(5, 1), y(1:5), 2));
end

function checks_pass_a_sound_table_and_name_each_fault()
    [theta, y] = given_runs(60000);
    fit = emuq.abc_table(theta, y, [1 1]);
    simulate = @(t) t + [emuq.run_normals(0), emuq.run_normals(1)];
    for c = {emuq.check_tolerance(fit), emuq.check_coverage(fit), emuq.check_fit(fit), ...
             emuq.check_predictive(fit, simulate)}
        assert(c{1}.passed && ~isempty(strfind(evalc('disp(c{1})'), c{1}.table.name{1})));
    end
    same(emuq.check_predictive(fit, simulate, 'seed', 2, 'n', 100), ...
         emuq.check_predictive(fit, simulate, 'seed', 2, 'n', 100, 'vectorised', true));
    c = warned('unsound', @() emuq.check_predictive(fit, simulate, [1 9], 'vectorised', true));
    same({c.finding, c.worst}, {'misfit', 's2'});
    c = warned('unsound', @() emuq.check_fit(emuq.abc_table(theta, y, [3 -3])));
    same(c.finding, 'misfit');
    wide = cubic(@emuq.abc_rejection, 'tolerance', 100);
    c = warned('unsound', @() emuq.check_tolerance(wide));
    assert(c.sds(end) < c.sds(1));
    refuses('type', 'fit', @() emuq.check_coverage(wide));
    refuses('shape', 'summaries', @() emuq.abc_table(theta, y(2:end, :), [1 1]));
    refuses('shape', 'summaries', @() emuq.abc_table(theta, y, 1));
end

function plots_show_the_data_against_the_runs()
    state = warning('off', 'all');
    restore = onCleanup(@() warning(state));
    handle = figure('Visible', 'off');
    guard = onCleanup(@() close(handle));
    [theta, y] = given_runs(5000);
    fit = emuq.abc_table(theta, y, [1 0.5]);
    panels = plot(emuq.check_predictive(fit, @(t) t + randn(1, 2)));
    same(get(findobj(panels(2), 'Type', 'line'), 'XData'), [0.5 0.5]);
    results = {fit, emuq.check_tolerance(fit), emuq.check_coverage(fit), emuq.check_fit(fit), ...
               emuq.fit_prior(fit), emuq.abc_model_choice(theta > 0, y, [1 1])};
    same(cellfun(@(result) numel(plot(result)), results), [1 1 1 1 1 2]);
    sequential = cubic(@emuq.abc_smc, 'tolerance', 5);
    panels = plot(sequential, 'progress');
    curves = findobj(panels(1), 'Type', 'line');
    near(get(curves(1), 'YData')', sequential.history.tolerance);
end
