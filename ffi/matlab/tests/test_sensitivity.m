function tests = test_sensitivity()
    tests = localfunctions();
end

function y = given_ishigami(x)
    y = sin(x(:, 1)) + 7 * sin(x(:, 2)).^2 + 0.1 * x(:, 3).^4 .* sin(x(:, 1));
end

function p = given_prior(lowest, highest)
    d = emuq.dist_uniform(lowest, highest);
    p = emuq.prior('a', d, 'b', d, 'c', d);
end

function indices_of_ishigami_match_the_reference_table()
    known = reference('sobol', 'simulator', 'ishigami');
    s = emuq.sobol_indices(@given_ishigami, given_prior(-pi, pi), 'vectorised', true);
    within_error(s.first, known.first_order, s.intervals.first.sampling_sd);
    within_error(s.total, known.total, s.intervals.total.sampling_sd);
    near([s.first, s.total], [known.first_order, known.total], 0.02);
    same({s.factors, s.best, s.simulations}, {{'a', 'b', 'c'}, {'b'}, 5 * 4096});
end

function a_group_has_the_variance_of_its_inputs_together()
    known = reference('sobol', 'simulator', 'ishigami');
    s = emuq.sobol_indices(@given_ishigami, given_prior(-pi, pi), 'vectorised', true, ...
                           'groups', struct('outer', {{'c', 'a'}}, 'inner', 'b'));
    same(s.factors, {'outer', 'inner'});
    within_error(s.first, known.total(1:2), s.intervals.first.sampling_sd);
end

function one_run_at_a_time_gives_the_same_study()
    f = @(x) [given_ishigami(x), x(:, 1)];
    study = @(varargin) emuq.sobol_indices(f, given_prior(0, 1), 16, 'outputs', 2, 'seed', 1, ...
                                           varargin{:});
    same(study(), study('vectorised', true));
end

function an_emulator_is_matched_to_its_prior_by_name()
    x = emuq.latin_hypercube(2, 20);
    em = emuq.emulate(x, [x * [1; 2], x * [3; 1]], 'inputs', {'c', 'a'});
    s = emuq.sobol_indices(em, given_prior(0, 1), 1024, 'realisations', 0);
    same(s.factors, {'c', 'a'});
    within_error(s.first, [0.2 0.9; 0.8 0.1], s.intervals.first.sampling_sd);
    same(s.best, {'a', 'c'});
end

function a_linear_function_has_its_slopes_as_effects()
    slopes = [1 0; -2 5; 0 3];
    given = {@(x) x * slopes, given_prior(0, 2), 'outputs', 2, 'vectorised', true};
    s = emuq.morris(given{:});
    near([s.mu, s.mu_star, s.sigma], [2 * slopes, 2 * abs(slopes), zeros(3, 2)], 1e-6);
    s = emuq.main_effects(given{:}, 'points', 5);
    near(diff(s.effect) ./ diff(s.grid), repmat(reshape(slopes, 1, 3, 2), 4, 1));
end

function a_failed_run_stops_a_study_that_can_be_resumed()
    p = given_prior(0, 1);
    for n = [8 2048]
        given = {p, n, 'seed', 3, 'vectorised', n > 8};
        fails = @(x) given_ishigami(x) ./ (n == 8 & x(:, 1) < 0.8 | size(x, 1) > 3000);
        refuses('value', 'f', @() emuq.sobol_indices(fails, given{:}));
        stopped = emuq.unfinished();
        same({stopped.ending, isfield(to_struct(stopped), 'first')}, {'running', n > 8});
        same(emuq.resume('f', @given_ishigami), emuq.sobol_indices(@given_ishigami, given{:}));
    end
end

function bad_studies_name_the_argument()
    p = given_prior(0, 1);
    refuses('type', 'f', @() emuq.sobol_indices(3, p));
    refuses('type', 'f', @() emuq.sobol_indices(@(x) {1}, p));
    refuses('value', 'f', @() emuq.sobol_indices(@(x) sqrt(-x(1)), p));
    refuses('shape', 'outputs', @() emuq.sobol_indices(@(x) x, p));
    refuses('name', 'groups', @() emuq.sobol_indices(@sum, p, 'groups', struct('g', 'z')));
    refuses('type', 'groups', @() emuq.sobol_indices(@sum, p, 'groups', struct('g', {'a', 'b'})));
    refuses('value', 'level', @() emuq.morris(@sum, p, 'level', 2));
    refuses('name', 'prior', ...
            @() emuq.morris(small_emulator(), emuq.prior('a', emuq.dist_uniform())));
end
