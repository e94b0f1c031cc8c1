function tests = test_emulators()
    tests = localfunctions();
end

function given_reference_case(problem, kernel, trend, hyperparameters)
    rows = {'problem', problem, 'kernel', kernel, 'trend', trend};
    train = reference(['gp_' problem '_train']);
    points = reference(['gp_' problem '_test']);
    em = emuq.emulate(rmfield(train, 'y'), train.y, rows{3:end}, hyperparameters{:});

    known = reference('gp_predict', rows{:});
    found = predict(em, points);
    near([found.mean, found.sd.^2], [known.mean, known.variance]);
    [m, covariance] = emuq.predict_joint(em, points);
    near([m, covariance(:, 1)], [known.mean, known.cov_with_point0]);

    known = reference('gp_loo', rows{:});
    found = emuq.leave_one_out(em);
    near([found.mean, found.sd.^2], [known.mean, known.variance]);
    near(found.residual, (train.y - known.mean) ./ sqrt(known.variance), 1e-8);

    known = reference('gp_fit', rows{:});
    value = @(start) reshape(known.value(strncmp(known.quantity, start, numel(start))), 1, []);
    near([logLik(em), em.coefficients], [value('log_marginal'), value('beta')]);
    near(emuq.log_marginal_gradient(em), ...
         [value('d_log_lengthscale'), value('d_log_variance'), value('d_log_nugget')]);
end

function every_kernel_and_trend_matches_the_reference_tables()
    for kernel = {'se', 'matern32', 'matern52'}
        for trend = {'zero', 'constant', 'linear'}
            given_reference_case('d1', kernel{1}, trend{1}, ...
                                 {'variance', 1.5, 'lengthscale', 0.2, 'nugget', 1e-4});
            given_reference_case('d3', kernel{1}, trend{1}, ...
                                 {'variance', 2, 'lengthscale', [0.5 1.5 25], 'nugget', 1e-2});
        end
    end
end

function the_default_fit_predicts_a_smooth_function()
    f = @(x) sin(4 * x(:, 1)) + x(:, 2).^2;
    x = emuq.latin_hypercube(2, 40);
    fresh = 0.1 + 0.8 * rand(200, 2);
    near(predict(emuq.emulate(x, f(x)), fresh).mean, f(fresh), 0.01);
end

function a_length_scale_can_be_fixed_while_others_are_estimated()
    [~, x, y] = small_emulator();
    em = emuq.emulate(x, y, 'lengthscale', [NaN 3], 'nugget', 1e-4, 'inputs', {'a', 'b'});
    near(em.lengthscale(2), 3);
    for factor = [0.8 1.25]
        other = emuq.emulate(x, y, 'lengthscale', em.lengthscale .* [factor 1], 'nugget', 1e-4);
        assert(logLik(other) < logLik(em));
    end
    same(em, emuq.emulate(struct('a', x(:, 1), 'b', x(:, 2)), y, ...
                          'lengthscale', struct('b', 3), 'nugget', 1e-4));
end

