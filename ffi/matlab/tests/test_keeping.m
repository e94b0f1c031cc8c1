function tests = test_keeping()
    tests = localfunctions();
end

function given_new_session(code)
    command = sprintf('%s --path "%s" --eval "%s" 2>&1', getenv('EMUQ_OCTAVE'), ...
                      getenv('EMUQ_TOOLBOX'), code);
    [status, printed] = system(command);
    assert(status == 0 && isempty(printed), '%s', printed);
end

function x = given_error_if(x, due)
    if due
        error('user:broken', 'the model broke');
    end
end

function part = given_stopped(call)
    try
        call();
        failure = struct('identifier', 'none', 'message', '');
    catch failure
    end
    same({failure.identifier, failure.message}, {'user:broken', 'the model broke'});
    part = emuq.unfinished();
    same(part.ending, 'running');
end

function every_kind_of_object_survives_save_and_load()
    p = emuq.prior('abc', emuq.dist_beta(2, 3), 'rate', emuq.dist_gamma(2));
    kept.objects = {emuq.dist_normal(), p, small_emulator(), small_abc(), ...
                    small_filter('probs', 0.5)};
    kept.em = small_emulator(2);
    kept.expected = predict(kept.em, [0.3 0.4]);
    for format = {'-text', '-binary', '-v6', '-v7'}
        save(format{1}, 'kept.mat', '-struct', 'kept');
        loaded = load('kept.mat');
        same(loaded, kept);
        assert(all(cellfun(@isobject, loaded.objects)));
        given_new_session('load kept.mat; assert(isequal(predict(em, [0.3 0.4]), expected))');
    end
end

function an_emulator_holds_exactly_the_shared_file()
    em = small_emulator();
    emuq.save_emulator(em, 'model.emuq', 'names', false);
    same(uint8(fileread('model.emuq'))', em.bytes);
    same(emuq.load_emulator('model.emuq', 'inputs', {'a', 'b'}), em);
    unnamed = emuq.load_emulator('model.emuq');
    same(unnamed.inputs, {'x1', 'x2'});
end

function a_cut_or_corrupt_file_is_refused()
    bytes = small_emulator().bytes;
    flipped = bytes;
    flipped(501) = 255 - flipped(501);
    for content = {bytes(1:end - 8), flipped, bytes(1:5), []}
        emuq.internal.write_file('bad.emuq', content{1});
        refuses('file', 'file', @() emuq.load_emulator('bad.emuq'));
    end
    refuses('file', 'absent', @() emuq.load_emulator('absent.emuq'));
    refuses('file', 'absent', @() emuq.save_emulator(small_emulator(), 'absent/model.emuq'));
end

function more_emulators_than_the_cache_holds_stay_apart()
    emulators = arrayfun(@(k) fixed_emulator(0, k, 1, 1, 0), 1:300, 'UniformOutput', false);
    for pass = 1:2
        near(cellfun(@(em) predict(em, 0).mean, emulators), 1:300);
        near(emuq.implausibility(emulators, 0, zeros(1, 300), 1, 'each', true), 1:300);
    end
end

function exports_are_source_that_holds_the_reported_size()
    em = small_emulator();
    report = emuq.export_emulator(em, 'model.h', 'name', 'pump');
    source = fileread('model.h');
    assert(~isempty(strfind(source, 'static const uint64_t pump[')) && all(source > 0));
    same(8 * numel(strfind(source, '0x')), report.size);
    assert(report.mean_error > 0 && report.relative_error < 0.01);
    small = emuq.export_emulator(em, 'model.rs', 'language', 'rust', 'mean_only', true);
    assert(~isempty(strfind(fileread('model.rs'), 'pub static')) && small.size < report.size);
    wide = emuq.export_emulator(em, 'model.h', 'precision', 64);
    assert(wide.size > report.size);
    refuses('numerical', 'tolerance', @() emuq.export_emulator(em, 'refused.h', ...
                                                               'tolerance', 1e-12));
    assert(~exist('refused.h', 'file'));
end

function y = given_counted(theta)
    global calls
    calls = calls + size(theta, 1);
    y = theta + 0.1 * [emuq.run_normals(0), emuq.run_normals(1)];
end

function abc_resumes_after_an_error_without_repeating_a_run()
    global calls
    whole = small_abc();
    for vectorised = [false true]
        calls = 0;
        fragile = @(theta) given_counted(given_error_if(theta, ...
                                                        any(theta(:, 1) == whole.draws(25, 1))));
        part = given_stopped(@() small_abc(fragile, 'vectorised', vectorised));
        same(part.simulations + part.pending, calls);
        kept = size(draws(part), 1);
        assert(kept > 0 && kept < 25);
        same(draws(part), whole.draws(1:kept, :));
        same(emuq.resume('simulate', @given_counted), whole);
        same(calls, whole.simulations);
        same(emuq.resume(part, 'simulate', @given_counted), whole);
    end
    same(emuq.resume(whole), whole);
end

function a_filter_resumes_from_any_of_its_functions_and_more_than_once()
    good = struct('init', @(n) emuq.run_normals() * [1 2], ...
                  'step', @(x, t) x + emuq.run_normals(), ...
                  'log_obs', @(y, x, t) -(y - x(:, 2)).^2 / 2);
    whole = small_filter('init', good.init, 'step', good.step, 'log_obs', good.log_obs, ...
                         'probs', 0.5);
    given_stopped(@() small_filter('init', @(n) given_error_if(n, true), 'probs', 0.5));
    part = given_stopped(@() emuq.resume('init', good.init, 'log_obs', good.log_obs, ...
                                         'step', @(x, t) given_error_if(good.step(x, t), t == 4)));
    same(part.mean, [whole.mean(1:3, :); NaN(3, 2)]);
    given_stopped(@() emuq.resume('step', good.step, ...
                                  'log_obs', @(y, x, t) given_error_if(good.log_obs(y, x, t), ...
                                                                       t == 5)));
    same(emuq.resume('log_obs', good.log_obs), whole);
end

function stopped_work_can_be_finished_in_another_session()
    kept.part = given_stopped(@() small_filter('step', @(x, t) given_error_if(x + 1, t == 4)));
    kept.expected = small_filter('step', @(x, t) x + 1).mean;
    for format = {'-text', '-v7'}
        save(format{1}, 'part.mat', '-struct', 'kept');
        given_new_session(['load part.mat; fit = emuq.resume(part, ''step'', @(x, t) x + 1, ', ...
                           '''init'', @(n) 0, ', ...
                           '''log_obs'', @(y, x, t) -(y - x).^2 / 2);', ...
                           'assert(isequal(fit.mean, expected))']);
    end
end

function stopped_work_outlasts_clear_all()
    given_new_session(['assert(isempty(emuq.unfinished()));', ...
                       'p = emuq.prior(''a'', emuq.dist_normal());', ...
                       'try, emuq.abc_rejection(@(a) error(''no''), p, 0, ''n'', 2); end;', ...
                       'clear all;', ...
                       'fit = emuq.resume(''simulate'', @(a) a); assert(fit.simulations == 200)']);
end
