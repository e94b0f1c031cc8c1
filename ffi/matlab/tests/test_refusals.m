function tests = test_refusals()
    tests = localfunctions();
end

function bad_distributions_and_priors_name_the_argument()
    d = emuq.dist_normal();
    refuses('value', 'sd', @() emuq.dist_normal(0, -1));
    refuses('value', 'mean', @() emuq.dist_normal(NaN));
    refuses('value', 'upper', @() emuq.dist_uniform(2, 1));
    refuses('shape', 'shape2', @() emuq.dist_beta(1));
    refuses('type', 'rate', @() emuq.dist_exponential({1}));
    refuses('name', 'sigma', @() emuq.dist_normal(0, 'sigma', 1));
    refuses('name', 'sd', @() emuq.dist_normal(0, 1, 2));
    refuses('value', 'sd', @() emuq.dist_normal(0, 'sd'));
    refuses('type', 'b', @() emuq.prior('a', d, 'b', 3));
    refuses('name', 'names', @() emuq.prior('a', d, 'a', d));
    refuses('shape', 'pairs', @() emuq.prior('a'));
    refuses('value', 'probs', @() quantile(d, 1.5));
    refuses('type', 'x', @() cdf(d, 'one'));
    refuses('shape', 'x', @() cdf(emuq.prior('a', d, 'b', d), ones(2, 3)));
    refuses('value', 'n', @() draws(d, 2.5));
    refuses('value', 'seed', @() draws(d, 'seed', -1));
    refuses('type', 'prior', @() emuq.latin_hypercube(d, 5));
    refuses('value', 'n', @() emuq.latin_hypercube(2, 0));
    refuses('value', 'skip', @() emuq.sobol_points(2, 4, 'skip', -1));
    refuses('memory', 'x', @() emuq.sobol_points(2, 2^50));
end

function bad_training_data_and_options_name_the_argument()
    [~, x, y] = small_emulator();
    refuses('type', 'x', @() emuq.emulate({1, 2}, 1:2));
    refuses('type', 'y', @() emuq.emulate(x, y * 1i));
    refuses('shape', 'y', @() emuq.emulate(x, y(2:end)));
    refuses('shape', 'y', @() emuq.emulate_stochastic(x, [y, y]));
    refuses('value', 'row 2 of x', @() emuq.emulate([0; Inf; 1], 1:3));
    refuses('value', 'row 3 of y', @() emuq.emulate(1:3, [0 1 -Inf]));
    refuses('shape', 'x', @() emuq.emulate(struct('a', 1:3, 'b', 1:4), 1:3));
    refuses('shape', 'x', @() emuq.emulate(x, y, 'inputs', {'a', 'b', 'c'}));
    refuses('value', 'kernel', @() emuq.emulate(x, y, 'kernel', 'cubic'));
    refuses('type', 'trend', @() emuq.emulate(x, y, 'trend', 2));
    refuses('value', 'variance', @() emuq.emulate(x, y, 'variance', -1));
    refuses('value', 'nugget', @() emuq.emulate(x, y, 'nugget', NaN));
    refuses('shape', 'lengthscale', @() emuq.emulate(x, y, 'lengthscale', 1:3));
    refuses('value', 'lengthscale', @() emuq.emulate(x, y, 'lengthscale', [1 0]));
    refuses('name', 'lengthscale', @() emuq.emulate(x, y, 'lengthscale', struct('z', 1)));
    refuses('name', 'kernal', @() emuq.emulate(x, y, 'kernal', 'se'));
end

function bad_uses_of_an_emulator_name_the_argument()
    em = small_emulator();
    refuses('type', 'em', @() emuq.predict(3, 1));
    refuses('type', 'em', @() predict(emuq.dist_normal(), 1));
    refuses('type', 'em', @() predict(1, em));
    refuses('type', 'newdata', @() predict(em, 'ab'));
    refuses('type', 'newdata', @() predict(em, [1i 0]));
    refuses('shape', 'newdata', @() predict(em, ones(2, 3)));
    refuses('value', 'newdata', @() predict(em, [0 Inf]));
    refuses('name', 'newdata has no b', @() predict(em, struct('a', 1, 'c', 1)));
    refuses('value', 'newdata', @() draws(em));
    refuses('type', 'noise', @() predict(em, [0 0], 'noise', 'yes'));
    refuses('name', 'lengthscale', @() em.length_scale);
    refuses('state', 'changed', @() subsasgn(em, substruct('.', 'nugget'), 1));
    refuses('type', 'cell', @() predict([em, em], [0 0]));
    refuses('type', 'object', @() logLik(emuq.dist_normal()));
    refuses('value', 'language', @() emuq.export_emulator(em, 'a.h', 'language', 'ada'));
    refuses('value', 'precision', @() emuq.export_emulator(em, 'a.h', 'precision', 16));
    refuses('value', 'name', @() emuq.export_emulator(em, 'a.h', 'name', '1 x'));
    refuses('type', 'file', @() emuq.save_emulator(em, 3));
end

