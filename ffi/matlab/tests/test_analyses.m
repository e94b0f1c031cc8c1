function tests = test_analyses()
    tests = localfunctions();
end

function p = given_square()
    p = emuq.prior('b', emuq.dist_uniform(), 'a', emuq.dist_uniform());
end

function held_out_errors_match_their_definitions()
    em = small_emulator();
    x = rand(12, 2);
    y = sin(4 * x(:, 1)) + x(:, 2) + 0.03 * randn(12, 1);
    v = emuq.validate(em, x, y);
    [m, covariance] = emuq.predict_joint(em, x);
    covariance = covariance + em.nugget * eye(12);
    scores = (y - m) ./ sqrt(diag(covariance));
    near([v.report.rmse, v.report.mahalanobis, v.report.coverage], ...
         [sqrt(mean((y - m).^2)), (y - m)' / covariance * (y - m), mean(abs(scores) < 1.96)], 1e-6);
    near(v.runs.score, scores, 1e-6);
    order = v.pivoted.run;
    near(v.pivoted.error, chol(covariance(order, order))' \ (y(order) - m(order)), 1e-6);
    v = emuq.validate(em, x, y + 3 * (-1).^(1:12)');
    same(v.verdict, {'overconfident'});
    refuses('value', 'y', @() emuq.validate(em, x));
    refuses('shape', 'y', @() emuq.validate(em, x, y(2:end)));
end

function each_output_is_validated_as_it_would_be_alone()
    [~, x, y] = small_emulator();
    em = emuq.emulate(x, [y, y.^2], 'variance', 2, 'lengthscale', 0.7, 'nugget', 1e-3);
    parts = emuq.emulator_parts(em);
    x = rand(6, 2);
    y = rand(6, 2);
    y(4, 2) = NaN;
    [both, alone] = deal(emuq.validate(em, x, y), emuq.validate(parts{2}, x, y(:, 2)));
    near([both.pivoted.run(:, 2), both.pivoted.error(:, 2), both.runs.score(:, 2)], ...
         [alone.pivoted.run, alone.pivoted.error, alone.runs.score]);
    same(both.report.runs, [6 5]);
    [both, alone] = deal(emuq.validate(em), emuq.leave_one_out(parts{2}));
    near(both.runs.score(:, 2), alone.residual);
end

function uncertainty_recovers_a_triangular_and_a_uniform_distribution()
    x = emuq.latin_hypercube(2, 20);
    em = emuq.emulate(x, [sum(x, 2), 2 * x(:, 1)], 'inputs', {'a', 'b'});
    u = emuq.uncertainty(em, given_square(), [0.125 0.5], [0.5 1 1.5], 'points', 128);
    known = struct('mean', [1 1], 'variance', [1 2] / 6, 'quantiles', [0.5 0.25; 1 1], ...
                   'cdf', [0.125 0.25; 0.5 0.5; 0.875 0.75]);
    for name = fieldnames(known)'
        found = to_struct(u).(name{1});
        % Stratified points can give an answer exactly, with no error to divide by.
        within_error(found.value, known.(name{1}), ...
                     sqrt(found.sampling_sd.^2 + found.emulator_sd.^2) + eps);
        near(found.value, known.(name{1}), 0.03);
    end
    refuses('value', 'probs', @() emuq.uncertainty(em, given_square(), 1));
end

function an_extended_design_fills_the_gap()
    p = emuq.prior('a', emuq.dist_uniform(10, 20));
    [x, names] = emuq.extend_design(10.5:14.5, p, 5);
    same({floor(sort(x))', names}, {15:19, {'a'}});
    same(size(emuq.extend_design([], 3, 4)), [4 3]);
    refuses('value', 'existing', @() emuq.extend_design([1 NaN], 1, 2));
end

function the_next_run_is_the_candidate_that_leaves_least_variance()
    x = [0 0.1 0.2 0.3 1];
    em = fixed_emulator(x, sin(x), 1, 0.2, 1e-6);
    candidates = [0.05 0.4 0.65 0.95];
    variance = @(em) mean(predict(em, 0.0005:0.001:1).sd.^2);
    after = arrayfun(@(at) variance(emuq.add_runs(em, at, 0)), candidates) / variance(em);
    [least, best] = min(after);
    [found, left] = emuq.next_runs(em, emuq.prior('a', emuq.dist_uniform()), ...
                                   'candidates', candidates);
    near([found, left], [candidates(best), least], 0.01);
    same(size(emuq.next_runs(small_emulator(), given_square(), 3)), [3 2]);
end

function an_expansion_has_the_eigenvalues_of_its_covariance()
    t = (0:0.1:1)';
    covariance = 2 * exp(-abs(t - t') / 0.5);
    values = sort(eig(covariance), 'descend');
    e = emuq.karhunen_loeve('covariance', covariance, 'modes', 4);
    near(e.variances, values(1:4));
    e = emuq.karhunen_loeve(t, 0.5, 'kernel', 'exponential', 'variance', 2, 'mean', 3, 'modes', 11);
    near(e.basis' * e.basis, covariance);
    z = randn(2, 11);
    near(emuq.to_fields(e, z), 3 + z * e.basis);
    near(emuq.to_coefficients(e, 3 + z * e.basis), z);
    within_error(var(draws(e, 2000)), repmat(2, 1, 11), 2 * sqrt(2 / 2000));
    refuses('value', 'share', @() emuq.karhunen_loeve(t, 1, 'share', 0.9, 'modes', 2));
    refuses('value', 'covariance', @() emuq.karhunen_loeve('covariance', [2 1; 0 2]));
    refuses('value', 'lengthscale', @() emuq.karhunen_loeve(t));
end

function principal_components_have_the_sample_eigenvalues()
    fields = randn(20, 5);
    e = emuq.principal_components(fields, 'modes', 3);
    values = sort(eig(cov(fields)), 'descend');
    near([e.mean'; e.variances], [mean(fields)'; values(1:3)]);
end
