function tests = test_filtering()
    tests = localfunctions();
end

function fit = given_nile(missing, varargin)
    nile = reference('nile');
    nile.flow(ismember(nile.year, missing)) = NaN;
    fit = emuq.particle_filter(nile.flow, @(n) 1000 + 200 * randn(n, 1), ...
                               @(x, t) x + sqrt(1469.1) * randn(size(x)), ...
                               @(y, x, t) -((y - x).^2 / 15099 + log(2 * pi * 15099)) / 2, ...
                               'n', 2000, varargin{:});
end

function given_kalman_answer(series, missing, varargin)
    known = reference('nile_kalman', 'series', series);
    years = [10 30 75 100];
    found = zeros(24, 17);
    for k = 1:24
        fit = given_nile(missing, 'probs', 0.8413447461, varargin{:});
        ratios = exp([logLik(fit); fit.cumulative(years)] - known.log_likelihood([100, years]));
        found(k, :) = [ratios; fit.mean(years); fit.sd(years); fit.quantiles(years)];
    end
    [m, sd] = deal(known.filtered_mean(years), sqrt(known.filtered_var(years)));
    errors = std(found)' / sqrt(24);
    assert(errors(1) < 0.1);
    within_error(mean(found)', [ones(5, 1); m; sd; m + sd], errors);
end

function every_scheme_matches_the_kalman_filter_on_the_nile()
    for scheme = {'systematic', 'stratified', 'residual', 'multinomial'}
        given_kalman_answer('full', [], 'resampling', scheme{1});
    end
end

function missing_years_move_the_particles_and_spare_their_weights()
    given_kalman_answer('gaps', [1891:1910, 1931:1950]);
    given_kalman_answer('ends', [1871:1873, 1968:1970]);
    same(logLik(given_nile(1871:1970)), 0);
end

function the_functions_are_told_the_time_and_its_row_of_data()
    y = [10 1; NaN NaN; NaN 3];
    fit = small_filter('y', y, 'init', @(n) repmat([1 0], n, 1), 'step', @(x, t) x + [t, 1], ...
                       'log_obs', @(y, x, t) y(2) * t + 0 * x(:, 1));
    near([fit.mean, fit.cumulative], [1 0 1; 3 1 1; 6 2 10]);
end

function a_matrix_state_keeps_its_rows_together()
    scalar = small_filter('probs', [0.1 0.9]);
    fit = small_filter('init', @(n) emuq.run_normals() * [1 -2 3], ...
                       'step', @(x, t) x + emuq.run_normals() * [1 -2 3], ...
                       'log_obs', @(y, x, t) -(y - x(:, 1)).^2 / 2, 'probs', [0.1 0.9]);
    assert(scalar.resamplings > 0);
    near([fit.mean, fit.sd], [scalar.mean * [1 -2 3], scalar.sd * [1 2 3]]);
    near(squeeze(fit.quantiles(:, 3, :)), 3 * scalar.quantiles);
    near(fit.particles, scalar.particles * [1 -2 3]);
    near(fit.weights' * fit.particles, fit.mean(end, :));
    near(1 / sum(fit.weights.^2), fit.effective_size(end));
end

function states_may_come_back_as_a_row_or_in_another_class()
    step = @(x, t) round(x + 2 * emuq.run_normals());
    fit = small_filter('step', step);
    same(small_filter('step', @(x, t) step(x, t)', 'init', @(n) emuq.run_normals()'), fit);
    same(small_filter('step', @(x, t) int16(step(x, t))), fit);
end

function resample_below_sets_how_often_to_resample()
    same(small_filter('resample_below', 0).resamplings, 0);
    same(small_filter('y', 1:5, 'resample_below', 1).resamplings, 4);
end

function an_extreme_observation_keeps_its_likelihood()
    fit = small_filter('y', 50, 'init', @(n) zeros(n, 1), ...
                       'log_obs', @(y, x, t) -((y - x).^2 + log(2 * pi)) / 2);
    near(logLik(fit), -1250.918939);
end

function an_impossible_observation_says_when_the_filter_died()
    window = @(y, x, t) log((abs(y - x) < 1) / 2);
    fit = warned('died', @() small_filter('y', [0 50 0], 'log_obs', window, 'n', 10000));
    within_error(fit.cumulative(1), -1.074862, sqrt(0.3173 / 0.6827 / 10000));
    same({logLik(fit), fit.ending, fit.died_at, isnan(fit.mean')}, ...
         {-Inf, 'died', 2, [false true true]});
    fit = warned('died', @() small_filter('init', @(n) NaN(n, 1)));
    same({fit.ending, fit.died_at, fit.failed}, {'failed', 1, 200});
end

function density = given_sound_states(y, x, ~)
    assert(isreal(x) && all(isfinite(x)));
    density = -(y - x).^2 / 2;
end

function failed_particles_are_counted_and_never_handed_back()
    for broken = {NaN, 1i}
        step = @(x, t) [repmat(broken{1}, 10, 1); x(11:end)];
        fit = small_filter('step', step, 'log_obs', @given_sound_states, 'resample_below', 0);
        same({fit.failed, fit.weights(1:10)}, {10, zeros(10, 1)});
    end
end

function resampling_never_picks_a_weightless_particle()
    assert(all(emuq.resample([repmat(0.1, 1, 10), 0], 'uniform', 1 - 2^-53) <= 10));
    assert(all(emuq.resample([0, repmat(0.1, 1, 10)], 'uniform', 0) >= 2));
    same(emuq.resample([2 0 1 1], 'uniform', 0.5), [1; 1; 3; 4]);
end

function every_scheme_copies_in_proportion_to_weight()
    for scheme = {'systematic', 'stratified', 'residual', 'multinomial'}
        ancestors = emuq.resample(repelem(1:4, 1000), 'resampling', scheme{1});
        assert(issorted(ancestors));
        share = (1:4) / 10;
        within_error(mean(ceil(ancestors / 1000) == 1:4), share, sqrt(share .* (1 - share) / 4000));
    end
end
