function fit = abc_rejection(simulate, prior, varargin)
    % ABC_REJECTION  Approximate Bayesian computation by rejection.
    %   FIT = emuq.abc_rejection(SIMULATE, PRIOR, OBSERVED) simulates at draws from the prior, and
    %   keeps those whose summaries are close to OBSERVED. SIMULATE(THETA) takes a row of parameters
    %   in the prior's order, and returns a vector of summaries. A result that is NaN or complex is
    %   a failed run, which is counted and never kept. Options:
    %     tolerance      Keep runs within this distance, in the summaries' own units. By default the
    %                    whole budget is spent, and the closest are kept.
    %     n              Draws to keep (1000).
    %     budget         The most simulations: by default 100 a draw for the closest, and otherwise
    %                    1000 a draw and at least a million. Running out gives a warning.
    %     distance       'euclidean' (the default), 'max', or a function of (SIMULATED, OBSERVED).
    %     scale          What each summary's difference is divided by.
    %     errors         A distribution, or a cell array with one for each summary. Acceptance is
    %                    then probabilistic: exact inference for the simulator plus this error.
    %     probabilistic  true keeps a run with chance exp(-distance), for a function (false).
    %     vectorised     true gives SIMULATE, and any distance, a row for each of many runs (false).
    %     batch          The most runs in one vectorised call (1024).
    %     seed           By default it comes from rand.
    %     progress       false stops the reports that a long run prints (true).
    %
    %   FIT has the fields names, draws, outputs, distances, simulations, failed, acceptance,
    %   tolerance, seed and ending, which is 'complete', 'budget' or 'running'.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_uniform(-10, 10));
    %     fit = emuq.abc_rejection(@(theta) theta + randn, p, 2, 'tolerance', 1, 'n', 100);
    %     theta = draws(fit);
    %
    %   See also emuq.prior, emuq.draws, emuq.run_normals, emuq.resume.
    if nargin < 3
        error('emuq:value', 'simulate, prior and observed must be given');
    end
    options = emuq_gateway('rejection_defaults', []);
    chosen = struct('observed', [], 'tolerance', [], 'n', options.draws, 'budget', [], ...
                    'distance', [], 'scale', [], 'errors', [], 'probabilistic', false, ...
                    'vectorised', false, 'batch', [], 'seed', [], 'progress', true);
    chosen = emuq.internal.options(chosen, varargin);
    chosen.draws = emuq.internal.count('n', chosen.n, 1);
    chosen.probabilistic = emuq.internal.flag('probabilistic', chosen.probabilistic);
    [job, chosen, target] = emuq.internal.abc.problem(simulate, prior, chosen);
    options = emuq.internal.core_options('rejection', chosen);
    summaries = numel(target{2});
    errors = error_records(chosen, summaries);
    block_size = emuq_gateway('rejection_size', [], options, numel(prior.names), summaries);
    if emuq.internal.is_fitted(prior)
        constants = emuq.internal.constants();
        block_size = block_size + constants.FITTED_ROOM;
    end
    start = [{'rejection_init', options}, target, {errors}];
    fit = emuq.internal.rejection.run(job, block_size, start);
end

function records = error_records(chosen, summaries)
    errors = chosen.errors;
    records = [];
    if isempty(errors)
        if chosen.probabilistic && summaries > 0
            error('emuq:value', 'probabilistic needs errors, or a function as distance');
        end
        return
    elseif summaries == 0
        error('emuq:value', 'errors has no use when distance is a function');
    elseif ~iscell(errors)
        errors = repmat({errors}, 1, summaries);
    end
    for k = 1:numel(errors)
        d = emuq.internal.unpack('errors', errors{k}, 'distribution');
        records = [records, d.records]; %#ok<AGROW>
    end
end
