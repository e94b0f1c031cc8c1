function tests = test_waves()
    tests = localfunctions();
end

function y = given_model(x)
    y = x * [1 1; 1 -1];
end

function given_same_results(study, expected)
    same({study.runs, study.waves, study.bytes}, {expected.runs, expected.waves, expected.bytes});
end

function waves_find_half_of_a_diagonal_strip()
    study = small_study(@given_model);
    within_error(study.volume, (1 - 0.85^2) / 2, study.volume_error);
    matches = @(y) abs(y(:, 1) - 1) <= 0.15 & y(:, 2) >= 0;
    same(study.matches.x, study.runs.x(matches(study.runs.y), :));
    assert(size(study.matches.x, 1) >= 18 && mean(matches(given_model(draws(study, 200)))) > 0.95);
    found = predict(study, [0.7 0.3; 0.3 0.2; NaN 0]);
    same(found.nroy, [true; false; false]);
    near(predict(study, [0.3 0.2], 'each', true), [10 0], 0.01);
    found = emuq.pair_grid(study, 'a', 'b', 2);
    assert(found.depth(1, 2) > 0.3 && found.depth(2, 1) < 0.02);
    left = emuq.leave_one_out(study, 1);
    near(left.observed(strcmp(left.output, 'gap')), study.runs.y(left.run(21:end), 2));
    given_same_results(small_study(@(x) struct('gap', x(1) - x(2), 'total', sum(x))), study);
    theta = draws(emuq.calibrate(study));
    within_error(std(sum(theta, 2)), 0.05, 0.05 / sqrt(400));
end

function runs_made_elsewhere_give_the_same_study()
    kept.study = small_study([]);
    while strcmp(kept.study.ending, 'running')
        save('-v7', 'study.mat', '-struct', 'kept');
        kept = load('study.mat');
        x = flipud(emuq.pending_runs(kept.study));
        refuses('shape', 'outputs', @() emuq.finish_runs(kept.study, given_model(x(2:end, :))));
        refuses('value', 'inputs', @() emuq.finish_runs(kept.study, [x / 2, given_model(x)]));
        kept.study = emuq.finish_runs(kept.study, [double(single(x)), given_model(x)]);
    end
    given_same_results(kept.study, small_study(@given_model, 'vectorised', true));
    assert(isempty(emuq.pending_runs(kept.study)));
    refuses('state', 'study', @() emuq.finish_runs(kept.study, [1 1]));
end

function a_study_resumes_without_repeating_a_run()
    part = stopped_by_error(@small_study, @given_model, 27);
    same(size(emuq.pending_runs(part)), [13 2]);
    refuses('state', 'study', @() update(part));
    given_same_results(emuq.resume('simulate', @given_model), small_study(@given_model));
end

function failed_runs_keep_their_whole_outputs_and_never_match()
    study = small_study(@(x) given_model(x) + [0, 1i * (x(1) > 0.8)]);
    same(study.runs.failed, study.runs.x(:, 1) > 0.8);
    assert(~any(study.runs.failed & study.runs.match) && ~any(isnan(study.runs.y(:, 1))));
    assert(predict(study, [0.95 0.05]).nroy);
    same(warned('failed', @() small_study(@(x) NaN)).ending, 'failed');
end

function an_impossible_target_leaves_nothing_and_is_named()
    p = emuq.prior('x', emuq.dist_uniform(-1, 1));
    study = warned('empty', @() emuq.history_match(@(x) x^2, p, ...
                                                   struct('y', emuq.target(-1, 0.1)), ...
                                                   'particles', 400));
    near(study.conflicts.implausibility, 10, 0.1);
    near(study.conflicts.discrepancy, sqrt(1 / 9 - 0.01), 0.02);
    assert(study.volume == 0 && isempty(draws(study)) && isempty(emuq.pending_runs(study)));
end

function old_runs_serve_new_targets_and_further_waves()
    study = small_study(@given_model, 'waves', 1);
    moved = update(study, @given_model, 'targets', struct('total', emuq.target(0.5, 0.05)), ...
                   'waves', 1);
    same({moved.runs.x(1:20, :), moved.waves.wave}, {study.runs.x, [1; 2]});
    within_error(moved.volume, (0.65^2 - 0.35^2) / 4, moved.volume_error);
    imported = small_study([], 'runs', study.runs, 'waves', 0);
    same({imported.runs.y, imported.waves.wave}, {study.runs.y, 0});
    same(update(study, 'runs', [0.5 0.5 1 0]).waves.runs, 21);
    refuses('name', 'targets', @() update(study, 'targets', struct('other', emuq.target())));
end

function studies_refuse_bad_arguments_and_results()
    refuses('type', 'simulate', @() small_study(3));
    refuses('shape', 'simulate', @() small_study(@(x) [x, x]));
    refuses('name', 'gap', @() small_study(@(x) struct('total', 1)));
    refuses('value', 'design', @() small_study([], 'design', 'best'));
    refuses('value', 'runs', @() small_study([], 'runs', [NaN 0 1 1]));
    refuses('value', 'sd', @() emuq.target(1, -1));
    refuses('value', 'lower', @() emuq.target(1, 'lower', 0));
    refuses('state', 'wave', @() emuq.leave_one_out(small_study([])));
end