function bad_history_matching_names_the_argument()
    em = small_emulator();
    x = [0.5 0.5];
    refuses('value', 'observed', @() implausibility(em, x, 'sd', 1));
    refuses('value', 'sd', @() implausibility(em, x, 'observed', 1));
    refuses('value', 'sd', @() implausibility(em, x, 1, -1));
    refuses('value', 'observed', @() implausibility(em, x, NaN, 1));
    refuses('shape', 'observed', @() implausibility(em, x, 1:2, 1));
    refuses('shape', 'observed', @() emuq.implausibility({em, em}, x, 1, 1));
    refuses('name', 'observed', @() emuq.implausibility(struct('f', em), x, struct('g', 1), 1));
    refuses('shape', 'nth', @() implausibility(em, x, 1, 1, 'nth', 2));
    refuses('value', 'cutoff', @() emuq.not_ruled_out(em, x, 1, 1, 'cutoff', NaN));
    refuses('type', 'cutoff', @() emuq.not_ruled_out(em, x, 1, 1, 'cutoff', '3'));
    refuses('name', 'em', @() emuq.not_ruled_out({em, emuq.emulate(1:3, [1 4 2])}, x, 1:2, 1));
    refuses('shape', 'covariance', @() emuq.multivariate_implausibility({em, em}, x, 1:2, 1));
    refuses('value', 'error_covariance', @() emuq.multivariate_implausibility({em, em}, x, 1:2, ...
                                                                              [1 0; 1 1]));
end

function bad_abc_names_the_argument()
    d = emuq.dist_normal();
    refuses('type', 'simulate', @() small_abc(3));
    refuses('type', 'prior', @() emuq.abc_rejection(@sin, d, 1));
    refuses('value', 'observed', @() small_abc('observed', [1 NaN]));
    refuses('value', 'tolerance', @() small_abc('tolerance', -1));
    refuses('shape', 'tolerance', @() small_abc('tolerance', [1 2]));
    refuses('type', 'tolerance', @() small_abc('tolerance', 1i));
    refuses('value', 'n', @() small_abc('n', 0));
    refuses('value', 'budget', @() small_abc('budget', -1));
    refuses('value', 'batch', @() small_abc('batch', 0.5));
    refuses('value', 'distance', @() small_abc('distance', 'user'));
    refuses('shape', 'scale', @() small_abc('scale', 1:3));
    refuses('type', 'errors', @() small_abc('errors', {d, 1}));
    refuses('shape', 'errors', @() small_abc('tolerance', [], 'errors', {d, d, d}));
    refuses('value', 'tolerance', @() small_abc('errors', d));
    refuses('value', 'probabilistic', @() small_abc('tolerance', [], 'probabilistic', true));
    refuses('type', 'vectorised', @() small_abc('vectorised', 2));
    refuses('shape', 'simulate', @() small_abc(@(theta) 1));
    refuses('shape', 'simulate', @() small_abc(@(theta) theta', 'vectorised', true));
    refuses('type', 'simulate', @() small_abc(@(theta) 'ab'));
    refuses('shape', 'distance', @() small_abc('distance', @minus));
    refuses('value', 'distance', @() small_abc('distance', @(x, y) -1));
    refuses('name', 'step', @() emuq.resume('step', @sin));
    refuses('state', 'simulate', @() emuq.run_normals());
end

function bad_filtering_names_the_argument()
    refuses('type', 'y', @() small_filter('y', {1}));
    refuses('shape', 'y', @() small_filter('y', []));
    refuses('type', 'step', @() small_filter('step', 'sin'));
    refuses('value', 'n', @() small_filter('n', -5));
    refuses('value', 'resample_below', @() small_filter('resample_below', 2));
    refuses('value', 'resampling', @() small_filter('resampling', 'best'));
    refuses('value', 'probs', @() small_filter('probs', [0.5 NaN]));
    refuses('shape', 'init', @() small_filter('init', @(n) 0));
    refuses('type', 'init', @() small_filter('init', @(n) cell(n, 2)));
    refuses('shape', 'step', @() small_filter('step', @(x, t) [x, x]));
    refuses('shape', 'log_obs', @() small_filter('log_obs', @(y, x, t) 0));
    refuses('value', 'weights', @() emuq.resample([1 -1]));
    refuses('value', 'uniform', @() emuq.resample(1:3, 'residual', 'uniform', 0.5));
end

function the_gateway_checks_every_array_against_the_header()
    refuses('shape', 'variance', @() emuq_gateway('implausibility', [], 1:2, 1:2, [], ...
                                                  ones(3, 2), 1:6));
    refuses('shape', 'x', @() emuq_gateway('gp_training', small_emulator().bytes, 2, -1));
    refuses('name', 'parameters', @() emuq_gateway('dist_support', [], struct('family', 1)));
    refuses('state', 'block', @() emuq_gateway('gp_describe', -1));
    near(emuq_gateway('implausibility_f32', [], [1 2], [4 9], [], [5 5; 1 -4], zeros(2)), ...
         [2 1; 0 2], 1e-6);
end
