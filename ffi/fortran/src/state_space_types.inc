  ! The types of state-space inference, and the procedures that make up a model.

  !> A particle filter, or an ensemble Kalman filter. The states are in it, or stay with the caller.
  type, extends(emuq_algorithm), public :: emuq_filter
  contains
    procedure, private :: filter_run
    procedure, private :: filter_run_series
    procedure, private :: filter_ancestors
    procedure, private :: filter_resample_columns
    procedure, private :: filter_resample_values
    procedure, private :: filter_moments
    procedure, private :: filter_moments_row
    procedure, private :: filter_quantiles
    procedure, private :: filter_quantiles_row
    procedure :: init => filter_init
    generic :: run => filter_run, filter_run_series
    procedure :: update => filter_update
    procedure :: skip => filter_skip
    generic :: resample => filter_ancestors, filter_resample_columns, filter_resample_values
    procedure :: plan => filter_plan
    generic :: moments => filter_moments, filter_moments_row
    generic :: quantiles => filter_quantiles, filter_quantiles_row
    procedure :: weights => filter_weights
    procedure :: particles => filter_particles
    procedure :: log_likelihood => filter_log_likelihood
    procedure :: info => filter_info
    procedure :: run_ensemble => filter_run_ensemble
    procedure :: localise => filter_localise
    procedure :: extend => filter_extend
    procedure :: forecast => filter_forecast
    procedure :: score => filter_score
  end type emuq_filter

  !> Gives states given later observations too, from the latest times of a filter.
  type, extends(emuq_algorithm), public :: emuq_smoother
  contains
    procedure :: init => smoother_init
    procedure :: record => smoother_record
    procedure :: draw => smoother_draw
    procedure :: moments => smoother_moments
    procedure :: quantiles => smoother_quantiles
    procedure :: paths => smoother_paths
    procedure :: message => smoother_message
    procedure :: info => smoother_info
  end type emuq_smoother

  !> SMC^2 or PMMH, for the parameters of a state-space model.
  type, extends(emuq_posterior), public :: emuq_ssm
  contains
    procedure :: init => ssm_init
    procedure :: run => ssm_run
    procedure :: info => ssm_info
  end type emuq_ssm

  !> Particle Gibbs with ancestor sampling, for states and parameters together.
  type, extends(emuq_posterior), public :: emuq_particle_gibbs
  contains
    procedure :: init => gibbs_init
    procedure :: run => gibbs_run
    procedure :: states => gibbs_states
    procedure :: paths => gibbs_paths
    procedure :: info => particle_gibbs_info
  end type emuq_particle_gibbs

  !> Learns what a model's dynamics, or its observation operator, get wrong.
  type, extends(emuq_algorithm), public :: emuq_gp_state_space
  contains
    procedure :: init => discrepancy_init
    procedure :: run => discrepancy_run
    procedure :: run_observed => discrepancy_run_observed
    procedure :: predict => discrepancy_predict
    procedure :: states => discrepancy_states
    procedure :: scales => discrepancy_scales
    procedure :: message => discrepancy_message
    procedure :: info => gp_state_space_info
  end type emuq_gp_state_space

  abstract interface
    !> Draws each particle's state at the time of the first observation.
    subroutine emuq_initialiser(runs, x)
      import :: dp, emuq_runs
      implicit none
      type(emuq_runs), intent(in) :: runs
      real(dp), intent(out) :: x(:, :)
    end subroutine emuq_initialiser

    !> Moves each state on to runs%time.
    subroutine emuq_stepper(runs, x, next)
      import :: dp, emuq_runs
      implicit none
      type(emuq_runs), intent(in) :: runs
      real(dp), intent(in) :: x(:, :)
      real(dp), intent(out) :: next(:, :)
    end subroutine emuq_stepper

    !> The log density of the observation y, given each state.
    subroutine emuq_observer(time, y, x, log_density)
      import :: dp
      implicit none
      integer, intent(in) :: time
      real(dp), intent(in) :: y(:), x(:, :)
      real(dp), intent(out) :: log_density(:)
    end subroutine emuq_observer

    !> The log density of moving from each state x to `next`, which is at this time.
    subroutine emuq_transition(time, x, next, log_density)
      import :: dp
      implicit none
      integer, intent(in) :: time
      real(dp), intent(in) :: x(:, :), next(:, :)
      real(dp), intent(out) :: log_density(:)
    end subroutine emuq_transition

    !> What each state predicts for the observation at this time, with no noise.
    subroutine emuq_predictor(time, x, y)
      import :: dp
      implicit none
      integer, intent(in) :: time
      real(dp), intent(in) :: x(:, :)
      real(dp), intent(out) :: y(:, :)
    end subroutine emuq_predictor

    !> A term of a stochastic differential equation at each state, this far into its interval. It
    !> may change the states, as for a switch or a floor.
    subroutine emuq_sde_term(elapsed, x, term)
      import :: dp
      implicit none
      real(dp), intent(in) :: elapsed
      real(dp), intent(inout) :: x(:, :)
      real(dp), intent(out) :: term(:, :)
    end subroutine emuq_sde_term

    !> These five are for a model with parameters. theta has a column for each particle.
    subroutine emuq_ssm_initialiser(runs, x, theta)
      import :: dp, emuq_runs
      implicit none
      type(emuq_runs), intent(in) :: runs
      real(dp), intent(out) :: x(:, :)
      real(dp), intent(in) :: theta(:, :)
    end subroutine emuq_ssm_initialiser

    subroutine emuq_ssm_stepper(runs, x, next, theta)
      import :: dp, emuq_runs
      implicit none
      type(emuq_runs), intent(in) :: runs
      real(dp), intent(in) :: x(:, :), theta(:, :)
      real(dp), intent(out) :: next(:, :)
    end subroutine emuq_ssm_stepper

    subroutine emuq_ssm_observer(time, y, x, log_density, theta)
      import :: dp
      implicit none
      integer, intent(in) :: time
      real(dp), intent(in) :: y(:), x(:, :), theta(:, :)
      real(dp), intent(out) :: log_density(:)
    end subroutine emuq_ssm_observer

    subroutine emuq_ssm_transition(time, x, next, log_density, theta)
      import :: dp
      implicit none
      integer, intent(in) :: time
      real(dp), intent(in) :: x(:, :), next(:, :), theta(:, :)
      real(dp), intent(out) :: log_density(:)
    end subroutine emuq_ssm_transition

    !> The log density of each state as the first one.
    subroutine emuq_ssm_first_state(x, log_density, theta)
      import :: dp
      implicit none
      real(dp), intent(in) :: x(:, :), theta(:, :)
      real(dp), intent(out) :: log_density(:)
    end subroutine emuq_ssm_first_state
  end interface

  interface emuq_kalman
    module procedure kalman_constant, kalman_varying
  end interface emuq_kalman
