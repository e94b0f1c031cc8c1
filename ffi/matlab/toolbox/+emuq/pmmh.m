function fit = pmmh(varargin)
    % PMMH  The parameters of a state-space model, by particle marginal Metropolis-Hastings.
    %   FIT = emuq.pmmh(Y, INIT, STEP, LOG_OBS, PRIOR) is called as emuq.smc2 is, and chooses its
    %   own number of particles. It gives no evidence, and in an interpreter is the slower of the
    %   two. It has no mixing or batch, and these options differ:
    %     n       Draws to keep from all the chains together (1000 for each).
    %     chains  How many (4). With 'vectorised', true they share each call, so more cost little.
    %     warmup  Iterations in which the chains adapt and the particles are chosen (200).
    %
    %   FIT has the fields names, draws, chains, acceptance, rhat, ess, particles, noise, failed,
    %   evaluations, converged, ending, message and seed. If it is in doubt, there is a warning.
    %
    %   See also emuq.smc2, emuq.particle_gibbs, emuq.diagnose, emuq.resume.
    fit = emuq.internal.state_space.sampled('pmmh', {'chains', 'warmup'}, varargin);
end
