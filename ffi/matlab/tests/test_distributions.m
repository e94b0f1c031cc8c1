function tests = test_distributions()
    tests = localfunctions();
end

function d = given_distribution(code, parameters)
    families = {'uniform', 'log_uniform', 'normal', 'truncated_normal', 'log_normal', ...
                'exponential', 'gamma', 'inverse_gamma', 'beta', 'student_t', 'discrete_uniform'};
    parameters = num2cell(parameters);
    d = feval(['emuq.dist_' families{code}], parameters{:});
end

function every_family_matches_the_reference_table()
    known = reference('distributions');
    same(unique(known.family)', 1:11);
    for k = 1:numel(known.x)
        d = given_distribution(known.family(k), str2double(strsplit(known.parameters{k})));
        near([emuq.log_density(d, known.x(k)), cdf(d, known.x(k))], ...
             [known.log_density(k), known.cdf(k)], 1e-7);
    end
end

function quantiles_draws_and_the_real_line_agree_with_the_cdf()
    parameters = {[-3 7], [0.1 50], [1 2], [1 2 0 4], [0.5 0.8], 2.5, [2.5 3], [3 2], [2 5], ...
                  [4 1 2]};
    probs = [0.1 0.3 0.5; 0.6 0.8 0.95];
    for code = 1:10
        d = given_distribution(code, parameters{code});
        x = quantile(d, probs);
        near(cdf(d, x), probs);
        within_error(mean(draws(d, 4000) <= x(:)'), probs(:)', ...
                     sqrt(probs(:) .* (1 - probs(:)) / 4000)');
        z = emuq.to_real(d, x);
        [back, log_slope] = emuq.from_real(d, z);
        near(back, x);
        near(exp(log_slope), (emuq.from_real(d, z + 1e-5) - emuq.from_real(d, z - 1e-5)) / 2e-5, ...
             1e-6);
    end
    same(unique(draws(emuq.dist_discrete_uniform(-1, 2), 200))', -1:2);
end

function parameters_go_by_position_or_by_name()
    d = emuq.dist_normal(0, 'sd', 2);
    same(d, emuq.dist_normal(0, 2));
    same(d, emuq.dist_normal('SD', int8(2)));
    same(d.parameters, struct('mean', 0, 'sd', 2));
    same(d.support, [-Inf Inf]);
end

function a_prior_works_column_by_column()
    parts = struct('a', emuq.dist_uniform(0, 2), 'b', emuq.dist_exponential(3));
    p = emuq.prior('a', parts.a, 'b', parts.b);
    same(p, emuq.prior(parts));
    near(emuq.log_density(p, [1 2; 3 1; NaN 1]), [log(1.5) - 6; -Inf; NaN]);
    near(cdf(p, struct('b', [1; NaN], 'a', [0.5; 1])), [0.25, 1 - exp(-3); 0.5, NaN]);
    [x, names] = draws(p, 4000);
    same(names, {'a', 'b'});
    within_error(mean(x), [1, 1 / 3], [sqrt(1 / 3), 1 / 3] / sqrt(4000));
    within_error(mean(prod(x - [1, 1 / 3], 2)), 0, sqrt(1 / 27 / 4000));
end

function designs_fill_every_stratum_of_the_prior()
    p = emuq.prior('a', emuq.dist_normal(5, 2), 'b', emuq.dist_log_uniform(1, 100));
    for design = {@emuq.latin_hypercube, @emuq.sobol_points}
        [x, names] = design{1}(p, 32);
        same(names, {'a', 'b'});
        same(sort(floor(32 * cdf(p, x))), [0:31; 0:31]');
    end
    whole = emuq.sobol_points(3, 20, 'seed', 5);
    same(emuq.sobol_points(3, 8, 'skip', 12, 'seed', 5), whole(13:end, :));
end

function rng_repeats_whatever_is_random()
    p = emuq.prior('a', emuq.dist_normal());
    em = small_emulator();
    calls = {@() draws(p, 3), @() emuq.latin_hypercube(p, 5), @() emuq.sobol_points(p, 5), ...
             @() draws(em, [0.5 0.5]), @() emuq.resample(1:50, 'multinomial'), ...
             @() small_abc(@(theta) theta + randn(1, 2) / 9, 'seed', []), ...
             @() small_filter('seed', [])};
    for call = calls
        rng(3);
        [first, second] = deal(call{1}(), call{1}());
        rng(3);
        same(call{1}(), first);
        if isobject(first)
            [first, second] = deal(to_struct(first), to_struct(second));
        end
        assert(~isequaln(first, second));
    end
end

function seed_zero_and_the_largest_seed_are_ordinary()
    u = [emuq.stream_uniforms(10000, 0), emuq.stream_uniforms(10000, 1), ...
         emuq.stream_uniforms(10000, intmax('uint64')), ...
         emuq.stream_uniforms(10000, intmax('uint64') - 1)];
    same(numel(unique(u)), 40000);
    near(mean(u), [0.5 0.5 0.5 0.5], 0.012);
    near(small_abc('seed', intmax('uint64')).seed, intmax('uint64'), 0);
end

function seeds_and_streams_do_not_collide()
    pairs = [0 2; 1 1; 2 0; 1 2; 2 1];
    z = zeros(10000, 5);
    for k = 1:5
        z(:, k) = emuq.stream_normals(10000, pairs(k, 1), pairs(k, 2));
    end
    same(numel(unique(z)), numel(z));
    near(corrcoef(z), eye(5), 0.04);
    within_error(var(z), ones(1, 5), sqrt(2 / 10000));
end
