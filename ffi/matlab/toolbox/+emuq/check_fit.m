function result = check_fit(fit, varargin)
    % CHECK_FIT  Whether the model and its prior could have made the data.
    %   C = emuq.check_fit(FIT) takes emuq.abc_table's result. C.statistic is the data's mean
    %   distance from the nearest runs, and C.statistics the same for data that the model did make.
    %   The other fields are those of emuq.check_tolerance.
    %
    %   After emuq.abc_model_choice, the option 'model' is a name or position (1).
    %
    %   See also emuq.check_predictive, emuq.check_tolerance.
    fit = emuq.internal.abc.table_of(fit);
    if ~isfield(fit, 'models')
        fit.models = {'model'};
    end
    chosen = emuq.internal.options(struct('model', 1), varargin);
    model = emuq.internal.position('model', chosen.model, fit.models);
    constants = emuq.internal.constants();
    [statistics, found] = emuq_gateway('abc_table_goodness', fit.bytes, model, ...
                                       constants.ABC_FIT_SETS);
    columns = struct('name', {fit.models(model)}, 'statistic', found.statistic, ...
                     'p_value', found.p_value);
    result = emuq.internal.abc.check(found, fit.summaries, columns);
    result.statistics = statistics(1:found.count);
    result = emuq.internal.doubted(result, ~result.passed);
end
