function tests = test_showing()
    tests = localfunctions();
end

function given_text(call, varargin)
    assert(isa(call, 'function_handle'));
    printed = evalc('call();');
    for expected = varargin
        assert(~isempty(strfind(printed, expected{1})), '%s is not in:\n%s', expected{1}, printed);
    end
end

function panels = given_picture(object, name)
    panels = plot(object);
    print(gcf(), '-dpng', '-S900,600', [name '.png']);
    listing = dir([name '.png']);
    assert(listing.bytes > 3000);
end

function guard = given_figure()
    warning('off', 'Octave:gnuplot-graphics');
    window = figure('Visible', 'off');
    guard = onCleanup(@() close(window));
end

function yes = given_curve(panel, values)
    data = get(findobj(panel, '-property', 'YData'), {'YData'});
    yes = any(cellfun(@(drawn) isequal(drawn(:), values(:)), data));
end

function objects_say_what_they_hold()
    p = emuq.prior('depth', emuq.dist_normal(1, 2));
    given_text(@() disp(p), 'depth ~ normal(mean = 1, sd = 2)');
    given_text(@() display(p.distributions.depth), 'normal(mean = 1, sd = 2)');
    given_text(@() summary(p), 'median', '4.9199');
    given_text(@() summary(small_emulator()), '16 runs in a, b', 'lengthscale', ...
               small_emulator().summary);
    given_text(@() summary(small_abc()), '30 draws of a, b', 'tolerance 0.5');
    given_text(@() summary(small_filter()), '6 of 6 times, 200 particles');
    given_text(@() summary(warned('budget', @() small_abc('tolerance', 0, 'budget', 9))), ...
               '0 draws', 'NaN');
    fit = small_abc();
    near(summary(fit).mean, mean(draws(fit))');
end

function fields_can_be_indexed_as_a_struct_can()
    em = small_emulator();
    same({em.lengthscale(end), em.inputs{2}, [em.inputs{:}]}, {1.5, 'b', 'ab'});
    same(fieldnames(em), fieldnames(to_struct(em)));
end

function every_function_has_help_and_is_listed()
    folder = fullfile(getenv('EMUQ_TOOLBOX'), '+emuq');
    files = dir(fullfile(folder, '*.m'));
    names = setdiff(strrep({files.name}, '.m', ''), 'Contents');
    assert(numel(names) > 40);
    for list = {fullfile(folder, 'Contents.m'), fullfile(folder, '..', 'README.md')}
        same(setdiff(names, regexp(fileread(list{1}), '\w+', 'match')), cell(1, 0));
    end
    for name = names
        page = help(['emuq.' name{1}]);
        assert(~isempty(strfind(page, upper(name{1}))), '%s has no help', name{1});
        example = regexp(page, 'Example:(.*?)\n\s*\n', 'tokens', 'once');
        if ~isempty(example)
            eval(example{1});
        end
    end
end

function plots_of_priors_show_the_densities()
    guard = given_figure();
    panel = given_picture(emuq.dist_gamma(2, 3), 'distribution');
    x = get(findobj(panel, 'Type', 'line'), 'XData');
    near(get(findobj(panel, 'Type', 'line'), 'YData'), 9 * x .* exp(-3 * x));
    p = emuq.prior('flow_rate', emuq.dist_uniform(), 'b', emuq.dist_beta(0.5, 0.5), ...
                   'count', emuq.dist_discrete_uniform(1, 4), 'd', emuq.dist_student_t(4));
    panels = given_picture(p, 'prior');
    same(get(get(panels(1), 'XLabel'), 'String'), 'flow_rate');
    assert(numel(panels) == 4 && given_curve(panels(3), [1 1 1 1] * exp(-log(4))));
    same(numel(findobj(gcf(), 'Type', 'axes')), 4);
end

function the_plot_of_an_emulator_shows_its_leave_one_out_errors()
    guard = given_figure();
    em = small_emulator();
    panels = given_picture(em, 'emulator');
    check = emuq.leave_one_out(em);
    assert(given_curve(panels(1), check.mean) && given_curve(panels(2), check.residual));
end

function a_validation_shows_its_verdict_and_errors()
    guard = given_figure();
    [~, x, y] = small_emulator();
    fresh = rand(30, 2);
    v = emuq.validate(emuq.emulate(x, y), fresh, sin(4 * fresh(:, 1)) + fresh(:, 2));
    given_text(@() summary(v), 'on new runs', v.sentence{1}, 'coverage');
    panels = given_picture(v, 'validation');
    assert(given_curve(panels(3), sort(v.runs.score)));
    assert(given_curve(panels(4), v.pivoted.error(1:v.report.pivots)));
end

function studies_show_their_results_for_the_chosen_output()
    guard = given_figure();
    p = emuq.prior('flow_rate', emuq.dist_uniform(), 'b', emuq.dist_normal());
    study = @(method) method(@(x) [x(:, 1) .* x(:, 2), exp(3 * x(:, 1)) + x(:, 2)], p, 64, ...
                             'outputs', {'u', 'v'}, 'vectorised', true);
    s = study(@emuq.sobol_indices);
    given_text(@() summary(s), 'for v, flow_rate is most worth learning', 'u: b', 'total_high');
    assert(given_curve(given_picture(s, 'sobol'), s.total(:, 1)));
    assert(given_curve(plot(s, 'output', 'v'), s.first(:, 2)));
    refuses('value', 'output', @() plot(s, 'output', 3));
    s = study(@emuq.morris);
    given_text(@() summary(s), 'Morris', 'mu_star');
    assert(given_curve(given_picture(s, 'morris'), s.sigma(:, 1)));
    s = study(@emuq.main_effects);
    given_text(@() summary(s), 'Main effects', 'highest');
    assert(given_curve(given_picture(s, 'effects'), s.effect(:, 2, 1)));
end

function an_uncertainty_analysis_shows_its_distribution_function()
    guard = given_figure();
    u = emuq.uncertainty(emuq.emulate([0 0.3 0.7 1], [0 1 0.5 2]), ...
                         emuq.prior('a', emuq.dist_uniform()), 'points', 64);
    given_text(@() summary(u), 'y: mean', '95%', 'emulator_sd');
    assert(given_curve(given_picture(u, 'uncertainty'), u.cdf.value));
end

function an_expansion_shows_its_modes()
    guard = given_figure();
    e = emuq.karhunen_loeve(0:0.02:1, 0.3, 'modes', 6);
    given_text(@() summary(e), '51 values: 6 modes', 'cumulative');
    assert(given_curve(given_picture(e, 'expansion'), e.basis(2, :)));
    em = emuq.emulate_field(1:8, sin((1:8)' * (1:3) / 5), 'modes', 2);
    assert(given_curve(plot(em), em.expansion.basis(1, :)));
end

function a_statement_says_what_it_holds()
    given_text(@() summary(emuq.bounded(emuq.slope_at(1), 2)), 'slope', 'lower 2');
end

function the_histograms_of_abc_have_unit_area()
    guard = given_figure();
    p = emuq.prior('rate', emuq.dist_uniform(), 'count', emuq.dist_discrete_uniform(1, 9));
    fit = emuq.abc_rejection(@(x) prod(x, 2), p, 3, 'vectorised', true);
    for panel = given_picture(fit, 'rejection')
        outline = findobj(panel, 'Type', 'patch');
        near(polyarea(get(outline, 'XData'), get(outline, 'YData')), 1);
    end
end

function the_plot_of_a_filter_shows_its_means_and_effective_size()
    guard = given_figure();
    for probs = {[], [0.05 0.95]}
        fit = small_filter('y', 3 * sin((1:40) / 5), 'probs', probs{1});
        panels = given_picture(fit, 'filter');
        assert(given_curve(panels(1), fit.mean) && given_curve(panels(2), fit.effective_size));
    end
    assert(given_curve(panels(1), [fit.quantiles(:, 1); flipud(fit.quantiles(:, 2))]));
end

function a_posterior_shows_its_verdict_traces_and_pairs()
    guard = given_figure();
    p = emuq.prior('flow_rate', emuq.dist_log_normal(), 'b', emuq.dist_flat());
    given_text(@() summary(p), 'flat(lower = -Inf', 'NaN');
    fit = warned('unsound', @() emuq.nuts(@(x) -x(:, 2).^2, p, 'n', 80, 'warmup', 20, ...
                                          'vectorised', true));
    given_text(@() summary(fit), 'NUTS (complete): 80 draws of flow_rate, b', 'ess_tail');
    given_text(@() disp(emuq.diagnose(fit)), 'rhat', 'flow_rate');
    assert(given_curve(given_picture(fit, 'trace'), fit.draws(21:40, 1)));
    assert(given_curve(plot(fit, 'pairs'), fit.draws(:, 2)));
    refuses('value', 'which', @() plot(fit, 'predictions'));
end

function each_picture_of_a_study_shows_its_data()
    guard = given_figure();
    study = small_study(@(x) x * [1 1; 1 -1] + 1i * (x(1) < 0.1));
    given_text(@() summary(study), 'of a, b to total, gap', 'wave 2', 'volume_error');
    assert(given_curve(given_picture(study, 'volume'), log10(study.waves.volume)));
    assert(given_curve(plot(study, 'matches'), study.matches.x(:, 2)));
    assert(given_curve(plot(study, 'outputs', 'outputs', 'gap'), study.matches.y(:, 2)));
    assert(given_curve(plot(study, 'cuts', 'wave', 1), [0; 1; 1; 0] * study.checks.cuts(1, :)));
    same(numel(plot(study, 'validation')), 2);
    heights = get(findobj(plot(study, 'failures', 'inputs', 1), 'Type', 'patch'), 'YData');
    same(sort(cellfun(@sum, heights)), 2 * [nnz(study.runs.failed); 40]);
    same(numel(findobj(plot(study, 'pairs', 'cells', 4), 'Type', 'image')), 2);
    fit = emuq.calibrate(study);
    assert(given_curve(plot(fit, 'predictions'), fit.predictions.median));
end
