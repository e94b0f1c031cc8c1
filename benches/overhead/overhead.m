function overhead()
    % OVERHEAD  Times the jobs of overhead.c, with the time in the user's own functions left out.
    batch = 100000;
    design = emuq.sobol_points(8, 200, 'seed', 1);
    [emulators, observed] = deal(cell(1, 4), zeros(1, 4));
    for k = 1:4
        simulator = @(x) sum(sin((k + (1:8)) .* x / 4), 2);
        emulators{k} = emuq.emulate(design, simulator(design), 'variance', 1, 'nugget', 1e-6, ...
                                    'lengthscale', 2);
        observed(k) = simulator(0.5);
    end
    points = emuq.sobol_points(8, batch, 'seed', 2);
    p = emuq.prior('theta', emuq.dist_uniform(-10, 10));

    report('predict', 1, @() predict(emulators{1}, points));
    report('screen', 1, @() emuq.not_ruled_out(emulators, points, 'observed', observed, 'sd', 0.1));
    report('abc', 1, @() draws(emuq.abc_rejection(@simulate, p, 2, 'n', 1000, 'batch', batch, ...
                                                  'budget', 20 * batch, 'vectorised', true, ...
                                                  'seed', 0)));
    report('filter', 1, @() emuq.particle_filter(sin(1:50), @init, @step, @log_obs, 'n', batch, ...
                                                 'seed', 0));
    report('one-point', 1000, @() one_point(emulators{1}, points(1, :), 1000));
end

function y = simulate(theta)
    global excluded
    excluded = excluded - cputime();
    y = theta + emuq.run_normals();
    excluded = excluded + cputime();
end

function x = init(~)
    x = simulate(0);
end

function x = step(x, ~)
    global excluded
    excluded = excluded - cputime();
    x = x + emuq.run_normals();
    excluded = excluded + cputime();
end

function density = log_obs(y, x, ~)
    global excluded
    excluded = excluded - cputime();
    density = -0.5 * (y - x).^2;
    excluded = excluded + cputime();
end

function m = one_point(em, x, calls)
    for k = 1:calls
        [m, ~] = predict(em, x);
    end
end

function report(name, calls, job)
    global excluded
    best = Inf;
    for repeat = 1:7
        excluded = 0;
        start = cputime();
        [~] = job();
        best = min(best, cputime() - start - excluded);
    end
    fprintf('%s\toctave\t%.4g\n', name, best / calls);
end
