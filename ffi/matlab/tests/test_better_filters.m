function tests = test_better_filters()
    tests = localfunctions();
end

function density = given_normal(x, m, variance)
    density = -((x - m).^2 / variance + log(2 * pi * variance)) / 2;
end

function fit = given_kalman(y, varargin)
    fit = emuq.kalman_filter(y, 'start_mean', 1000, 'start_covariance', 40000, 'noise', 1469.1, ...
                             'error', 15099, varargin{:});
end

function spread = given_unbiased(model, varargin)
    ratios = arrayfun(@(~) logLik(emuq.particle_filter(model{:}, 'n', 500, varargin{:})), 1:30);
    ratios = exp(ratios - logLik(given_kalman(model{1})));
    spread = std(ratios);
    assert(spread < 0.3);
    within_error(mean(ratios), 1, spread / sqrt(30));
end

function [x, log_weight] = given_guided(centre, variance, y)
    [gain, m] = deal(variance / (variance + 15099), centre);
    if isnan(y)
        gain = 0;
    else
        m = centre + gain * (y - centre);
    end
    x = m + sqrt((1 - gain) * variance) * emuq.run_normals();
    log_weight = given_normal(x, centre, variance) - given_normal(x, m, (1 - gain) * variance);
end

function every_filter_is_unbiased_and_quasi_is_far_less_noisy()
    model = nile_model(25);
    model{1}(7) = NaN;
    y = model{1};
    assert(given_unbiased(model, 'method', 'quasi') < given_unbiased(model) / 3);
    ahead = {'look_ahead', @(y, x, t) given_normal(y, x, 15099 + 1469.1)};
    given_unbiased(model, ahead{:});
    model(2:3) = {@(n) given_guided(1000, 40000, y(1)), @(x, t) given_guided(x, 1469.1, y(t))};
    given_unbiased(model, 'guided', true);
    given_unbiased(model, 'guided', true, 'method', 'quasi', ahead{:});
end

function quasi_warns_of_a_step_that_draws_its_own_noise()
    warned('noise', @() small_filter('step', @(x, t) x + randn(size(x)), 'method', 'quasi'));
end

function several_draws_give_a_column_each()
    fit = small_filter('y', NaN, 'init', @(n) [emuq.run_normals([1 0]), emuq.run_normals()]);
    same(fit.particles(:, 2), fit.particles(:, 3));
    assert(all(fit.particles(:, 1) ~= fit.particles(:, 2)));
end

function kalman_matches_the_reference_with_missing_years()
    model = nile_model(100);
    model{1}([1:3, 98:100]) = NaN;
    known = reference('nile_kalman', 'series', 'ends');
    [fit, smooth] = deal(given_kalman(model{1}), given_kalman(model{1}, 'given', 'all'));
    near([fit.cumulative, fit.mean, fit.sd.^2, smooth.mean, smooth.covariance], ...
         [known.log_likelihood, known.filtered_mean, known.filtered_var, known.smoothed_mean, ...
          known.smoothed_var]);
end

