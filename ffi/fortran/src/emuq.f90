!> emuq: uncertainty quantification for simulators, in Fortran 2003. Link with -lemuq.
!>
!> - A point is a column, so x(j, i) is input j of point i. Positions count from 1.
!> - Objects own their memory. Assignment makes an independent copy, and there is nothing to free.
!> - stat and errmsg work as they do in allocate: without stat, an error stops the program with its
!>   message. A refused call leaves its object as it was.
!> - All of emuq.h is here too, with emuq_c_ in place of emuq_.
module emuq
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_pointer, c_float, c_int8_t, &
      c_int32_t, c_int64_t, c_intptr_t, c_loc, c_null_char, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private

  public :: emuq_nan, emuq_is_nan, emuq_version
  public :: emuq_uniform, emuq_log_uniform, emuq_normal, emuq_truncated_normal, emuq_log_normal, &
      emuq_exponential, emuq_gamma, emuq_inverse_gamma, emuq_beta, emuq_student_t, &
      emuq_discrete_uniform, emuq_flat
  public :: emuq_latin_hypercube, emuq_sobol_points, emuq_extend_design, emuq_resample
  public :: emuq_value_at, emuq_derivative_at, emuq_integral_over
  public :: emuq_implausibility, emuq_multivariate_implausibility, emuq_screen
  public :: emuq_simulator, emuq_run_simulator, emuq_initialiser, emuq_stepper, emuq_observer
  public :: emuq_likelihoods, emuq_likelihood, emuq_likelihood_and_gradient
  public :: emuq_check_gradient, emuq_diagnose, emuq_compare_models, emuq_emulated_log_lik
  public :: emuq_prior_dim, emuq_prior_log_density, emuq_prior_sample
  public :: emuq_abc_adjust, emuq_check_predictive, emuq_sample_distance
  public :: emuq_kalman, emuq_score_normals, emuq_judge_forecasts, emuq_sde
  public :: emuq_transition, emuq_predictor, emuq_sde_term, emuq_ssm_initialiser, &
      emuq_ssm_stepper, emuq_ssm_observer, emuq_ssm_transition, emuq_ssm_first_state

  !> The kind of every real, which is double precision.
  integer, parameter, public :: emuq_dp = c_double
  integer, parameter :: dp = c_double, i32 = c_int32_t, i64 = c_int64_t
  !> The bits of +infinity. Tests on bits raise no exception, and survive -ffast-math.
  integer(i64), parameter :: infinity_bits = 2047*2_i64**52
  integer, parameter :: waves_sentence_size = 512
  character(len=*), parameter :: needs_conditional = &
      "a block is drawn by the caller, so use run_gibbs, or ask and tell"

  include "generated/header.inc"

  !> The memory of one object, which starts at words(first).
  type :: storage
    integer(i64), allocatable :: words(:)
    integer :: first = 1
    type(emuq_c_info) :: holds
  end type storage

  !> One call to the library. Its handle and scratch are its own, so threads can share an emulator.
  !> Once a step has failed, the later ones do nothing. Declare it as a target.
  type, public :: emuq_c_call
    type(emuq_c_handle) :: h = emuq_c_handle(origin=1)
    integer(i32) :: status = EMUQ_OK
    integer(i64), allocatable, private :: scratch(:)
    type(storage), private :: made
  contains
    procedure, non_overridable :: ok => call_ok
    procedure, non_overridable :: attach => call_attach
    procedure, non_overridable :: reserve => call_reserve
    procedure, non_overridable :: finish => call_finish
    procedure, non_overridable :: read_file => call_read_file
    procedure, non_overridable :: save => call_save
    procedure, non_overridable :: write_source => call_write_source
  end type emuq_c_call

  !> A stream of random numbers. It can be copied, written and read like any other variable.
  type, public :: emuq_rng
    type(emuq_c_rng) :: raw
  contains
    procedure, private :: rng_uniform_0
    procedure, private :: rng_uniform_1
    procedure, private :: rng_uniform_2
    procedure, private :: rng_normal_0
    procedure, private :: rng_normal_1
    procedure, private :: rng_normal_2
    procedure, private :: rng_exponential_0
    procedure, private :: rng_exponential_1
    procedure, private :: rng_exponential_2
    generic :: uniform => rng_uniform_0, rng_uniform_1, rng_uniform_2
    generic :: normal => rng_normal_0, rng_normal_1, rng_normal_2
    generic :: exponential => rng_exponential_0, rng_exponential_1, rng_exponential_2
    procedure :: bits => rng_bits
  end type emuq_rng

  interface emuq_rng
    module procedure new_rng
  end interface emuq_rng

  !> A distribution, from emuq_uniform, emuq_normal and their like.
  type, public :: emuq_dist
    type(emuq_c_dist) :: raw
  contains
    procedure, private :: log_density_0
    procedure, private :: log_density_1
    procedure, private :: cdf_0
    procedure, private :: cdf_1
    procedure, private :: quantile_0
    procedure, private :: quantile_1
    procedure, private :: to_real_0
    procedure, private :: to_real_1
    procedure, private :: from_real_0
    procedure, private :: from_real_1
    procedure, private :: sample_0
    procedure, private :: sample_1
    generic :: log_density => log_density_0, log_density_1
    generic :: cdf => cdf_0, cdf_1
    generic :: quantile => quantile_0, quantile_1
    generic :: to_real => to_real_0, to_real_1
    generic :: from_real => from_real_0, from_real_1
    generic :: sample => sample_0, sample_1
    procedure :: support => dist_support
  end type emuq_dist

  !> Anything that can be saved: to a file that every language opens, to a unit, or as bytes.
  type, abstract, public :: emuq_object
    type(storage), private :: memory
  contains
    procedure :: save => object_save
    procedure :: load => object_load
    procedure :: write => object_write
    procedure :: read => object_read
    procedure :: to_bytes => object_to_bytes
    procedure :: from_bytes => object_from_bytes
  end type emuq_object

  include "emulator_types.inc"

  !> The n simulator runs of a request, and their random numbers. These depend on nothing but the
  !> seed and the run, so any order, splitting or restart of the work gives the same results.
  type, public :: emuq_runs
    integer :: n = 0
    !> The position of the observation that a filter has reached, or the number of a study's wave.
    integer :: time = 0
    !> In the run of ABC-SMC or of ABC chains, no run is accepted whose distance is above this, with
    !> each summary's difference divided by its scale. Such a run may write EMUQ_GAVE_UP.
    real(dp) :: threshold = huge(1.0_dp)
    real(dp), pointer :: scale(:) => null()
    type(emuq_c_runs), private :: key
  contains
    procedure, private :: runs_uniform_1
    procedure, private :: runs_uniform_2
    procedure, private :: runs_normal_1
    procedure, private :: runs_normal_2
    generic :: uniform => runs_uniform_1, runs_uniform_2
    generic :: normal => runs_normal_1, runs_normal_2
    procedure :: seeds => runs_seeds
    procedure :: rng => runs_rng
  end type emuq_runs

  !> Work for the caller. Its arrays have a column for each run, and point into the algorithm.
  type, extends(emuq_runs), public :: emuq_request
    !> An EMUQ_TASK_ code.
    integer :: task = 0
    real(dp), pointer :: input(:, :) => null(), output(:, :) => null()
    integer(i64), private :: ticket = -1
  end type emuq_request

  !> An algorithm that asks for simulator runs. To use ask, declare it as a target.
  type, abstract, extends(emuq_object), public :: emuq_algorithm
    !> Whether a result that cannot be trusted says so on the error unit.
    logical :: warn = .true.
    !> Kept from one ask or tell to the next, which spares each an allocation.
    type(emuq_c_call), private :: session
  contains
    procedure :: ask => algorithm_ask
    procedure :: tell => algorithm_tell
  end type emuq_algorithm

  !> Rejection ABC.
  type, extends(emuq_algorithm), public :: emuq_rejection
  contains
    procedure :: init => rejection_init
    procedure :: run => rejection_run
    procedure :: run_each => rejection_run_each
    procedure :: draws => rejection_draws
    procedure :: info => rejection_info
  end type emuq_rejection

  include "analysis_types.inc"
  include "waves_types.inc"
  include "sampler_types.inc"
  include "abc_types.inc"
  include "state_space_types.inc"

  abstract interface
    !> Simulates y(:, i) at each theta(:, i). A NaN marks a run that failed.
    subroutine emuq_simulator(runs, theta, y)
      import :: dp, emuq_runs
      implicit none
      type(emuq_runs), intent(in) :: runs
      real(dp), intent(in) :: theta(:, :)
      real(dp), intent(out) :: y(:, :)
    end subroutine emuq_simulator

    !> Simulates one run, with a stream that is its own.
    subroutine emuq_run_simulator(rng, theta, y)
      import :: dp, emuq_rng
      implicit none
      type(emuq_rng), intent(inout) :: rng
      real(dp), intent(in) :: theta(:)
      real(dp), intent(out) :: y(:)
    end subroutine emuq_run_simulator
  end interface

  interface emuq_discrete_uniform
    module procedure between_integers, between_whole_reals
  end interface emuq_discrete_uniform

  interface emuq_resample
    module procedure resample_by_rng, resample_by_uniform
  end interface emuq_resample

  interface emuq_implausibility
    module procedure score_one, score_each, score_nth, score_predictions, score_predictions_nth
  end interface emuq_implausibility

  interface emuq_multivariate_implausibility
    module procedure score_independent, score_correlated
  end interface emuq_multivariate_implausibility

contains

  include "call.inc"
  include "arguments.inc"
  include "files.inc"
  include "random.inc"
  include "dist.inc"
  include "design.inc"
  include "gp_fit.inc"
  include "gp_predict.inc"
  include "emulator_fit.inc"
  include "emulator_predict.inc"
  include "emulator_parts.inc"
  include "expansion.inc"
  include "regimes.inc"
  include "informed.inc"
  include "validation.inc"
  include "uncertainty.inc"
  include "sensitivity.inc"
  include "history.inc"
  include "protocol.inc"
  include "rejection.inc"
  include "filter.inc"
  include "filter_run.inc"
  include "filter_summary.inc"
  include "forecasts.inc"
  include "sde.inc"
  include "smoother.inc"
  include "ssm.inc"
  include "discrepancy.inc"
  include "waves.inc"
  include "waves_results.inc"
  include "posterior.inc"
  include "sampler.inc"
  include "mcmc.inc"
  include "diagnostics.inc"
  include "evidence.inc"
  include "calibration.inc"
  include "density.inc"
  include "abc_smc.inc"
  include "abc_chains.inc"
  include "abc_likelihood.inc"
  include "abc_table.inc"
  include "abc_tools.inc"
  include "generated/reports.inc"

end module emuq
