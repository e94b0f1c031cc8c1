function tests = test_samplers()
    tests = localfunctions();
end

function p = given_box(dim, lower, upper)
    p = emuq.prior(cell2struct(repmat({emuq.dist_uniform(lower, upper)}, 1, dim), ...
                               emuq.internal.stand_ins('x', dim), 2));
end

function value = given_two_modes(x)
    terms = [log(0.8) - sum((x + 5).^2, 2) / 2, log(0.8) - 2 * sum((x - 5).^2, 2)] - log(2 * pi);
    value = max(terms, [], 2) + log(1 + exp(-abs(diff(terms, 1, 2))));
end

function [value, slopes] = given_bowl(x)
    slopes = ([1 0] - x) .* [1 4];
    value = sum(slopes .* (x - [1 0]), 2) / 2;
end

function fit = given_short(sampler, f, varargin)
    fit = warned('unsound', @() sampler(f, given_box(2, -5, 5), 'seed', 1, varargin{:}));
end

function evidences_and_both_modes_agree_with_the_reference()
    known = reference('evidence', 'problem', 'two_modes', 'd', '2');
    for sampler = {@emuq.smc, @emuq.nested_sampling}
        fit = sampler{1}(@given_two_modes, given_box(2, -10, 10), 'vectorised', true);
        within_error(fit.log_evidence, known.log_evidence, fit.log_evidence_error);
        within_error(mean(fit.draws(:, 1) < 0), known.mass_x1_negative, 0.4 / sqrt(fit.effective));
        assert(fit.log_evidence_error < 0.15 && fit.converged);
    end
end

function plateaus_have_their_evidence_and_no_likelihood_is_an_error()
    for sampler = {@emuq.smc, @emuq.nested_sampling}
        run = @(f) sampler{1}(f, given_box(2, 0, 1), 'vectorised', true);
        fit = run(@(x) log(1 + 9 * (x(:, 1) < 0.2)));
        within_error(fit.log_evidence, 1.029619, fit.log_evidence_error);
        near(run(@(x) 0 * x(:, 1)).log_evidence, 0, 1e-6);
    end
    refuses('numerical', 'likelihood', @() run(@(x) log(0 * x(:, 1))));
end

function chains_find_the_moments_of_a_normal()
    p = emuq.prior('a', emuq.dist_flat(), 'b', emuq.dist_normal(0, 0.5));
    fits = {emuq.nuts(@given_bowl, p, 'gradient', true, 'vectorised', true, 'warmup', 200), ...
            emuq.markov_chains(@given_bowl, p, 'vectorised', true, 'warmup', 200, 'chains', 8)};
    for fit = fits
        found = getfield(emuq.diagnose(fit{1}), 'table');
        within_error(found.mean, [1; 0], found.mcse_mean);
        within_error(found.sd, [1; sqrt(1 / 8)], found.mcse_sd);
        near(fit{1}.trace.log_likelihood, given_bowl(draws(fit{1})));
    end
end

