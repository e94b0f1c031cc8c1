function fit = abc_smc(simulate, prior, varargin)
    % ABC_SMC  Approximate Bayesian computation, with tolerances that fall in generations.
    %   FIT = emuq.abc_smc(SIMULATE, PRIOR, OBSERVED) samples the same posterior as rejection, from
    %   far fewer simulations. SIMULATE(THETA) takes a row of parameters in the prior's order, and
    %   returns a vector of summaries. A result that is NaN or complex is a failed run, which is
    %   counted and never kept. Options:
    %     tolerance   The final one, in the summaries' own units. By default it goes as low as the
    %                 budget allows.
    %     n           Draws to keep (1000).
    %     budget      The most simulations: by default 100 a draw, or with a tolerance 1000 a draw
    %                 and at least a million.
    %     distance    'euclidean' (the default), 'max', or a function of (SIMULATED, OBSERVED).
    %     scale       What each summary's difference is divided by.
    %     scaling     'fixed', 'prior' (by each summary's spread under the prior) or 'adaptive' (by
    %                 its latest spread). The last is the default with no tolerance or scale.
    %     keep        The share of a population that the next tolerance keeps (0.25).
    %     vectorised  true gives SIMULATE, and any distance, a row for each of many runs (false).
    %     batch       The runs that are proposed together (1024).
    %     seed        By default it comes from rand.
    %     progress    false stops the reports that a long run prints (true).
    %
    %   FIT has the fields names, draws, simulations, failed, gave_up, tolerance, scale, effective,
    %   log_evidence, log_evidence_error, ending, message and seed, and also:
    %     population  draws, outputs, distances and weights of the last whole population.
    %     history     Each generation's tolerance, simulations, acceptance, effective, log_evidence.
    %   If the budget ends before the tolerance is reached, the draws are those of the last whole
    %   population, at FIT.tolerance, and there is a warning. emuq.update can go on.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_uniform(-10, 10));
    %     fit = emuq.abc_smc(@(theta) theta + randn, p, 2, 'tolerance', 0.5, 'n', 200);
    %     theta = draws(fit);
    %
    %   See also emuq.abc_adjust, emuq.check_predictive, emuq.give_up, emuq.update, emuq.resume.
    if nargin < 3
        error('emuq:value', 'simulate, prior and observed must be given');
    end
    chosen = emuq.internal.run_options({'observed', 'tolerance', 'n', 'budget', 'distance', ...
                                        'scale', 'scaling', 'keep', 'batch'}, varargin);
    [job, chosen, target] = emuq.internal.abc.problem(simulate, prior, chosen);
    if ~isempty(chosen.scaling)
        chosen.scaling = emuq.internal.code('scaling', chosen.scaling);
    end
    options = emuq.internal.draw_options('abc_smc', chosen);
    summaries = numel(target{2});
    [job.method, job.core, job.compared] = deal('smc', 'abc_smc', max(summaries, 1));
    block_size = emuq_gateway('abc_smc_size', [], options, numel(prior.names), summaries);
    fit = emuq.internal.abc.run(job, block_size, [{'abc_smc_init', options}, target]);
end
