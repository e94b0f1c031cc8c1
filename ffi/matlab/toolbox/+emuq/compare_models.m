function result = compare_models(varargin)
    % COMPARE_MODELS  Bayes factors and model probabilities, with their Monte Carlo errors.
    %   C = emuq.compare_models(NAME, FIT, NAME, FIT, ...) compares independent runs of emuq.smc,
    %   emuq.smc2 or emuq.nested_sampling on the same data. The names may be left out. A FIT may
    %   also be a struct with log_evidence and log_evidence_error. Options, which come last:
    %     weights    The models' prior probabilities, up to a constant. By default they are equal.
    %     reference  The name or position of the model that Bayes factors are taken over (1).
    %
    %   C.table has a row for each model: name, log_evidence, log_evidence_error, log_bayes_factor,
    %   log_bayes_error, probability, probability_error, and lower and upper, the ends of the
    %   probability's 95% Monte Carlo interval.
    %
    %   Example:
    %     log_lik = @(a) -(a - 1).^2 / 2;
    %     fit = @(sd) emuq.smc(log_lik, emuq.prior('a', emuq.dist_normal(0, sd)), ...
    %                          'vectorised', true);
    %     c = emuq.compare_models('narrow', fit(1), 'wide', fit(10));
    %
    %   See also emuq.prior_sensitivity.
    [names, found, rest] = read_models(varargin);
    if numel(names) < 2
        error('emuq:shape', 'at least two fits must be given');
    elseif numel(unique(names)) < numel(names)
        error('emuq:name', 'each model needs a name of its own');
    end
    chosen = emuq.internal.options(struct('weights', [], 'reference', 1), rest);
    if ~isempty(chosen.weights)
        chosen.weights = emuq.internal.one_each('weights', chosen.weights, names, false);
    end
    reference = emuq.internal.position('reference', chosen.reference, names);
    standings = emuq_gateway('evidence_compare', [], found(:, 1), found(:, 2), chosen.weights, ...
                             reference);
    columns = struct('name', {names'}, 'log_evidence', found(:, 1), ...
                     'log_evidence_error', found(:, 2));
    columns = emuq.internal.merged(columns, emuq.internal.by_output(standings, 1));
    message = sprintf('Bayes factors over %s, and model probabilities', names{reference});
    result = emuq.internal.report(message, columns, struct('reference', names{reference}));
end

function [names, found, given] = read_models(given)
    [names, found] = deal({}, zeros(0, 2));
    while ~isempty(given)
        name = sprintf('model%d', numel(names) + 1);
        if ischar(given{1}) || isstring(given{1})
            if isscalar(given) || any(strcmpi(given{1}, {'weights', 'reference'}))
                return
            end
            name = emuq.internal.text('a model''s name', given{1});
            given(1) = [];
        end
        names{end + 1} = name; %#ok<AGROW>
        found(end + 1, :) = evidence(name, given{1}); %#ok<AGROW>
        given(1) = [];
    end
end

function found = evidence(name, fit)
    if isa(fit, 'emuq_object')
        fit = to_struct(fit);
    end
    if ~all(isfield(fit, {'log_evidence', 'log_evidence_error'}))
        error('emuq:type', '%s must be a fit with an evidence, as from emuq.smc', name);
    elseif isfield(fit, 'ending') && ~strcmp(fit.ending, 'complete')
        error('emuq:state', '%s did not finish, so its evidence is not known', name);
    elseif (isfield(fit, 'converged') && ~fit.converged) || ...
           (isfield(fit, 'reliable') && ~fit.reliable)
        warning('emuq:unsound', '%s: %s', name, fit.message);
    end
    found = [emuq.internal.number([name '.log_evidence'], fit.log_evidence), ...
             emuq.internal.number([name '.log_evidence_error'], fit.log_evidence_error)];
end
