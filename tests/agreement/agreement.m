function agreement(file)
    % AGREEMENT  Prints the numbers that every language must give, one a line.
    em = emuq.load_emulator(file);
    [m, sd] = predict(em, [0.1 0.2 0.3; 0.5 0.5 0.5; 0.9 0.1 0.7]);

    p = emuq.prior('theta', emuq.dist_uniform(-10, 10));
    abc = emuq.abc_rejection(@(theta) theta + emuq.run_normals(), p, 2, ...
                             'tolerance', 1, 'n', 5, 'seed', 42);

    init = @(n) emuq.run_normals();
    step = @(x, t) x + emuq.run_normals();
    log_obs = @(y, x, t) -0.5 * ((y - x) .* (y - x));
    fit = emuq.particle_filter([0.5 -0.25 NaN 1.5], init, step, log_obs, 'n', 100, 'seed', 42);

    fprintf('%.17g\n', m, sd, draws(abc), abc.simulations, fit.log_likelihood, fit.mean(end));
end
