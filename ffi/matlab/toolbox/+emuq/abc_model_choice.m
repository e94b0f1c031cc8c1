function choice = abc_model_choice(models, summaries, varargin)
    % ABC_MODEL_CHOICE  Each model's probability, from a table of all their runs.
    %   C = emuq.abc_model_choice(MODELS, SUMMARIES, OBSERVED) takes each run's model, as a number
    %   or in a cell array of names. The models need not have equally many runs. The option
    %   'weights' gives their prior probabilities, in sorted order, and they are otherwise equal.
    %   The other options are those of emuq.abc_table, without adjustment and prior.
    %
    %   C.table has a row for each model: name, runs, failed, accepted, probability, lower and upper
    %   (its 95% Monte Carlo interval), bayes_factor (over the likeliest) and if_mismatch (the
    %   probability if a failed run counts against its model). C.confusion has a row for each true
    %   model, of the shares of its runs that were given to each. C.best is the likeliest model.
    %   If the choice is in doubt, or the summaries confuse the models, C.message is a warning.
    %
    %   Example:
    %     models = repmat([1; 2], 10000, 1);
    %     c = emuq.abc_model_choice(models, 3 * models + randn(20000, 1), 5.5);
    %
    %   See also emuq.abc_table, emuq.check_fit, emuq.check_tolerance, emuq.compare_models.
    if nargin < 3
        error('emuq:value', 'models, summaries and observed must be given');
    end
    chosen = emuq.internal.abc.table_choices({'weights'}, varargin);
    [names, positions] = labelled(models);
    [chosen.models, chosen.runs] = deal(numel(names), numel(positions));
    fit = emuq.internal.abc.tabled(@(~) deal(positions, summaries), 1, {'model'}, [], chosen);
    [chances, found] = emuq_gateway('abc_table_choose', fit.bytes, numel(names), chosen.weights);
    columns = emuq.internal.merged(struct('name', {names'}), emuq.internal.by_output(chances, 1));
    choice = emuq.internal.abc.check(found, names, columns);
    [choice.confusion, found] = emuq_gateway('abc_table_confusion', fit.bytes, numel(names), ...
                                             chosen.weights);
    confused = emuq.internal.abc.check(found, names, columns);
    sound = any(strcmp(fit.verdict, {'sound', 'many_failed'}));
    choice.message = strjoin({choice.message, confused.message, fit.message}, ' ');
    choice.passed = choice.passed && confused.passed && sound;
    choice = emuq.internal.merged(choice, fit, {'tolerance', 'observed', 'summaries', 'bytes'});
    [choice.models, choice.best] = deal(names, choice.worst);
    choice = emuq.internal.doubted(choice, ~choice.passed);
end

function [names, positions] = labelled(models)
    if iscellstr(models) || isstring(models)
        [names, ~, positions] = unique(cellstr(models(:)));
    else
        models = emuq.internal.vector('models', models);
        if ~all(isfinite(models))
            error('emuq:value', 'models must all be finite');
        end
        [labels, ~, positions] = unique(models);
        names = arrayfun(@(label) sprintf('model%g', label), labels, 'UniformOutput', false);
    end
    [names, positions] = deal(names(:)', positions(:));
    if numel(names) < 2
        error('emuq:shape', 'models must hold at least two different ones');
    end
end