function every_way_to_give_a_gradient_makes_the_same_chains()
    run = @(varargin) given_short(@emuq.nuts, @given_bowl, 'n', 20, 'warmup', 10, varargin{:});
    fit = run('gradient', true);
    same(run('gradient', true, 'vectorised', true), fit);
    same(run('gradient', @(x) (([1 0] - x) .* [1 4])'), fit);
    assert(run().evaluations > 2 * fit.evaluations);
    thinned = run('gradient', true, 'thin', 2, 'temperatures', 3, 'start', [0 0]);
    same({thinned.trace.iteration(1:5)', thinned.ladder.power([1 3], 1)}, {2:2:10, [1; 0]});
end

function trajectories_end_when_their_orbit_closes()
    p = emuq.prior(cell2struct(repmat({emuq.dist_flat()}, 1, 100), ...
                               emuq.internal.stand_ins('x', 100), 2));
    fit = warned('unsound', @() emuq.nuts(@(x) -sum(x.^2) / 2, p, @(x) -x, 'metric', 'unit', ...
                                          'step', 0.4, 'n', 40, 'warmup', 0, 'chains', 1, ...
                                          'start', randn(1, 100)));
    assert(max(fit.trace.steps) < 2^4 && max(fit.trace.steps) > 3);
end

function a_small_set_has_its_volume_and_an_empty_one_says_so()
    below = @(cut) emuq.sample_below(@(x) sum(x, 2), given_box(2, 0, 1), cut, 'n', 1000, ...
                                     'vectorised', true, 'least_volume', 1e-8);
    fit = below(0.01);
    within_error(fit.volume, 5e-5, fit.volume_error);
    assert(all(sum(draws(fit), 2) <= 0.01));
    fit = warned('unsound', @() below(-1));
    same({fit.ending, fit.volume}, {'empty', 0});
end

function failures_are_counted_and_warned_of()
    fit = given_short(@emuq.smc, @(x) given_bowl(x) + 1e-9 * sqrt(x(:, 2)), ...
                      'vectorised', true);
    assert(fit.failed > 0 && all(fit.draws(:, 2) >= 0));
    within_error(fit.log_evidence, log(pi / 200), fit.log_evidence_error);
    refuses('value', 'finite', @() emuq.nuts(@(x) NaN, given_box(2, 0, 1), @(x) NaN));
end

function samplers_resume_after_an_error_and_a_save()
    p = given_box(2, -5, 5);
    calls = {@(f) emuq.nuts(f, p, 'n', 8, 'warmup', 4, 'seed', 1)
             @(f) emuq.smc(f, p, 'n', 100, 'budget', 400, 'seed', 1)
             @(f) emuq.nested_sampling(f, p, 'live', 50, 'budget', 200, 'seed', 1)};
    for call = calls'
        kept.part = stopped_by_error(call{1}, @given_bowl, 121);
        save('-v7', 'part.mat', '-struct', 'kept');
        same(warned('unsound', @() emuq.resume(load('part.mat').part, 'log_lik', @given_bowl)), ...
             warned('unsound', @() call{1}(@given_bowl)));
    end
end

function long_runs_report_their_progress_unless_told_not_to()
    setenv('EMUQ_PROGRESS_AFTER', '0');
    guard = onCleanup(@() setenv('EMUQ_PROGRESS_AFTER', ''));
    for progress = [true false]
        given = {@given_bowl, given_box(2, -5, 5), 'vectorised', true, 'progress', progress};
        printed = evalc('emuq.smc(given{:});');
        same(isempty(strfind(printed, 'evaluations, stage')), ~progress);
    end
end

function stuck_chains_are_not_called_converged()
    stuck = emuq.diagnose(2 * ones(400, 1), 4);
    assert(isnan(stuck.rhat) && isnan(stuck.ess) && ~stuck.converged);
    assert(~getfield(emuq.diagnose([zeros(100, 1); randn(300, 1)], 4), 'converged'));
    same(getfield(emuq.diagnose([NaN; randn(399, 1)], 4), 'table', 'verdict'), {'undefined'});
    x = randn(1000, 4, 2);
    found = emuq.diagnose(x, 'probs', [0.05 0.5 0.95]);
    same(found.table, getfield(emuq.diagnose(reshape(x, [], 2), 4), 'table'));
    near(found.quantiles(:, 2), median(reshape(x, [], 2))');
    assert(found.converged);
end

function models_and_priors_are_compared_by_their_evidence()
    prior = @(sd) emuq.prior('a', emuq.dist_normal(0, sd));
    fit = @(sd) emuq.smc(@(a) -(a - 1).^2 / 2, prior(sd), 'vectorised', true);
    exact = @(sd) -log(1 + sd^2) / 2 - 1 / (2 + 2 * sd^2);
    narrow = fit(2);
    compared = emuq.compare_models('narrow', narrow, 'wide', fit(10), 'weights', [1 3]);
    found = compared.table;
    within_error(found.log_bayes_factor(2), exact(10) - exact(2), found.log_bayes_error(2));
    near(found.probability(2) / found.probability(1), 3 * exp(found.log_bayes_factor(2)));
    other = emuq.prior_sensitivity(narrow, prior(3));
    within_error(other.log_evidence, exact(3), other.log_evidence_error);
    refuses('type', 'model2', @() emuq.compare_models(narrow, 3));
end

function a_wrong_gradient_is_named()
    assert(getfield(emuq.check_gradient(@given_bowl, true, [0.3 2]), 'agrees'));
    found = emuq.check_gradient(@given_bowl, @(x) [1 0] - x, struct('a', 0.3, 'b', 2));
    same({found.agrees, found.worst}, {false, 'b'});
    near(found.table.estimate, [0.7; -8], 1e-6);
end

function calibration_through_an_emulator_matches_the_conjugate_posterior()
    x = linspace(-4, 4, 12)';
    em = emuq.emulate(x, [2 * x, x + 5]);
    p = emuq.prior('a', emuq.dist_normal());
    for sampler = {'smc', 'nuts'}
        fit = emuq.calibrate(em, p, [1 NaN], 0.6, 0.8, 'sampler', sampler{1});
        within_error(mean(draws(fit)), 0.4, sqrt(0.2 / 400));
        near(predict(fit).mean, mean(draws(fit)) * [2; 1] + [0; 5], 0.01);
    end
    warned('unsound', @() emuq.calibrate(em, p, [1 9], 0.1));
    refuses('value', 'sd', @() emuq.calibrate(em, p, [1 5]));
    refuses('name', 'live', @() emuq.calibrate(em, p, [1 5], 1, 'live', 50));
end

function samplers_refuse_bad_arguments_and_results()
    p = given_box(2, 0, 1);
    refuses('type', 'log_lik', @() emuq.smc(1, p));
    refuses('type', 'prior', @() emuq.smc(@given_bowl, 1));
    refuses('shape', 'log_lik', @() emuq.smc(@(x) x, p));
    refuses('type', 'log_lik', @() emuq.nested_sampling(@(x) 'a', p));
    refuses('value', 'infinity', @() emuq.smc(@(x) single(Inf), p));
    refuses('shape', 'gradient', @() emuq.nuts(@given_bowl, p, @(x) 1));
    refuses('shape', 'start', @() emuq.nuts(@given_bowl, p, 'start', rand(3, 2)));
    refuses('value', 'method', @() emuq.markov_chains(@given_bowl, p, 'method', 'nuts'));
    refuses('name', 'live', @() emuq.smc(@given_bowl, p, 'live', 5));
    refuses('value', 'prior', @() emuq.smc(@(a) -a^2, emuq.prior('a', emuq.dist_flat())));
end
