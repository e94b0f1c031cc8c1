function analyses()
    % ANALYSES  Times the jobs of analyses.c.
    time_jobs('small', [30 2 20 20], 256, 1);
    time_jobs('large', [200 40 5000 20000], 16384, 20);
end

function time_jobs(label, counts, rows, more)
    simulator = @(x, count) sin(3 * x(:, 1)) + x(:, 2) .* x(:, 3) * (1:count) / count;
    x = emuq.sobol_points(4, counts(1), 'seed', 1);
    held = emuq.sobol_points(4, counts(4), 'seed', 2);
    [y, held_y] = deal(simulator(x, 1), simulator(held, 1));
    [several, fields] = deal(simulator(x, counts(2)), simulator(x, counts(3)));
    em = emuq.emulate(x, y);
    unit = emuq.dist_uniform(0, 1);
    p = emuq.prior('x1', unit, 'x2', unit, 'x3', unit, 'x4', unit);
    report('fit', label, @() emuq.emulate(x, y));
    report('outputs', label, @() emuq.emulate(x, several, 'kernel', 'matern52'));
    report('field', label, @() emuq.emulate_field(x, fields, 'modes', 2, 'kernel', 'matern52'));
    report('validate', label, @() emuq.validate(em, 'x', held, 'y', held_y, 'pivots', 20));
    report('sensitivity', label, @() emuq.sobol_indices(em, p, 'n', rows, 'seed', 0));
    report('uncertainty', label, @() emuq.uncertainty(em, p, 'seed', 0));
    report('next-runs', label, @() emuq.next_runs(em, p, 'n', more, 'seed', 0));
end

function report(name, label, job)
    seconds = zeros(1, 5);
    for repeat = 1:5
        start = cputime();
        [~] = job();
        seconds(repeat) = cputime() - start;
    end
    fprintf('%s-%s\toctave\t%.4g\n', name, label, min(seconds));
end
