function tests = test_history_matching()
    tests = localfunctions();
end

function [emulators, x, gaps, variances] = given_three_outputs(observed)
    emulators = {small_emulator(1), small_emulator(-2), small_emulator(0.3)};
    x = rand(500, 2);
    found = cellfun(@(em) predict(em, x), emulators);
    gaps = [found.mean] - observed;
    variances = [found.sd].^2;
end

function scores_count_all_three_variances()
    [observed, sd] = deal([1 0 0.8], [0.1 0.2 0.05]);
    [emulators, x, gaps, variances] = given_three_outputs(observed);
    expected = abs(gaps) ./ sqrt(variances + sd.^2 + 0.07^2);
    score = @(varargin) emuq.implausibility(emulators, x, observed, sd, 0.07, varargin{:});
    near(score('each', true), expected);
    near([score(), score('nth', 2), score('nth', 3)], sort(expected, 2, 'descend'));
    near(implausibility(emulators{2}, x, 'observed', 0, 'sd', 0.2, 'discrepancy', 0.07), ...
         expected(:, 2));
end

function screening_makes_the_decisions_of_the_full_scores()
    [emulators, x] = given_three_outputs(0);
    for trial = 1:10
        [nth, cutoff] = deal(randi(3), 1 + 2 * rand());
        given = {emulators, x, 'observed', [1 0 0.8] + randn(1, 3) / 9, 'sd', 0.1, 'nth', nth};
        keep = emuq.not_ruled_out(given{:}, 'cutoff', cutoff);
        same(keep, emuq.implausibility(given{:}) <= cutoff);
        assert(islogical(keep) && any(keep) && ~all(keep));
    end
    same(emuq.not_ruled_out(emulators{1}, [NaN 0; 0.5 0.5], 1.4, 1), [false; true]);
end

function observations_are_matched_to_outputs_by_name()
    [emulators, x] = given_three_outputs(0);
    named = cell2struct(emulators, {'flow', 'head', 'heat'}, 2);
    same(emuq.implausibility(named, x, struct('heat', 3, 'flow', 1, 'head', 2), ...
                             struct('head', 0.2, 'heat', 0.3, 'flow', 0.1)), ...
         emuq.implausibility(emulators, x, 1:3, [0.1 0.2 0.3]));
end

function the_multivariate_score_is_the_mahalanobis_distance()
    [emulators, x, gaps, variances] = given_three_outputs([1 0 0.8]);
    errors = [4 1 -1; 1 3 0.5; -1 0.5 2] / 100;
    expected = arrayfun(@(k) gaps(k, :) / (errors + diag(variances(k, :))) * gaps(k, :)', (1:500)');
    near(emuq.multivariate_implausibility(emulators, x, [1 0 0.8], errors), expected);
end

function both_scores_count_an_estimated_nugget()
    x = rand(40, 1);
    em = emuq.emulate(x, x + 0.2 * randn(40, 1));
    [m, sd] = predict(em, x, 'noise', true);
    expected = (m - 2).^2 ./ (sd.^2 + 0.01);
    assert(em.nugget > 0.01);
    near([implausibility(em, x, 2, 0.1).^2, emuq.multivariate_implausibility(em, x, 2, 0.01)], ...
         [expected, expected]);
end
