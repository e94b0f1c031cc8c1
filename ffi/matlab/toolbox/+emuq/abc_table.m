function fit = abc_table(parameters, summaries, varargin)
    % ABC_TABLE  Approximate Bayesian computation from runs that are already made.
    %   FIT = emuq.abc_table(PARAMETERS, SUMMARIES, OBSERVED) keeps the runs that are closest to
    %   OBSERVED. The first two have a row for each run, or named columns. A run with a summary that
    %   is not finite has failed, and is counted.
    %
    %   FIT = emuq.abc_table(READ, PIECES, OBSERVED) streams a table of any length in fixed memory.
    %   [PARAMETERS, SUMMARIES] = READ(K) gives piece K, and is called up to three times for each.
    %   Options:
    %     tolerance   Keep a fair sample of the runs within it, in the summaries' own units.
    %     n           The most draws. By default it is the closest 1%, but from 100 to 1000.
    %     distance    'euclidean' (the default) or 'max'.
    %     scale       What each summary's difference is divided by.
    %     scaling     'none', 'robust', 'mahalanobis' or 'learned', as in emuq.summary_map. The
    %                 default is 'robust', unless there is a tolerance or a scale.
    %     adjustment  'none' (the default), 'linear' or 'ridge', as in emuq.abc_adjust.
    %     prior       Gives the parameters' names, and the limits that adjustment respects.
    %     pool        The nearest runs that are held for emuq.check_coverage (16 a draw).
    %     pilot       The runs that are held at random, for scales and other checks (10000).
    %     seed        By default it comes from rand.
    %
    %   FIT has the fields names, draws, simulations, failed, acceptance, tolerance, scale, verdict
    %   and message, and for each draw unadjusted, outputs, distances and rows (of the table).
    %   Unless the verdict is 'sound', the message is a warning.
    %
    %   Example:
    %     theta = randn(20000, 1);
    %     fit = emuq.abc_table(theta, theta + randn(20000, 1), 1, 'adjustment', 'linear');
    %
    %   See also emuq.check_tolerance, emuq.check_coverage, emuq.check_fit, emuq.abc_model_choice.
    if nargin < 3
        error('emuq:value', 'parameters, summaries and observed must be given');
    end
    chosen = emuq.internal.abc.table_choices({'adjustment', 'prior'}, varargin);
    [names, priors] = deal([]);
    if isobject(chosen.prior) || ~isempty(chosen.prior)
        prior = emuq.internal.unpack('prior', chosen.prior, 'prior');
        [names, priors] = deal(prior.names, prior.records);
    end
    adjustment = emuq.internal.one_of('adjustment', chosen.adjustment, {'none', 'linear', 'ridge'});
    chosen.adjustment = emuq.internal.code('adjust', adjustment);
    if isa(parameters, 'function_handle')
        [read, pieces] = deal(parameters, emuq.internal.count('pieces', summaries, 1));
        [first, ~] = read(1);
        [~, names] = emuq.internal.named_columns('parameters', first, names, 'x');
    else
        [x, names] = emuq.internal.named_columns('parameters', parameters, names, 'x');
        [read, pieces, chosen.runs] = deal(@(~) deal(x, summaries), 1, size(x, 1));
    end
    fit = emuq.internal.abc.tabled(read, pieces, names, priors, chosen);
    [fit.prior, fit.adjustment] = deal(chosen.prior, adjustment);
    fit = emuq.internal.doubted(fit, ~strcmp(fit.verdict, 'sound'));
end
