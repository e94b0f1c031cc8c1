function tests = test_forms()
    tests = localfunctions();
end

function y = given_field(x)
    y = sin(3 * x(:, 1)) * (1:4) + x(:, 2) * [2 0 -1 1];
end

function every_form_predicts_draws_and_comes_back_from_a_file()
    x = emuq.latin_hypercube(2, 40);
    y = given_field(x);
    points = [0.3 0.4; NaN 0; 0.6 0.7];
    fits = {'gp', @emuq.emulate, 1
            'sparse', @(varargin) emuq.emulate(varargin{:}, 'method', 'sparse'), 1
            'independent', @emuq.emulate, 4
            'shared', @emuq.emulate_shared, 4
            'field', @emuq.emulate_field, 4
            'regimes', @(varargin) emuq.emulate_regimes(varargin{:}, 'labels', x(:, 1) > 0.45), 1
            'stochastic', @emuq.emulate_stochastic, 1
            'informed', @emuq.emulate_informed, 1};
    for row = fits'
        [form, fit, count] = row{:};
        em = fit(x, y(:, 1:count), 'inputs', {'a', 'b'});
        same(em.form, form);
        truth = given_field(points);
        found = predict(em, points, 'probs', [0.1 0.5 0.9]);
        near(found.mean, truth(:, 1:count), 0.05);
        quantiles = reshape(found.quantiles, 3, count, 3);
        near(quantiles(:, :, 2), truth(:, 1:count), 0.05);
        near(reshape(median(draws(em, points, 9), 1), 3, count), truth(:, 1:count), 0.1);
        check = emuq.leave_one_out(em);
        near(check.observed, y(:, 1:count), 0.01);
        emuq.save_emulator(em, 'form.emuq');
        loaded = emuq.load_emulator('form.emuq');
        same({loaded.form, predict(loaded, points)}, {form, predict(em, points)});
        same(loaded.inputs, {'a', 'b'});
        observed = 9 + (1:count);
        scores = abs(observed - found.mean) ./ sqrt(4 + found.sd.^2);
        near(implausibility(em, points, observed, 2, 'each', true), scores, 1e-3);
        near(emuq.multivariate_implausibility(em, points, observed, 4 * eye(count)), ...
             sum(scores.^2, 2), 1e-3);
        worst = max(scores, [], 2);
        cutoff = mean(worst([1 3]));
        same(emuq.not_ruled_out(em, points, observed, 2, 'cutoff', cutoff), worst <= cutoff);
    end
end

function naming_any_part_of_the_model_turns_the_transforms_off()
    x = linspace(0, 1, 12)';
    skew = @(varargin) predict(emuq.emulate(x, exp(6 * x + sin(9 * x)), varargin{:}), 1.2, ...
                               'probs', [0.1 0.5 0.9]).quantiles * [1; -2; 1];
    assert(skew() > 1 && skew('kernel', 'matern52', 'transforms', true) > 1);
    near([skew('kernel', 'matern52'), skew('lengthscale', 0.3), skew('trend', 'linear'), ...
          skew('nugget', 0), skew('transforms', false)], zeros(1, 5), 1e-6);
end

function a_missing_output_spares_the_others_and_names_are_kept()
    [~, x, y] = small_emulator();
    runs = struct('flow', y, 'head', [NaN; y(2:end).^2]);
    em = warned('dropped', @() emuq.emulate(x, runs));
    points = rand(3, 2);
    apart = struct('flow', emuq.emulate(x, y), 'head', emuq.emulate(x(2:end, :), y(2:end).^2));
    near(predict(em, points).mean, ...
         [predict(apart.flow, points).mean, predict(apart.head, points).mean]);
    observed = struct('head', 1, 'flow', 2);
    near(implausibility(em, points, observed, 0.1), ...
         emuq.implausibility(apart, points, observed, 0.1));
    emuq.save_emulator(em, 'named.emuq');
    loaded = emuq.load_emulator('named.emuq');
    same(loaded.outputs, {'flow', 'head'});
    refuses('type', 'em', @() emuq.add_runs(em, [0 0], 1));
    refuses('shape', 'em', @() emuq.predict_joint(em, points));
    refuses('value', 'method', @() emuq.emulate(x, y, 'method', 'morris'));