function kalman_takes_matrices_as_they_are_written()
    [a, h, q] = deal([1 2; 0 0.5], cat(3, [1 0; 1 1; 0 3], [1 2; 0 1; 4 0]), [2 1; 1 3]);
    y = [NaN NaN NaN; 1 2 3];
    fit = emuq.kalman_filter(y, [1 -1], [2 2], q, 0.5, a, h, 'offset', [5 6]);
    [m, p, h] = deal(a * [1; -1] + [5; 6], 2 * (a * a') + q, h(:, :, 2));
    gain = p * h' / (h * p * h' + 0.5 * eye(3));
    near([fit.mean(2, :)', squeeze(fit.covariance(2, :, :))], ...
         [m + gain * (y(2, :)' - h * m), p - gain * h * p]);
    near(fit.forecast(2, :), (h * m)');
    refuses('shape', 'noise', @() emuq.kalman_filter(y, [1 -1], 2, ones(3), 1, a, h));
    refuses('value', 'error', @() emuq.kalman_filter(1:3, 0, 1, 1));
end

function an_sde_at_irregular_times_agrees_with_kalman_and_forecasts()
    [y, times] = deal([0.9 0.2 NaN -0.4], [0 0.1 0.5 0.75 1.5]);
    at = {'times', times, 'ahead', 1};
    exact = emuq.kalman_filter(y, 1, 0.25, 1, 0.01, -1, at{:});
    step = @(x, t, varargin) emuq.sde_step(x, @(x, ~) -x, 1, times(t - 1), times(t), varargin{:});
    init = @(n) 1 + 0.5 * randn(n, 1);
    log_obs = @(y, x, t) given_normal(y, x, 0.01);
    fit = emuq.particle_filter(y, init, @(x, t) step(x, t, 0.01, 'from_runs', true), log_obs, ...
                               'n', 20000, at{:});
    within_error(fit.mean, exact.mean, exact.sd ./ sqrt(fit.effective_size / 2));
    near(fit.sd, exact.sd, 0.02);
    steered = @(x, t) step(x, t, 0.005, 'target', 0.2, 'sd', 0.1);
    fit = emuq.particle_filter(y(1:2), @(n) deal(init(n), 0), steered, log_obs, 'n', 20000, ...
                               'guided', true);
    near(logLik(fit), exact.cumulative(2), 0.06);
    near(emuq.sde_step([0 5; 1 5], @(x, t) [t, 1 + 0 * t], 0, [0; 2], [1; 2.25], 0.5), ...
         [0.25 6; 1.5 5.25]);
    x = emuq.sde_step(zeros(4000, 2), @(x, t) 0 * x, [1 2], 0, 4, 1, 'scale', @(x, t) 3 + 0 * x);
    near(std(x), [6 12], 0.05);
    refuses('shape', 'to', @() emuq.sde_step(y', @(x, t) x, 1, 0, [1 2], 0.1));
    refuses('shape', 'drift', @() emuq.sde_step(y', @(x, t) 1, 1, 0, 1, 0.1));
    refuses('value', 'times', @() small_filter('y', [1 2], 'times', [2 1]));
end

function the_ensemble_filter_follows_kalman_with_values_missing()
    y = [1 NaN; 0.5 2; NaN NaN; NaN -1];
    exact = emuq.kalman_filter(y, [0 0], 1, 1, [1 4], 'observation', [1 1; 0 2]);
    model = {y, @(n) randn(n, 2), @(x, t) x + randn(size(x)), @(x, t) x * [1 0; 1 2], [1 2]};
    fit = emuq.ensemble_filter(model{:}, 'n', 10000);
    within_error([fit.mean, fit.sd], [exact.mean, exact.sd], 2 * [exact.sd, exact.sd] / 100);
    near(logLik(fit), logLik(exact), 0.02);
    fit = emuq.ensemble_filter(9, model{2:3}, @(x, t) x(:, 1), 1, 'inflation', 2, 'radius', 1, ...
                               'state_places', [0 5], 'observed_places', 0, 'n', 10000);
    near([fit.mean, fit.sd], [7.2, 0, sqrt(0.8), 2], 0.05);
    refuses('value', 'radius', @() emuq.ensemble_filter(model{:}, 'radius', 1));
    refuses('shape', 'observe', @() emuq.ensemble_filter(model{1:3}, @(x, t) x(:, 1), 1));
end

function scores_match_those_of_kalman_and_find_too_little_noise()
    model = nile_model(100);
    model{1}(5) = NaN;
    exact = given_kalman(model{1});
    fit = emuq.particle_filter(model{:}, 'n', 4000, 'seed', 1, ...
                               'simulate_obs', @(x, t) x + sqrt(15099) * emuq.run_normals());
    near(fit.ranks, exact.ranks, 0.06);
    near(fit.crps / 100, exact.crps / 100, 0.15);
    same(fit.mean, getfield(emuq.particle_filter(model{:}, 'n', 4000, 'seed', 1), 'mean'));
    c = emuq.check_forecasts(exact);
    same({c.passed, c.table.count}, {true, 99});
    c = warned('unsound', @() emuq.check_forecasts(given_kalman(model{1}, 'error', 2000)));
    same(c.table.verdict, {'narrow'});
    refuses('type', 'simulate_obs', @() emuq.check_forecasts(small_filter()));
end

function every_smoother_matches_the_kalman_smoother()
    model = nile_model(20);
    model{1}(4) = NaN;
    exact = given_kalman(model{1}, 'given', 'all');
    for how = {{}, {'lag', 12}, {'log_step', @(next, x, t) given_normal(next, x, 1469.1)}, ...
               {'method', 'quasi'}}
        fit = emuq.particle_smoother(model{:}, 'n', 10000, 'probs', 0.8413447461, how{1}{:});
        errors = repmat(exact.sd, 1, 3) .* [1 1 1.5] / sqrt(min(fit.effective_size, 1000) / 2);
        within_error([fit.mean, fit.sd, fit.quantiles], ...
                     [exact.mean, exact.sd, exact.mean + exact.sd], errors);
    end
    within_error(mean(fit.paths)', exact.mean, exact.sd / sqrt(500));
    fit = emuq.particle_smoother(model{:}, 'lag', 0);
    near(fit.mean, fit.filter.mean);
end

function a_smoother_keeps_states_apart_and_says_when_it_fails()
    fit = emuq.particle_smoother([0 1 2], @(n) randn(n, 1) * [1 -2], @(x, t) x + [1 -2], ...
                                 @(y, x, t) -(y - x(:, 1)).^2, 'paths', 7, 'probs', [0.1 0.5 0.9]);
    near(fit.paths, cat(3, 1, -2) .* (fit.paths(:, 1, 1) + [0 1 2]));
    same(size(fit.quantiles), [3 2 3]);
    model = nile_model(100);
    warned('unsound', @() emuq.particle_smoother(model{:}, 'n', 20));
    fit = warned('died', @() emuq.particle_smoother(model{1:3}, @(y, x, t) log(t < 3) + 0 * x));
    assert(all(isnan(fit.mean)) && logLik(fit) == -Inf);
    refuses('value', 'lag', @() emuq.particle_smoother(model{:}, 'lag', 2, 'paths', 5));
    refuses('shape', 'log_step', @() emuq.particle_smoother(model{:}, 'log_step', @(a, b, t) 1));
end
