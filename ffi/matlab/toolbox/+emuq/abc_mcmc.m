function fit = abc_mcmc(simulate, prior, varargin)
    % ABC_MCMC  Approximate Bayesian computation by Markov chains.
    %   FIT = emuq.abc_mcmc(SIMULATE, PRIOR, OBSERVED) tunes four chains, which move only where a
    %   simulation is within tolerance. SIMULATE, and the options distance, scale, vectorised, seed
    %   and progress, are those of emuq.abc_smc. The others are:
    %     tolerance  By default it falls until an accepted run costs about 25 simulations.
    %     n          Draws to keep from all the chains together (1000 for each).
    %     chains     How many (4).
    %     warmup     Sweeps that are dropped after tuning.
    %     start      One point, or a row for each chain. By default they come from the prior.
    %     latents    Values that SIMULATE returns after the summaries, to keep with each draw (0).
    %     moves      The accepted moves to aim at between two draws.
    %     ahead      The most runs that a chain asks for at once (64).
    %     budget     The most simulations: by default 1000 a draw, and at least a million.
    %
    %   FIT has the fields names, draws, latents, chains, simulations, failed, gave_up, tolerance,
    %   acceptance, rhat, ess, converged, ending, message and seed. If the chains are in doubt, the
    %   message is a warning.
    %
    %   Example:
    %     p = emuq.prior('theta', emuq.dist_normal(0, 1));
    %     simulate = @(theta) theta + randn(size(theta));
    %     fit = emuq.abc_mcmc(simulate, p, 1, 'tolerance', 1, 'vectorised', true);
    %
    %   See also emuq.abc_gibbs, emuq.abc_smc, emuq.diagnose.
    if nargin < 3
        error('emuq:value', 'simulate, prior and observed must be given');
    end
    chosen = emuq.internal.abc.chain_choices({'observed', 'tolerance', 'scale'}, varargin);
    [job, chosen, target] = emuq.internal.abc.problem(simulate, prior, chosen);
    [job.method, job.compared] = deal('mcmc', max(numel(target{2}), 1));
    whole = emuq.abc_block(prior.names, simulate, 'tolerance', chosen.tolerance);
    fit = emuq.internal.abc.chains(job, chosen, target(2:3), whole.record, []);
end