function every_way_of_predicting_gives_the_same_numbers()
    [em, x] = small_emulator();
    points = [0.25 0.5; 0.75 0.125; 2 0.5];
    found = predict(em, points);
    same(emuq.predict(em, points), found);
    same(predict(em, single(points)), found);
    same(predict(em, sparse(points)), found);
    same(predict(em, struct('b', points(:, 2), 'c', 'ignored', 'a', points(:, 1)')), found);
    [m, sd, outside] = emuq.predict(em, points);
    same({m, sd, outside}, {found.mean, found.sd, [false; false; true]});
    near(predict(em, points, 'sd', false).mean, m);
    near(predict(em, points(2, :)').sd, sd(2));
    same(predict(em), predict(em, x));
    same(predict(em, 'noise', true), predict(em, x, 'noise', true));
    same(size(predict(em, zeros(0, 2)).sd), [0 1]);
end

function large_batches_keep_each_row_in_its_place()
    em = small_emulator();
    points = rand(5003, 2);
    [m, sd] = predict(em, points);
    slopes = emuq.predict_gradient(em, points);
    for k = [1 64 65 4097 5003]
        [one, spread] = predict(em, points(k, :));
        near([m(k), sd(k), slopes(k, :)], [one, spread, emuq.predict_gradient(em, points(k, :))]);
    end
end

function a_point_with_nan_gives_nan_and_spares_the_rest()
    em = small_emulator();
    points = [0.2 0.3; NaN 0.5; 0.7 0.1];
    calls = {@(x) predict(em, x).sd, @(x) emuq.predict_gradient(em, x), ...
             @(x) emuq.predict_joint(em, x), @(x) draws(em, x, 4, 'seed', 1)', ...
             @(x) implausibility(em, x, 1, 0.1), ...
             @(x) emuq.multivariate_implausibility(em, x, 1, 1)};
    for call = calls
        found = call{1}(points);
        near(found([1 3], :), call{1}(points([1 3], :)));
        assert(all(isnan(found(2, :))));
        alone = call{1}(points(2, :));
        assert(size(alone, 1) == 1 && all(isnan(alone)));
    end
end

function failed_runs_are_left_out_with_a_warning()
    [~, x, y] = small_emulator();
    x(2, 1) = NaN;
    y(5) = NaN;
    em = warned('dropped', @() fixed_emulator(x, y, 1, 1, 0.01));
    [kept_x, kept_y] = emuq.training_runs(em);
    same({em.dropped, kept_x, kept_y}, {[2 5], x([1 3 4 6:end], :), y([1 3 4 6:end])});
end

function gradients_match_finite_differences()
    em = small_emulator();
    x = [0.3 0.4; 0.8 0.1; 0.5 0.9];
    [of_mean, of_variance] = emuq.predict_gradient(em, x);
    for j = 1:2
        above = predict(em, x + 1e-5 * (1:2 == j));
        below = predict(em, x - 1e-5 * (1:2 == j));
        near([of_mean(:, j), of_variance(:, j)], ...
             [above.mean - below.mean, above.sd.^2 - below.sd.^2] / 2e-5, 1e-6);
    end
end

function draws_have_the_joint_mean_and_covariance()
    em = small_emulator();
    x = [1.2 0.4; 1.3 0.5; -0.4 0.9];
    [m, covariance] = emuq.predict_joint(em, x);
    values = draws(em, x, 5000);
    variance = diag(covariance);
    within_error(mean(values)', m, sqrt(variance / 5000));
    within_error(cov(values), covariance, sqrt((variance * variance' + covariance.^2) / 5000));
end

function adding_runs_equals_fitting_them_all_and_leaves_the_original()
    [~, x, y] = small_emulator();
    em = fixed_emulator(x(1:7, :), y(1:7), 2, 0.7, 1e-3);
    before = predict(em, x);
    grown = emuq.add_runs(emuq.add_runs(em, x(8, :), y(8)), x(9:end, :), y(9:end));
    whole = fixed_emulator(x, y, 2, 0.7, 1e-3);
    near([grown.runs, logLik(grown)], [16, logLik(whole)]);
    near(predict(grown, 1 - x).sd, predict(whole, 1 - x).sd);
    same(predict(em, x), before);
end

function outputs_that_do_not_vary_are_predicted_exactly()
    [m, sd] = predict(emuq.emulate(0:0.25:1, repmat(7.3, 1, 5)), [-1 0.1 3]);
    near(m, [7.3; 7.3; 7.3]);
    assert(isreal(sd) && all(isfinite(sd)));
    [m, sd] = predict(fixed_emulator(0.5, 2, 1, 1, 0), 1.5);
    near([m, sd^2], [1.2130613 0.6321206], 1e-7);
end

function repeated_inputs_are_handled_or_reported()
    x = [0 0.5 0.5 1];
    for shift = [0 1e-12]
        [m, sd] = predict(fixed_emulator(x + [0 0 shift 0], [0 1 1 0], 1, 0.3, 0), 0.25);
        near([m, sd^2], [0.593761 0.190071], 1e-6);
    end
    [m, sd] = predict(fixed_emulator(x, [0 0.9 1.1 0], 1, 0.3, 0.01), 0.5);
    near([m, sd^2], [0.9943333 0.00497167], 1e-7);
    refuses('numerical', 'nugget', @() fixed_emulator(x, [0 0.9 1.1 0], 1, 0.3, 0));
end

function too_little_data_for_the_trend_is_an_error()
    refuses('shape', 'x', @() emuq.emulate(zeros(0, 3), []));
    refuses('shape', 'trend', @() emuq.emulate(rand(3), 1:3, 'trend', 'linear'));
    refuses('numerical', 'trend', ...
            @() emuq.emulate([rand(10, 1), repmat(5, 10, 1)], 1:10, 'trend', 'linear'));
end

function a_nearly_singular_covariance_keeps_its_small_variances()
    em = fixed_emulator(0:0.1:1, 0:0.1:1, 100, 5, 1e-8);
    [~, sd] = predict(em, [0.55 1.5]);
    [~, covariance] = emuq.predict_joint(em, [0.55 1.5]);
    near([sd.^2, diag(covariance)] ./ [2.487e-9; 5.288e-6], ones(2), 0.01);
end

function only_a_new_run_carries_the_nugget()
    em = fixed_emulator(0, 1, 1, 1, 0.25);
    [m, sd] = predict(em, [0 1e-9]);
    near([m, sd.^2, predict(em, [0 1e-9], 'noise', true).sd.^2], [0.8 0.2 0.45; 0.8 0.2 0.45]);
end
