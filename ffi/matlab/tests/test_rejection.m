function tests = test_rejection()
    tests = localfunctions();
end

function fit = given_uniform(limits, simulate, observed, varargin)
    p = emuq.prior('theta', emuq.dist_uniform(limits(1), limits(2)));
    fit = emuq.abc_rejection(simulate, p, observed, 'vectorised', true, 'n', 4000, varargin{:});
end

function given_acceptance(fit, chance)
    within_error(fit.acceptance, chance, sqrt(chance * (1 - chance) / fit.simulations));
end

function given_toy_case(name, varargin)
    toy = @(theta) 2 * (theta + 2) .* theta .* (theta - 2) + ...
                   sqrt(0.1 + theta.^2) .* randn(size(theta));
    fit = given_uniform([-10 10], toy, 2, varargin{:});
    known = reference('abc_summary', 'name', name);
    given_acceptance(fit, known.acceptance);
    within_error(mean(draws(fit)), known.mean, known.sd / sqrt(4000));
    curve = reference('abc_cdf');
    share = curve.(strrep(name, '.', '_'));
    inner = share > 0.02 & share < 0.98;
    within_error(mean(draws(fit) <= curve.theta(inner)')', share(inner), ...
                 sqrt(share(inner) .* (1 - share(inner)) / 4000));
end

function the_cubic_toy_matches_its_reference_posterior()
    for tolerance = [10 7.5 5 2.5 1]
        given_toy_case(sprintf('eps%g', tolerance), 'tolerance', tolerance);
    end
    given_toy_case('gaussian1', 'errors', emuq.dist_normal(0, 1));
    given_toy_case('gaussian1', 'distance', @(x, d) (x - d).^2 / 2, 'probabilistic', true);
end

function a_tolerance_of_zero_asks_for_exact_matches()
    binomial = @(theta) sum(rand(numel(theta), 10) < theta, 2);
    fit = given_uniform([0 1], binomial, 3, 'tolerance', 0);
    given_acceptance(fit, 1 / 11);
    within_error([mean(draws(fit)), std(draws(fit))], [1 / 3, 0.130744], ...
                 0.130744 ./ sqrt([4000 8000]));
    fit = warned('budget', @() given_uniform([0 1], binomial, 3.5, 'tolerance', 0, 'budget', 5000));
    same({fit.ending, fit.simulations, size(draws(fit))}, {'budget', 5000, [0 1]});
end

function nan_and_complex_results_are_counted_as_failures()
    hides_failure = @(x, d) max(abs(x - d), 0);
    for simulate = {@sqrt, @(theta) sqrt(abs(theta)) + 0 ./ (theta > 0)}
        for distance = {'euclidean', hides_failure}
            fit = given_uniform([-1 1], simulate{1}, 0.5, 'tolerance', 0.1, ...
                                'distance', distance{1});
            given_acceptance(fit, 0.1);
            within_error(fit.failed / fit.simulations, 0.5, 0.5 / sqrt(fit.simulations));
            near([min(draws(fit)), max(draws(fit))], [0.16 0.36], 1e-3);
        end
    end
end

function y = given_failure_above_half(theta)
    y = theta;
    if theta(1) > 0.5
        y = NaN;
    end
end

function one_nan_fails_a_run_of_several_summaries()
    fit = small_abc(@given_failure_above_half);
    assert(fit.failed > 0 && all(fit.draws(:, 1) <= 0.5));
end

function draws_do_not_depend_on_how_runs_are_grouped()
    alone = small_abc();
    same(small_abc('vectorised', true), alone);
    same(draws(small_abc('vectorised', true, 'batch', 7)), draws(alone));
    same(small_abc(@(theta) theta').draws, small_abc(@(theta) theta, 'vectorised', true).draws);
end

function each_distance_is_what_it_says()
    gap = @(fit) abs(fit.outputs - [0.5 5]);
    fit = small_abc();
    near(fit.distances, sqrt(sum(gap(fit).^2, 2)));
    fit = small_abc('distance', 'max', 'scale', [0.5 2]);
    near(fit.distances, max(gap(fit) ./ [0.5 2], [], 2));
    assert(all(fit.distances <= 0.5));
    for vectorised = [false true]
        own = small_abc('distance', @(x, d) max(abs(x - d) ./ [0.5 2], [], 2), ...
                        'vectorised', vectorised);
        same(draws(own), draws(fit));
    end
end

function without_a_tolerance_the_closest_of_the_budget_are_kept()
    every = small_abc('tolerance', Inf, 'n', 600, 'budget', 600, 'vectorised', true);
    fit = small_abc('tolerance', [], 'budget', 600, 'vectorised', true);
    distances = sort(every.distances);
    same({sort(fit.distances), fit.tolerance, fit.simulations}, ...
         {distances(1:30), distances(30), 600});
end

function runs_get_their_own_uniforms_and_seeds()
    numbers = @(theta) [emuq.run_uniforms(), emuq.run_uniforms(1), emuq.run_seeds()];
    fit = given_uniform([0 1], numbers, [0 0 0], 'tolerance', Inf);
    near(corrcoef([draws(fit), fit.outputs]), eye(4), 4.5 / sqrt(4000));
    within_error(mean(fit.outputs(:, 1:2)), [0.5 0.5], sqrt(1 / 12 / 4000));
    seeds = fit.outputs(:, 3);
    assert(numel(unique(seeds)) == 4000 && all(seeds == round(seeds) & seeds >= 1 & seeds < 2^31));
end

function y = given_inner_filter(theta)
    small_filter('y', 1);
    clear('emuq_gateway');
    y = theta + 0.1 * [emuq.run_normals(0), emuq.run_normals(1)];
end

function a_simulator_may_use_emuq_itself_or_clear_it()
    same(small_abc(@given_inner_filter, 'vectorised', true), small_abc());
end
