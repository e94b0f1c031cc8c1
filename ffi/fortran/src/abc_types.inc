  ! The types of approximate Bayesian computation, and of fitted priors.

  !> What every method that fits a stochastic simulator by ask and tell can do.
  type, abstract, extends(emuq_posterior), public :: emuq_abc
  contains
    procedure :: run => abc_run
    procedure :: run_each => abc_run_each
  end type emuq_abc

  !> ABC by sequential Monte Carlo.
  type, extends(emuq_abc), public :: emuq_abc_smc
  contains
    procedure :: init => abc_smc_init
    procedure :: resume => abc_smc_resume
    procedure :: threshold => abc_smc_threshold
    procedure :: population => abc_smc_population
    procedure :: history => abc_smc_history
    procedure :: info => abc_smc_info
  end type emuq_abc_smc

  !> ABC-MCMC, or with several blocks of parameters ABC-within-Gibbs.
  type, extends(emuq_abc), public :: emuq_abc_chains
  contains
    procedure :: init => abc_chains_init
    procedure :: run_gibbs => abc_chains_run_gibbs
    procedure :: threshold => abc_chains_threshold
    procedure :: blocks => abc_chains_blocks
    procedure :: latents => abc_chains_latents
    procedure :: info => abc_chains_info
  end type emuq_abc_chains

  !> How one block of parameters is updated, from emuq_abc_block(update, ...).
  type, public :: emuq_abc_block
    !> "walk", "prior", "proposed" or "exact".
    character(len=16) :: update = "walk"
    !> The default, -1, is lowered until an accepted run costs about 25 simulations.
    real(dp) :: tolerance = -1
    !> The first summary that it compares, and how many; 0 for all the rest.
    integer :: first = 1, summaries = 0
  end type emuq_abc_block

  !> Markov chains on a synthetic likelihood, or on a kernel's mean.
  type, extends(emuq_abc), public :: emuq_synthetic
  contains
    procedure :: init => synthetic_init
    procedure :: info => synthetic_info
  end type emuq_synthetic

  !> GP-ABC: waves of emulators of the log-likelihood.
  type, extends(emuq_abc), public :: emuq_gp_abc
  contains
    procedure :: init => gp_abc_init
    procedure :: wave => gp_abc_wave
    procedure :: points => gp_abc_points
    procedure :: predict => gp_abc_predict
    procedure :: info => gp_abc_info
  end type emuq_gp_abc

  !> ABC from a table of finished runs, in fixed memory.
  type, extends(emuq_object), public :: emuq_abc_table
    !> Whether a result that cannot be trusted says so on the error unit.
    logical :: warn = .true.
  contains
    procedure :: init => table_init
    procedure :: fit => table_fit
    procedure :: add => table_add
    procedure :: end_pass => table_end_pass
    procedure :: draws => table_draws
    procedure :: choose => table_choose
    procedure :: confusion => table_confusion
    procedure :: check_tolerance => table_check_tolerance
    procedure :: check_coverage => table_check_coverage
    procedure :: check_fit => table_check_fit
    procedure :: message => table_message
    procedure :: info => abc_table_info
  end type emuq_abc_table

  !> A check's verdict. It has the fields of emuq_abc_check in emuq.h.
  type, public :: emuq_abc_check
    integer :: test = 0, finding = 0, worst = 0
    real(dp) :: statistic = 0, p_value = 0
    integer :: count = 0, clipped = 0
    logical :: passed = .false.
    character(len=EMUQ_SENTENCE_SIZE) :: message = ""
  end type emuq_abc_check

  !> Scales, whitens or learns summaries, from pilot runs.
  type, extends(emuq_object), public :: emuq_summary_map
  contains
    procedure :: fit => map_fit
    procedure :: predict => map_predict
    procedure :: describe => map_describe
    procedure :: info => summary_map_info
  end type emuq_summary_map

  !> A density fitted to draws, so that a posterior can be the next prior.
  type, extends(emuq_object), public :: emuq_density
  contains
    procedure :: fit => density_fit
    procedure :: priors => density_priors
    procedure :: message => density_message
    procedure :: info => density_info
  end type emuq_density

  !> The arguments that every ABC method takes, as C has them. Declare it as a target.
  type :: abc_problem
    integer(i64) :: dim = 0, summaries = 0
    type(emuq_c_dist), allocatable :: priors(:)
    real(dp), allocatable :: observed(:), scales(:)
    type(c_ptr) :: scale = c_null_ptr
  end type abc_problem

  character(len=*), parameter :: estimator_names(4) = &
      [character(len=16) :: "synthetic", "uniform", "gaussian", "exponential"]
  character(len=*), parameter :: map_names(4) = &
      [character(len=16) :: "none", "robust", "mahalanobis", "learned"]
  character(len=*), parameter :: adjustment_names(3) = &
      [character(len=16) :: "none", "linear", "ridge"]

  interface emuq_sample_distance
    module procedure distance_of_values, distance_of_points
  end interface emuq_sample_distance
