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
    y = [0.5 -0.25 NaN 1.5];
    fit = emuq.particle_filter(y, init, step, log_obs, 'n', 100, 'seed', 42);

    fprintf('%.17g\n', m, sd, draws(abc), abc.simulations, fit.log_likelihood, fit.mean(end));

    p = emuq.prior('a', emuq.dist_uniform(-5, 5), 'b', emuq.dist_uniform(-5, 5));
    log_lik = @(x) -0.5 * ((x(:, 1) - 1) .* (x(:, 1) - 1) + 4 * (x(:, 2) .* x(:, 2)));
    usual = {'seed', 42, 'vectorised', true};
    tempered = emuq.smc(log_lik, p, usual{:});
    nested = emuq.nested_sampling(log_lik, p, usual{:});
    chains = emuq.nuts(log_lik, p, @(x) [1 - x(:, 1), -4 * x(:, 2)], usual{:});
    study = emuq.history_match(@(x) x(:, 1) + x(:, 2) .* x(:, 2), p, ...
                               struct('y', emuq.target(1, 0.1)), 2, 20, usual{:});
    fprintf('%.17g\n', tempered.log_evidence, nested.log_evidence, chains.draws(1, :), ...
            size(study.matches.x, 1), study.volume);

    summaries = @(x) [x(:, 1) + x(:, 2) .* x(:, 2), x(:, 1) - x(:, 2)];
    sequential = emuq.abc_smc(summaries, p, [1 0], 'tolerance', 0.5, usual{:});
    quasi = emuq.particle_filter(y, init, step, log_obs, 'n', 100, 'seed', 42, 'method', 'quasi');
    fprintf('%.17g\n', sequential.simulations, sequential.draws(1, 1), quasi.log_likelihood);
end
