% Emulates a projectile's range from 30 runs, and finds the launches that could have given 40 m.
rng(1);
simulator = @(x) x(:, 1).^2 .* sind(2 * x(:, 2)) / 9.81;
p = emuq.prior('speed', emuq.dist_uniform(10, 30), 'angle', emuq.dist_uniform(10, 45));

[x, names] = emuq.latin_hypercube(p, 30);
em = emuq.emulate(x, simulator(x), 'inputs', names);
summary(em);

[m, sd] = predict(em, [20 30]);
fprintf('\nAt 20 m/s and 30 degrees: %.2f m (sd %.2f). The simulator gives %.2f m.\n', ...
        m, sd, simulator([20 30]));

candidates = emuq.sobol_points(p, 10000);
keep = emuq.not_ruled_out(em, candidates, 'observed', 40, 'sd', 1);
fprintf('Not ruled out by 40 m (sd 1): %.1f%%. With the simulator itself: %.1f%%.\n\n', ...
        100 * mean(keep), 100 * mean(abs(simulator(candidates) - 40) <= 3));

fit = emuq.abc_rejection(simulator, p, 40, 'errors', emuq.dist_normal(0, 1), 'vectorised', true);
summary(fit);
