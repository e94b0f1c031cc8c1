function tests = test_state_space()
    tests = localfunctions();
end

function model = given_nile(years)
    model = nile_model(years);
    model(2:5) = {@(n, v) 1000 + 200 * randn(n, 1), ...
                  @(x, t, v) x + sqrt(v(:, 2)) .* randn(size(x)), ...
                  @(y, x, t, v) -((y - x).^2 ./ v(:, 1) + log(2 * pi * v(:, 1))) / 2, ...
                  emuq.prior('r', emuq.dist_inverse_gamma(3, 30000), ...
                             'q', emuq.dist_inverse_gamma(3, 3000))};
end

function known = given_posterior(fit, years, effective)
    known = reference('nile_posterior', 'series', 'full', 'count', sprintf('%d', years));
    within_error(mean(log(draws(fit))), [known.log_obs_var_mean, known.log_level_var_mean], ...
                 [known.log_obs_var_sd, known.log_level_var_sd] / sqrt(effective));
end

function model = given_drift()
    model = {[0 NaN 2], @(n, theta) zeros(n, 1), ...
             @(x, t, theta) x + theta + emuq.run_normals(), ...
             @(y, x, t, theta) -((y - x).^2 / 2 + log(4 * pi)) / 2, ...
             emuq.prior('drift', emuq.dist_normal(0, 1))};
end

function given_drift_posterior(fit, effective)
    % The last observation is N(2 drift, 4).
    within_error([mean(fit.draws), var(fit.draws)], [0.5 0.5], sqrt(0.5 / effective));
end

function smc2_gives_the_nile_evidence_from_too_few_particles()
    model = given_nile(50);
    fit = emuq.smc2(model{:}, 'n', 300, 'particles', 8, 'vectorised', true);
    known = given_posterior(fit, 50, fit.effective);
    within_error(fit.log_evidence, known.log_evidence, fit.log_evidence_error);
    assert(fit.particles > 8 && fit.log_evidence_error < 0.1);
    c = emuq.compare_models(struct('log_evidence', known.constant_log_evidence, ...
                                   'log_evidence_error', 0), fit);
    within_error(c.table.log_bayes_factor(2), known.log_bayes_factor, fit.log_evidence_error);
end

function smc2_gives_each_call_one_row_of_parameters()
    model = given_nile(10);
    model{3} = @(x, t, theta) x + sqrt(theta(2)) * randn(size(x));
    fit = emuq.smc2(model{:}, 'n', 300);
    known = given_posterior(fit, 10, fit.effective);
    within_error(fit.log_evidence, known.log_evidence, fit.log_evidence_error);
end

function keyed_noise_gives_the_same_draws_however_filters_are_grouped()
    model = given_drift();
    usual = [model, {'n', 200, 'seed', 1, 'particles', 16}];
    fit = emuq.smc2(usual{:});
    same(emuq.smc2(usual{:}, 'vectorised', true), fit);
    within_error(fit.log_evidence, -log(4 * pi) / 2 - log(16 * pi) / 2 - 0.25, ...
                 fit.log_evidence_error);
    given_drift_posterior(emuq.smc2(usual{:}, 'method', 'quasi'), 150);
    guided = emuq.smc2(model{1}, @(n, theta) deal(zeros(n, 1), 2), ...
                       @(x, t, theta) deal(model{3}(x, t, theta), 0), usual{4:end}, ...
                       'guided', true, 'vectorised', true);
    within_error(guided.log_evidence, fit.log_evidence + 2, 2 * fit.log_evidence_error);
    part = stopped_by_error(@(f) emuq.smc2(model{1:2}, @(x, t, theta) f({x, t, theta}), ...
                                           usual{4:end}), @(given) model{3}(given{:}), 500);
    assert(isnan(part.log_evidence) && ~isempty(evalc('summary(part)')));
    save('part.mat', 'part', '-v7');
    kept = load('part.mat');
    same(emuq.resume(kept.part, model{2:4}), fit);
end

function dead_and_failed_filters_are_rejected_and_the_run_goes_on()
    p = emuq.prior('a', emuq.dist_uniform(-1, 3));
    model = {[0 0], @(n, a) [zeros(n, 1), sqrt(a) + zeros(n, 1)], @(x, t, a) x, ...
             @(y, x, t, a) log(x(:, 2) < 1), p, 'particles', 4, 'vectorised', true};
    fit = warned('unsound', @() emuq.smc2(model{:}));
    within_error(fit.log_evidence, log(0.25), fit.log_evidence_error);
    assert(fit.failed > 0 && all(fit.draws >= 0 & fit.draws < 1));
    model{4} = @(y, x, t, a) -Inf(size(a));
    fit = warned('unsound', @() emuq.smc2(model{:}, 'n', 100, 'most_particles', 4));
    same({fit.log_evidence, size(fit.draws, 1)}, {-Inf, 0});
end

