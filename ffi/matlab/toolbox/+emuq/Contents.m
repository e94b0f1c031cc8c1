% emuq: uncertainty quantification for simulators.
%
% A matrix has a row for each point, NaN is a missing value, and options are name-value pairs.
%
% Setting up
%   build                       - Compile the gateway, once.
%   library_version             - The version of emuq.
%
% Distributions and priors
%   dist_uniform, dist_log_uniform, dist_normal, dist_truncated_normal, dist_log_normal,
%   dist_exponential, dist_gamma, dist_inverse_gamma, dist_beta, dist_student_t,
%   dist_discrete_uniform       - The distributions.
%   prior                       - Named, independent distributions.
%   log_density, cdf, quantile  - Their functions.
%   to_real, from_real          - Maps between the support and the real line.
%   latin_hypercube             - A maximin Latin hypercube.
%   sobol_points                - Scrambled Sobol' points.
%
% Emulators
%   emulate                     - Fit a Gaussian process.
%   predict                     - Its mean and standard deviation.
%   predict_joint               - Its mean and joint covariance.
%   predict_gradient            - Slopes of its mean and variance.
%   leave_one_out               - Each run, predicted from the others.
%   training_runs               - The runs that it was fitted to.
%   log_marginal_gradient       - Slopes of its log marginal likelihood.
%   add_runs                    - Condition it on more runs.
%   save_emulator               - Write the file that every emuq language reads.
%   load_emulator               - Read such a file.
%   export_emulator             - Write it as C or Rust source, for firmware.
%
% History matching
%   implausibility              - Distance from the observations, in standard deviations.
%   multivariate_implausibility - The same for correlated errors.
%   not_ruled_out               - Screen many candidates.
%
% Inference
%   abc_rejection               - Rejection ABC.
%   particle_filter             - The bootstrap particle filter.
%   resample                    - Ancestors for weighted particles.
%   unfinished, resume          - Recover and carry on a run that was stopped.
%
% For several kinds of object
%   draws, logLik, summary, plot
%
% Random numbers that are the same in every language
%   run_normals, run_uniforms, run_seeds - For the runs that a model is answering.
%   stream_normals, stream_uniforms      - From a numbered stream.
