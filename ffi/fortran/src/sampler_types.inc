  ! The types of samplers, and of what can be said about their draws.

  !> An algorithm that ends with draws from a posterior, and a verdict on them.
  type, abstract, extends(emuq_algorithm), public :: emuq_posterior
  contains
    procedure :: draws => posterior_draws
    procedure :: message => posterior_message
  end type emuq_posterior

  !> What emuq_mcmc, emuq_smc and emuq_nested can all do.
  type, abstract, extends(emuq_posterior), public :: emuq_sampler
  contains
    procedure :: run => sampler_run
    procedure :: run_each => sampler_run_each
    procedure :: calibrate => sampler_calibrate
    procedure :: predict => sampler_predict
    procedure :: prior_sensitivity => sampler_prior_sensitivity
  end type emuq_sampler

  !> Markov chains: NUTS or a gradient-free move, with or without parallel tempering.
  type, extends(emuq_sampler), public :: emuq_mcmc
  contains
    procedure :: init => mcmc_init
    procedure :: run_with_gradient => mcmc_run_with_gradient
    procedure :: info => mcmc_info
    procedure :: diagnose => mcmc_diagnose
    procedure :: moments => mcmc_moments
    procedure :: trace => mcmc_trace
    procedure :: ladder => mcmc_ladder
    procedure :: fresh => mcmc_fresh
  end type emuq_mcmc

  !> Sequential Monte Carlo, for a posterior and its evidence, or for a cut set and its volume.
  type, extends(emuq_sampler), public :: emuq_smc
  contains
    procedure :: init => smc_init
    procedure :: info => smc_info
    procedure :: best => smc_best
  end type emuq_smc

  !> Nested sampling.
  type, extends(emuq_sampler), public :: emuq_nested
  contains
    procedure :: init => nested_init
    procedure :: info => nested_info
  end type emuq_nested

  !> What the calls that serve every sampler need to know of one.
  type :: sampler_state
    integer(i64) :: dim = 0, draws = 0
    real(dp) :: log_evidence = 0, effective = 0
    logical :: running = .true., doubtful = .false.
    character(len=1, kind=c_char) :: sentence(EMUQ_MCMC_SENTENCE_SIZE) = c_null_char
    !> Those that an ABC threshold scales; 0 if the method has none.
    integer(i64) :: summaries = 0
  end type sampler_state

  !> One parameter's posterior, with Monte Carlo standard errors. An undefined figure is NaN.
  type, public :: emuq_summary
    real(dp) :: mean = 0, sd = 0, q5 = 0, median = 0, q95 = 0
    real(dp) :: mcse_mean = 0, mcse_sd = 0, mcse_median = 0, rhat = 0, ess_bulk = 0, ess_tail = 0
    !> An EMUQ_CHAINS_ code.
    integer :: verdict = 0
  end type emuq_summary

  !> Whether some chains have converged.
  type, public :: emuq_diagnosis
    type(emuq_summary), allocatable :: parameters(:)
    !> The largest R-hat and the smallest effective sample size.
    real(dp) :: rhat = 0, ess = 0
    !> The position of the worst parameter.
    integer :: worst = 0
    logical :: converged = .false.
    character(len=EMUQ_SENTENCE_SIZE) :: message = ""
    !> A row for each probability that was asked for, and a column for each parameter.
    real(dp), allocatable :: quantiles(:, :), quantile_errors(:, :)
  end type emuq_diagnosis

  !> How a model's gradient compares with finite differences.
  type, public :: emuq_gradient_check
    logical :: agrees = .false.
    !> The largest relative error, and the position of its parameter.
    real(dp) :: error = 0
    integer :: worst = 0
    real(dp), allocatable :: gradient(:), estimate(:)
  end type emuq_gradient_check

  !> How one model compares with the others. lower and upper are the probability's 95% interval.
  type, public :: emuq_standing
    real(dp) :: log_bayes_factor = 0, log_bayes_error = 0
    real(dp) :: probability = 0, probability_error = 0, lower = 0, upper = 0
  end type emuq_standing

  !> What other priors do to the evidence. It has the fields of emuq_reweighed in emuq.h.
  type, public :: emuq_reweighed
    !> The log evidence under the other priors. Markov chains give only the change, and NaN here.
    real(dp) :: log_evidence = 0
    real(dp) :: change = 0, change_error = 0, effective = 0, pareto_k = 0, unseen = 0
    logical :: reliable = .false.
    character(len=EMUQ_SENTENCE_SIZE) :: message = ""
  end type emuq_reweighed

  !> One output's posterior prediction. It has the fields of emuq_prediction in emuq.h.
  type, public :: emuq_prediction
    real(dp) :: mean = 0, sd = 0, lower = 0, median = 0, upper = 0
    real(dp) :: emulator_sd = 0, emulator_share = 0, tail = 0, remote = 0
    !> An EMUQ_PREDICTION_ code, whether it casts doubt on the posterior, and the same in words.
    integer :: verdict = 0
    logical :: warning = .false.
    character(len=EMUQ_SENTENCE_SIZE) :: message = ""
  end type emuq_prediction

  abstract interface
    !> The log-likelihood, or the loss, at each theta(:, i). A NaN is a counted failure.
    subroutine emuq_likelihoods(theta, values)
      import :: dp
      implicit none
      real(dp), intent(in) :: theta(:, :)
      real(dp), intent(out) :: values(:)
    end subroutine emuq_likelihoods

    !> The same at one point.
    real(dp) function emuq_likelihood(theta)
      import :: dp
      implicit none
      real(dp), intent(in) :: theta(:)
    end function emuq_likelihood

    !> The log-likelihood at one point, and its gradient.
    subroutine emuq_likelihood_and_gradient(theta, log_likelihood, gradient)
      import :: dp
      implicit none
      real(dp), intent(in) :: theta(:)
      real(dp), intent(out) :: log_likelihood, gradient(:)
    end subroutine emuq_likelihood_and_gradient
  end interface

  interface emuq_diagnose
    module procedure diagnose_columns, diagnose_planes
  end interface emuq_diagnose
