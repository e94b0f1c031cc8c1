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
%   dist_flat                   - An improper prior, for Markov chains.
%   prior                       - Named, independent distributions.
%   fit_prior                   - A posterior as the next prior.
%   log_density, cdf, quantile  - Their functions.
%   to_real, from_real          - Maps between the support and the real line.
%   latin_hypercube             - A maximin Latin hypercube.
%   sobol_points                - Scrambled Sobol' points.
%   extend_design               - New points that fill the gaps in a design.
%   next_runs                   - The runs that would most improve an emulator.
%
% Emulators
%   emulate                     - Fit a Gaussian process to each output.
%   predict                     - Its mean, standard deviation and quantiles.
%   validate                    - Judge its errors against its own uncertainty.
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
% Many outputs and fields
%   emulate_shared              - Outputs that share one correlation.
%   emulate_field               - A field, through its principal components.
%   emulator_parts              - The emulators that another is made of.
%   karhunen_loeve              - Expand a random field.
%   principal_components        - Expand a sample of fields.
%   to_fields, to_coefficients  - Maps between fields and their coefficients.
%
% Switches, steps and noise
%   emulate_regimes             - A classifier, with an emulator for each regime.
%   classify                    - A classifier alone.
%   regime_probabilities        - The probability of each regime or class.
%   emulate_stochastic          - A simulator whose noise changes with its inputs.
%   noise_sd                    - That noise.
%
% Physical knowledge
%   emulate_informed            - Fit to runs, statements, and your own mean or basis.
%   value_at, slope_at, integral_over, sum_of - Linear quantities of a simulator.
%   known, bounded              - Statements about them.
%
% Uncertainty and sensitivity
%   uncertainty                 - An output's distribution under the priors.
%   sobol_indices               - Each input's share of its variance.
%   main_effects                - How its mean changes with each input.
%   morris                      - Screen many inputs with few runs.
%
% History matching
%   history_match, target       - Find the inputs that match observations, in waves.
%   pending_runs, finish_runs   - Make a wave's runs elsewhere.
%   update                      - Change a study's targets, or add waves.
%   pair_grid                   - What is left, seen along two inputs.
%   implausibility              - Distance from the observations, in standard deviations.
%   multivariate_implausibility - The same for correlated errors.
%   not_ruled_out               - Screen many candidates.
%
% Posteriors and evidence
%   nuts, markov_chains         - Markov chains, with and without gradients.
%   smc, nested_sampling        - A posterior with its evidence.
%   sample_below                - The prior where a loss is small, with that set's volume.
%   calibrate                   - A posterior through an emulator or a study.
%   check_gradient, diagnose    - Check a gradient, or the convergence of chains.
%   compare_models              - Bayes factors and model probabilities.
%   prior_sensitivity           - The evidence under another prior.
%
% Inference without a likelihood
%   abc_smc, abc_rejection      - ABC with falling tolerances, or by rejection.
%   abc_mcmc, abc_gibbs, abc_block - ABC by Markov chains, whole or in blocks.
%   give_up, abc_threshold      - Stop a simulation that cannot be accepted.
%   abc_table, abc_model_choice - ABC from finished runs, of one model or several.
%   abc_adjust                  - Regression adjustment.
%   summary_map, sample_distance - Scaled or learned summaries, and distances between samples.
%   check_tolerance, check_coverage, check_fit, check_predictive - Whether to trust ABC.
%   synthetic_likelihood        - Chains on a likelihood estimated from replicates.
%   gp_abc                      - Emulate that likelihood in waves.
%
% State-space models
%   particle_filter             - Bootstrap, quasi-Monte Carlo, guided and auxiliary filters.
%   kalman_filter, ensemble_filter - The exact and ensemble Kalman filters.
%   check_forecasts             - Judge a filter's forecasts by their ranks and CRPS.
%   particle_smoother           - States given later observations too.
%   sde_step                    - Move particles through a stochastic differential equation.
%   smc2, pmmh, particle_gibbs  - A model's parameters, and with smc2 its evidence.
%   gp_state_space              - Learn what its equations get wrong.
%   resample                    - Ancestors for weighted particles.
%
% For several kinds of object
%   unfinished, resume          - Recover and carry on a run that was stopped.
%   draws, logLik, summary, plot
%
% Random numbers that are the same in every language
%   run_normals, run_uniforms, run_seeds - For the runs that a model is answering.
%   stream_normals, stream_uniforms      - From a numbered stream.