end

function regimes_find_a_step_and_its_constant_side()
    x = linspace(0, 1, 40)';
    em = emuq.emulate_regimes(x, (x > 0.5) .* (3 + x));
    near(predict(em, [0.2 0.8], 'probs', 0.5).quantiles, [0; 3.8], 1e-3);
    same(em.regimes.constant(em.labels([1 end])), [0; NaN]);
    chances = emuq.regime_probabilities(emuq.classify(x, 7 - 9 * (x > 0.5)), [0.2 0.8]);
    near(chances, [0 1; 1 0], 0.1);
    refuses('value', 'labels', @() emuq.classify(x, x));
end

function a_stochastic_emulator_finds_how_the_noise_grows()
    x = repelem(linspace(0, 1, 15), 40)';
    em = emuq.emulate_stochastic(x, x + 0.1 * exp(2 * x) .* randn(size(x)));
    same(em.distinct, 15);
    % Each bound is that of the replicates at one point alone.
    within_error(log(emuq.noise_sd(em, [0.1 0.9])), log(0.1) + [0.2; 1.8], 1 / sqrt(2 * 39));
end

function a_known_slope_gives_the_textbook_posterior()
    % With these hyperparameters, the value and the slope at 0 are independent standard normals.
    em = emuq.emulate_informed(0, 1, emuq.known(emuq.slope_at(0), 2), 'kernel', 'se', ...
                               'trend', 'zero', 'variance', 1, 'lengthscale', 1, 'nugget', 0);
    t = [0.5; 1];
    [m, sd] = predict(em, t);
    near([m, sd.^2], [(1 + 2 * t) .* exp(-t.^2 / 2), 1 - (1 + t.^2) .* exp(-t.^2)], 1e-6);
    near(predict(em, emuq.integral_over(0, 1)).mean, ...
         sqrt(pi / 2) * erf(sqrt(0.5)) + 2 * (1 - exp(-0.5)), 1e-6);
    mixed = [2 3] .* emuq.value_at(t) - 4 * emuq.slope_at(0) / 2;
    near(emuq.predict_joint(em, mixed), [2; 3] .* m - 4, 1e-6);
    near(predict(em, emuq.sum_of(mixed)).mean, [2 3] * m - 8, 1e-6);
    refuses('type', 'em', @() predict(small_emulator(), emuq.value_at([0 0])));
    refuses('value', 'input', @() predict(em, emuq.slope_at(0, 'z')));
end

function draws_obey_a_bound()
    x = [0 0.2 0.8 1];
    slopes = emuq.slope_at(0:0.25:1);
    fit = @(known) emuq.emulate_informed(x, [0 0.1 0.2 2], known, 'kernel', 'se', ...
                                         'variance', 1, 'lengthscale', 0.2, 'nugget', 1e-6);
    lowest = @(em) min(min(draws(em, slopes, 50)));
    assert(lowest(fit({})) < -0.1 && lowest(fit({emuq.bounded(slopes, 'lower', 0)})) > -1e-3);
end

function an_own_mean_and_basis_carry_beyond_the_runs()
    x = linspace(0, 1, 8)';
    em = emuq.emulate_informed(x, exp(x) + 3 * x.^2 - x, 'mean', @exp, 'basis', @(x) [x.^2, x], ...
                               'trend', 'zero', 'variance', 1e-4, 'lengthscale', 0.3);
    near([em.coefficients, predict(em, 3).mean], [3, -1, exp(3) + 24], 1e-6);
    slope = emuq.slope_at(3, 1, 'mean', @exp, 'basis', [6 1]);
    near(predict(em, slope).mean, exp(3) + 17, 1e-6);
    refuses('value', 'mean', @() predict(em, emuq.slope_at(3)));
end
