function tests = test_abc()
    tests = localfunctions();
end

function p = given_normal(varargin)
    p = emuq.prior('a', emuq.dist_normal(0, 1), varargin{:});
end

function y = given_noisy(theta)
    y = theta(:, 1) + emuq.run_normals();
end

function given_half(theta, effective)
    % One observation of 1 with unit noise, under a standard normal prior.
    within_error([mean(theta), var(theta)], [0.5 0.5], sqrt([0.5 0.5] / effective));
end

function smc_and_chains_find_the_three_modes()
    fit = cubic(@emuq.abc_smc, 'tolerance', 1, 'n', 4000);
    has_cubic_cdf(draws(fit), 'eps1', 3000);
    known = reference('abc_summary', 'name', 'eps1');
    within_error(fit.log_evidence, log(known.acceptance), fit.log_evidence_error);
    same({fit.tolerance, fit.history.simulations(end), size(fit.draws)}, ...
         {1, fit.simulations, [4000 1]});
    near(sum(fit.population.weights), 1);
    fit = cubic(@emuq.abc_mcmc, 'tolerance', 2.5);
    has_cubic_cdf(draws(fit), 'eps2_5', fit.ess);
end

function smc_reaches_exact_matches_against_the_edge_of_the_prior()
    p = emuq.prior('theta', emuq.dist_uniform(0, 1));
    fit = emuq.abc_smc(@given_binomial, p, 0, 'tolerance', 0, 'n', 500);
    within_error(mean(fit.draws), 0.0454545, 0.0434333 / sqrt(400));
    assert(fit.tolerance == 0 && min(fit.draws) > 0);
end

function count = given_binomial(theta)
    assert(theta >= 0 && theta <= 1);
    count = sum(rand(1, 20) < theta);
end

function complex_results_are_failures_and_spare_an_adaptive_tolerance()
    p = emuq.prior('theta', emuq.dist_uniform(-1, 1));
    for distance = {'max', @(simulated, observed) abs(simulated - observed)}
        fit = emuq.abc_smc(@sqrt, p, 0.5, 'tolerance', 0.1, 'distance', distance{1}, ...
                           'vectorised', true);
        within_error(mean(fit.draws), 0.26, 0.2 / sqrt(12 * 800));
        assert(fit.failed > 400 && all(abs(fit.draws - 0.26) <= 0.1 + 1e-12));
    end
    fit = emuq.abc_smc(@sqrt, p, 0.5, 'n', 200, 'vectorised', true);
    assert(fit.tolerance < 0.01 && all(abs(fit.draws - 0.25) < 0.011));
end

function a_short_budget_keeps_the_last_population_and_update_goes_on()
    short = warned('budget', @() emuq.abc_smc(@given_noisy, given_normal(), 1, 0.02, ...
                                              'budget', 8000, 'vectorised', true));
    assert(short.tolerance > 0.02 && short.simulations <= 8000 && size(short.draws, 1) == 1000);
    fit = update(short, @given_noisy, 'budget', 1e6);
    same({fit.ending, fit.tolerance}, {'complete', 0.02});
    given_half(fit.draws, 800);
    refuses('type', 'simulate', @() update(short, 'budget', 1e6));
end

function y = given_hasty(theta)
    y = [theta, given_noisy(theta)];
    [threshold, scale] = emuq.abc_threshold();
    if abs(theta - 1) / scale(1) > threshold
        y = emuq.give_up();
    end
end

function giving_up_changes_no_draw_and_is_no_failure()
    run = @(f, varargin) emuq.abc_smc(f, given_normal(), [1 1], 0.7, 100, 'scale', [0.5 2], ...
                                      'batch', 128, 'seed', 3, varargin{:});
    [hasty, full] = deal(run(@given_hasty), run(@(t) [t, given_noisy(t)], 'vectorised', true));
    same({hasty.draws, hasty.failed, hasty.scale}, {full.draws, 0, [0.5 2]});
    assert(hasty.gave_up > 0);
    refuses('state', 'simulate', @emuq.abc_threshold);
end

function every_method_resumes_from_a_file_to_the_same_draws()
    usual = {given_normal(), 1, 'vectorised', true, 'seed', 5};
    runs = {@(f) emuq.abc_smc(f, usual{:}, 'tolerance', 0.3)
            @(f) emuq.abc_mcmc(f, usual{:}, 'tolerance', 1, 'n', 100)
            @(f) emuq.synthetic_likelihood(f, usual{:}, 'n', 100, 'warmup', 50)
            @(f) emuq.gp_abc(f, usual{:}, 'waves', 2, 'points', 20, 'accuracy', 0, 'n', 200)};
    state = warning('off', 'all');
    restore = onCleanup(@() warning(state));
    for run = runs'
        part = stopped_by_error(run{1}, @given_noisy, 1);
        assert(~isempty(evalc('summary(part)')));
        save('part.mat', 'part', '-v7');
        kept = load('part.mat');
        same(draws(emuq.resume(kept.part, 'simulate', @given_noisy)), draws(run{1}(@given_noisy)));
    end
end

