function result = check_tolerance(fit)
    % CHECK_TOLERANCE  Whether a smaller tolerance would change the answer.
    %   C = emuq.check_tolerance(FIT) repeats emuq.abc_table, emuq.abc_rejection or
    %   emuq.abc_model_choice with the closest half, quarter and eighth of its draws. C.tolerances
    %   has a row for each of the four, as do C.means and C.sds, with a column for each parameter.
    %
    %   Like every check of ABC, C has a plot, and the fields passed, finding, message, worst,
    %   statistic, p_value and count. Unless it passed, the message is a warning.
    %
    %   Example:
    %     theta = randn(50000, 1);
    %     c = emuq.check_tolerance(emuq.abc_table(theta, theta + randn(50000, 1), 1));
    %
    %   See also emuq.check_coverage, emuq.check_fit, emuq.check_predictive.
    if isa(fit, 'emuq_object') && strcmp(fit.kind, 'rejection')
        % Its distances are one summary, whatever made them.
        chosen = emuq.internal.abc.table_choices({}, {0, 'n', size(fit.draws, 1), 'seed', ...
                                                      fit.seed, 'scaling', 'none'});
        fit = emuq.internal.abc.tabled(@(~) deal(fit.draws, fit.distances), 1, fit.names, [], ...
                                       chosen);
    else
        fit = emuq.internal.abc.table_of(fit);
    end
    constants = emuq.internal.constants();
    [tolerances, means, sds, found] = emuq_gateway('abc_table_tolerance', fit.bytes, ...
                                                   numel(fit.names), constants.ABC_LEVELS);
    columns = struct('name', {fit.names'}, 'mean', means(1, :)', 'sd', sds(1, :)', ...
                     'quarter_mean', means(3, :)', 'quarter_sd', sds(3, :)');
    result = emuq.internal.abc.check(found, fit.names, columns);
    [result.tolerances, result.means, result.sds] = deal(tolerances, means, sds);
    result = emuq.internal.doubted(result, ~result.passed);
end
