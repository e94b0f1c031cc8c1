function result = diagnose(x, varargin)
    % DIAGNOSE  Whether Markov chains have converged, and how precise their estimates are.
    %   D = emuq.diagnose(FIT) judges a sampler's draws. emuq.diagnose(X, CHAINS) takes anyone's: a
    %   row for each draw, or named columns, with CHAINS (1) of equal length one after another. X
    %   may also be iteration-by-chain-by-parameter. With one parameter, give that as X(:).
    %
    %   D.table has a row for each parameter: mean, sd, q5, median and q95; the Monte Carlo errors
    %   mcse_mean, mcse_sd and mcse_median; the rank-normalised rhat, ess_bulk and ess_tail; and a
    %   verdict of 'converged', 'short', 'unmixed', 'stuck' or 'undefined'. What is undefined is
    %   NaN. D.rhat, D.ess, D.worst, D.converged and D.message cover all the parameters. The option
    %   'probs' adds D.quantiles and D.quantile_errors, with a column for each probability.
    %
    %   Example:
    %     d = emuq.diagnose(randn(1000, 4, 2));
    %
    %   See also emuq.nuts, emuq.summary.
    chosen = emuq.internal.named_options({'chains', 'probs'}, varargin);
    [x, names, chains] = as_chains(x);
    if ~isempty(chosen.chains)
        stated = emuq.internal.count('chains', chosen.chains, 1);
        if ~isempty(chains) && chains ~= stated
            error('emuq:shape', 'chains is %d, but x has %d', stated, chains);
        end
        chains = stated;
    elseif isempty(chains)
        chains = 1;
    end
    [summaries, found] = on_chains('chains_diagnose', x, chains);
    figures = struct('rhat', found.rhat, 'ess', found.ess, 'worst', names{found.worst}, ...
                     'converged', strcmp(emuq.internal.word('CHAINS', found.convergence), ...
                                         'converged'));
    if ~isempty(chosen.probs)
        [figures.quantiles, figures.quantile_errors] = ...
            on_chains('chains_quantiles', x, chains, ...
                      emuq.internal.inner_probabilities(chosen.probs));
    end
    values = struct2cell(rmfield(emuq.internal.by_output(summaries, 1), 'convergence'));
    verdicts = emuq.internal.words('CHAINS', [summaries.convergence]');
    headings = {'name', 'mean', 'sd', 'q5', 'median', 'q95', 'mcse_mean', 'mcse_sd', ...
                'mcse_median', 'rhat', 'ess_bulk', 'ess_tail', 'verdict'};
    columns = cell2struct([{names'}; values; {verdicts}], headings, 1);
    result = emuq.internal.report(emuq.internal.sentence('chains', [], found), columns, figures);
end

function [first, second] = on_chains(call, x, chains, varargin)
    [~] = emuq_gateway('chains_size', [], size(x, 1), chains);
    [first, second] = emuq_gateway(call, [], chains, 0, x, varargin{:});
end

function [x, names, chains] = as_chains(x)
    chains = [];
    if isa(x, 'emuq_object')
        fit = emuq.internal.unpack('x', x, {'posterior', 'rejection', 'abc', 'state_space'});
        [x, names] = deal(fit.draws, fit.names);
        if isfield(fit, 'chains')
            chains = fit.chains;
        end
    else
        if isnumeric(x) && ~ismatrix(x)
            chains = size(x, 2);
            x = reshape(x, size(x, 1) * chains, []);
        elseif isnumeric(x) && isvector(x)
            x = x(:);
        end
        names = emuq.internal.column_names('x', x, [], 'x', size(x, 2));
        x = emuq.internal.matrix('x', x, names);
    end
    if isempty(x)
        error('emuq:shape', 'x holds no draws');
    end
end