function gibbs_feeds_latents_to_an_exact_draw()
    % b is an exact copy of the latent value, which is twice the a that was accepted.
    measure = @(x) [abs(given_noisy(x) - 1), 2 * x(:, 1)];
    blocks = {emuq.abc_block('b', 'draw', @(x) x(:, 3)), ...
              emuq.abc_block('a', measure, 'tolerance', 0.2, 'update', 'prior')};
    fit = emuq.abc_gibbs(blocks([2 1]), given_normal('b', emuq.dist_normal(0, 10)), ...
                         'latents', 1, 'n', 1200, 'vectorised', true);
    given_half(fit.draws(:, 1), 1000);
    near([fit.draws(:, 2), fit.latents], fit.draws(:, 1) * [2 2]);
end

function each_block_compares_its_own_summaries()
    second = @(x) x(:, 2) + sqrt(2) * [emuq.run_normals(0), emuq.run_normals(1)];
    blocks = {emuq.abc_block('a', @given_noisy, 1, 0.3, 'update', 'prior'), ...
              emuq.abc_block(2, second, [-1 -1], 0.3, 'scale', 2, 'update', 'prior')};
    fit = emuq.abc_gibbs(blocks, given_normal('b', emuq.dist_normal(0, 1)), 'n', 800, ...
                         'warmup', 5, 'vectorised', true);
    given_half(fit.draws(:, 1), 700);
    given_half(-fit.draws(:, 2), 700);
    same(fit.blocks.tolerance, [0.3; 0.3]);
end

function simulated_likelihoods_match_a_normal_posterior()
    fit = emuq.synthetic_likelihood(@given_noisy, given_normal(), 1, 'vectorised', true);
    given_half(fit.draws, fit.ess);
    fit = emuq.gp_abc(@given_noisy, given_normal(), 1, 'vectorised', true, 'replicates', 1000);
    given_half(fit.draws, 1000);
    near(predict(fit, [0; NaN; 1]), [-0.5; NaN; 0] - log(2 * pi) / 2, 0.1);
end

function a_fitted_prior_carries_a_posterior_into_the_next_analysis()
    first = emuq.fit_prior([3 + randn(4000, 1), exp(randn(4000, 1))], 'names', {'z', 'r'}, ...
                           'lower', [-Inf 0]);
    near(emuq.log_density(first, [3 1; NaN 1; 3 -1]), [-log(2 * pi); NaN; -Inf], 0.05);
    p = emuq.prior('c', emuq.dist_uniform(7, 8), 'a', first.distributions.z);
    simulate = @(x) x(:, 2) - 3 + emuq.run_normals();
    for method = {@emuq.abc_rejection, @emuq.abc_smc}
        fit = method{1}(simulate, p, 1, 'tolerance', 0.1, 'vectorised', true);
        given_half(fit.draws(:, 2) - 3, 700);
    end
    fit = emuq.smc(@(x) -(x(:, 2) - 4).^2 / 2, p, 'vectorised', true);
    given_half(fit.draws(:, 2) - 3, 500);
    again = emuq.prior(emuq.fit_prior(fit, 'parameters', 'c'), 'd', emuq.dist_normal(0, 1));
    x = draws(again, 500);
    assert(isequal(again.names, {'c', 'd'}) && all(abs(x(:, 1) - 7.5) < 0.5));
    x = emuq.latin_hypercube(p, 200);
    near([mean(x), std(x(:, 2))], [7.5 3 1], 0.05);
    refuses('value', 'second', @() emuq.prior(first, again));
    refuses('type', 'd', @() emuq.quantile(first, [0.5 0.5]));
    warned('unsound', @() emuq.fit_prior(randn(30, 1)));
end

function wrong_arguments_are_named()
    [f, p] = deal(@given_noisy, given_normal());
    for method = {@emuq.abc_smc, @emuq.abc_mcmc, @emuq.synthetic_likelihood, @emuq.gp_abc}
        refuses('value', 'observed', @() method{1}(f, p));
        refuses('type', 'simulate', @() method{1}('f', p, 1));
        refuses('type', 'prior', @() method{1}(f, 3, 1));
        refuses('name', 'tol', @() method{1}(f, p, 1, 'tol', 1));
        refuses('value', 'n', @() method{1}(f, p, 1, 'n', 0.5));
        refuses('value', 'distance', @() method{1}(f, p, 1, 'distance', 'far'));
        refuses('shape', 'simulate', @() method{1}(f, p, [1 2]));
    end
    refuses('value', 'tolerance', @() emuq.abc_mcmc(f, p, 1, -1));
    refuses('value', 'update', @() emuq.abc_block('a', f, 'update', 'exact'));
    block = emuq.abc_block('a', f, [1 2]);
    refuses('type', 'blocks', @() emuq.abc_gibbs({f}, p));
    refuses('name', 'blocks', @() emuq.abc_gibbs({block, block}, p));
    refuses('name', 'b', @() emuq.abc_gibbs(block, given_normal('b', emuq.dist_normal(0, 1))));
    refuses('shape', 'simulate', @() emuq.abc_gibbs(block, p));
end