function pmmh_and_particle_gibbs_find_an_exact_posterior()
    model = given_drift();
    many = {'chains', 8, 'n', 2400, 'warmup', 100, 'vectorised', true};
    fit = emuq.pmmh(model{:}, many{:}, 'particles', 16);
    given_drift_posterior(fit, fit.ess);
    same({fit.chains, size(fit.draws)}, {8, [2400 1]});
    log_step = @(next, x, t, theta) -(next - x - theta).^2 / 2;
    fit = emuq.particle_gibbs(model{1:4}, log_step, model{5}, many{:}, 'n', 4000);
    given_drift_posterior(fit, fit.ess);
    draw = @(theta, states) states(3) / 3 + randn() / sqrt(3);
    fit = emuq.particle_gibbs(model{1:4}, log_step, model{5}, many{:}, 'conditional', draw);
    given_drift_posterior(fit, fit.ess);
end

function the_first_state_may_depend_on_the_parameters()
    fit = emuq.particle_gibbs(2, @(n, m) m + randn(n, 1), @(x, t, m) x, ...
                              @(y, x, t, m) -(y - x).^2 / 2, @(a, b, t, m) 0 * a, ...
                              emuq.prior('m', emuq.dist_normal(0, 1)), ...
                              'log_init', @(x, m) -(x - m).^2 / 2);
    within_error([mean(fit.draws), fit.mean], [2 4] / 3, sqrt(2 / 3 / fit.ess));
end

function particle_gibbs_is_exact_with_two_particles()
    model = {[1 -1 2], @(n) randn(n, 1), @(x, t) x + randn(size(x)), @(y, x, t) -(y - x).^2 / 2};
    log_step = @(next, x, t) -(next - x).^2 / 2;
    for how = {{log_step}, {[], 'ancestor_sampling', false}}
        fit = [];
        evalc('fit = emuq.particle_gibbs(model{:}, how{1}{:}, ''particles'', 2, ''chains'', 32);');
        within_error(fit.mean, [5; 2; 14] / 13, fit.error);
        within_error(fit.sd.^2, [5; 6; 8] / 13, 1.2 * fit.error);
    end
    same(size(fit.paths), [1600 3]);
    refuses('shape', 'particles', @() emuq.particle_gibbs(model{:}, log_step, 'particles', 1));
    refuses('value', 'log_step', @() emuq.particle_gibbs(model{:}));
end

function a_discrepancy_is_learned_at_either_site()
    x = zeros(120, 1);
    for t = 2:120
        x(t) = 0.5 * x(t - 1) + 2 * sin(x(t - 1)) + 2 * cos(t) + 0.3 * randn();
    end
    at = [-2; -1; 1; 2];
    known = @(x, t) 0.5 * x + 2 * cos(t);
    fit = emuq.gp_state_space(x + 0.3 * randn(120, 1), @(n) randn(n, 1), known, ...
                              @(y, x, t) -(y - x).^2 / 0.18, 'method', 'variational');
    near(getfield(predict(fit, at), 'mean'), 2 * sin(at), 0.4);
    assert(sqrt(mean((fit.mean - x).^2)) < 0.3);
    truth = @(x, t) known(x, t) + 2 * sin(x);
    fit = [];
    given = {x + abs(x) / 2 + 0.5 * randn(120, 1), @(n) 0.1 * randn(n, 1), ...
             @(x, t) truth(x, t) + 0.3 * randn(size(x)), 'observe', @(x, t) x, ...
             'log_step', @(next, x, t) -(next - truth(x, t)).^2 / 0.18, 'sweeps', 40};
    evalc('fit = emuq.gp_state_space(given{:});');
    found = predict(fit, [-3; 3]);
    near(found.mean, [1.5; 1.5], 0.3);
    refuses('value', 'log_step', @() emuq.gp_state_space(given{1:5}));
end

function wrong_arguments_are_named()
    model = given_drift();
    for method = {@emuq.smc2, @emuq.pmmh}
        refuses('value', 'prior', @() method{1}(model{1:4}));
        refuses('type', 'prior', @() method{1}(model{1:4}, 1));
        refuses('type', 'step', @() method{1}(model{1:2}, 3, model{4:5}));
        refuses('shape', 'y', @() method{1}([], model{2:5}));
        refuses('shape', 'step', @() method{1}(model{1:2}, @(x, t, a) 1, model{4:5}));
        refuses('type', 'log_obs', @() method{1}(model{1:3}, @(y, x, t, a) 'a', model{5}));
        refuses('value', 'particles', @() method{1}(model{:}, 'particles', 0));
        refuses('name', 'lag', @() method{1}(model{:}, 'lag', 1));
    end
end

function results_print_and_plot()
    state = warning('off', 'all');
    restore = onCleanup(@() warning(state));
    handle = figure('Visible', 'off');
    guard = onCleanup(@() close(handle));
    model = given_drift();
    fit = emuq.particle_gibbs(model{1:4}, @(b, a, t, m) -(b - a - m).^2 / 2, model{5}, 'n', 80, ...
                              'warmup', 10, 'vectorised', true, 'times', [5 6 9]);
    curve = findobj(plot(fit, 'states'), 'Type', 'line');
    near([get(curve, 'XData'); get(curve, 'YData')]', [[5; 6; 9], fit.mean]);
    same(numel(findobj(plot(fit), 'Type', 'line')), 4);
    refuses('value', 'which', @() plot(fit, 'discrepancy'));
    exact = emuq.kalman_filter(sin(1:30), 0, 1, 1, 1, 'ahead', 2);
    for result = {fit, exact, emuq.check_forecasts(exact)}
        assert(numel(evalc('summary(result{1})')) > 80 && isscalar(plot(result{1})));
    end
end
