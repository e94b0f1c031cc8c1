  ! The types of emulators, of what they can be told, and of fields.

  !> What every emulator can do, be it an emuq_gp or an emuq_emulator.
  type, abstract, extends(emuq_object), public :: emuq_surrogate
  contains
    procedure, private :: surrogate_quantile_1
    procedure, private :: surrogate_quantile_2
    procedure, private :: validate_by_leaving_out
    procedure, private :: validate_on_runs_1
    procedure, private :: validate_on_runs_2
    generic :: quantile => surrogate_quantile_1, surrogate_quantile_2
    generic :: validate => validate_by_leaving_out, validate_on_runs_1, validate_on_runs_2
    procedure :: summary => surrogate_summary
    procedure :: range => surrogate_range
    procedure :: uncertainty => surrogate_uncertainty
    procedure :: next_runs => surrogate_next_runs
  end type emuq_surrogate

  !> A Gaussian-process emulator of one output.
  type, extends(emuq_surrogate), public :: emuq_gp
    integer, private :: inputs = 0
  contains
    procedure, private :: gp_fit
    procedure, private :: gp_fit_line
    procedure, private :: gp_predict
    procedure, private :: gp_predict_line
    procedure, private :: gp_predict_point
    generic :: fit => gp_fit, gp_fit_line
    generic :: predict => gp_predict, gp_predict_line, gp_predict_point
    procedure :: add_run => gp_add_run
    procedure :: gradient => gp_gradient
    procedure :: covariance => gp_covariance
    procedure :: draw => gp_draw
    procedure :: info => gp_info
    procedure :: choices => gp_choices
    procedure :: activity => gp_activity
    procedure :: lengthscale => gp_lengthscale
    procedure :: coefficients => gp_coefficients
    procedure :: training => gp_training
    procedure :: log_marginal => gp_log_marginal
    procedure :: log_marginal_gradient => gp_log_marginal_gradient
    procedure :: leave_one_out => gp_leave_one_out
    procedure :: export => gp_export
    procedure :: write_source => gp_write_source
  end type emuq_gp

  !> An emulator of any kind, size and number of outputs.
  type, extends(emuq_surrogate), public :: emuq_emulator
  contains
    procedure, private :: emulator_fit_1
    procedure, private :: emulator_fit_2
    procedure, private :: emulator_predict_1
    procedure, private :: emulator_predict_2
    procedure, private :: emulator_draw_1
    procedure, private :: emulator_draw_2
    generic :: fit => emulator_fit_1, emulator_fit_2
    generic :: predict => emulator_predict_1, emulator_predict_2
    generic :: draw => emulator_draw_1, emulator_draw_2
    procedure :: covariance => emulator_covariance
    procedure :: leave_one_out => emulator_leave_one_out
    procedure :: info => emulator_info
    procedure :: names => emulator_names
    procedure :: set_names => emulator_set_names
    procedure :: join => emulator_join
    procedure :: part => emulator_part
    procedure :: fit_shared => emulator_fit_shared
    procedure :: variances => emulator_variances
    procedure :: fit_components => emulator_fit_components
    procedure :: modes => emulator_modes
    procedure :: fit_classifier => emulator_fit_classifier
    procedure :: fit_regimes => emulator_fit_regimes
    procedure :: regimes => emulator_regimes
    procedure :: probabilities => emulator_probabilities
    procedure :: fit_stochastic => emulator_fit_stochastic
    procedure :: noise => emulator_noise
    procedure :: distinct => emulator_distinct
    procedure :: fit_informed => emulator_fit_informed
    procedure :: estimates => emulator_estimates
    procedure :: covariance_quantities => emulator_covariance_quantities
    procedure :: predict_quantities => emulator_predict_quantities
    procedure :: draw_quantities => emulator_draw_quantities
  end type emuq_emulator

  !> A weighted sum of the function's values, derivatives and integrals. It comes from
  !> emuq_value_at, emuq_derivative_at and emuq_integral_over, and from +, - and *.
  type, public :: emuq_quantity
    private
    !> These have a value or a column for each term. `order` is as in emuq_c_informed_fit.
    real(dp), allocatable :: weight(:), x(:, :), x_upper(:, :)
    integer(i32), allocatable :: order(:, :)
  contains
    procedure, private :: quantity_plus
    procedure, private :: quantity_minus
    procedure, private, pass(a) :: quantity_times
    generic :: operator(+) => quantity_plus
    generic :: operator(-) => quantity_minus
    generic :: operator(*) => quantity_times
  end type emuq_quantity

  !> Quantities end to end, as the library takes them.
  type :: flat_rows
    integer(i64) :: dim = 0, n = 0, terms = 0, functions = 0
    integer(i32), allocatable :: counts(:), order(:, :)
    real(dp), allocatable :: weight(:), x(:, :), x_upper(:, :), offset(:), basis(:, :)
    type(c_ptr) :: offset_address = c_null_ptr
  end type flat_rows

  !> The Karhunen-Loeve expansion of a field.
  type, extends(emuq_object), public :: emuq_expansion
  contains
    procedure :: of_matrix => expansion_of_matrix
    procedure :: of_kernel => expansion_of_kernel
    procedure :: of_samples => expansion_of_samples
    procedure :: fields => expansion_fields
    procedure :: coefficients => expansion_coefficients
    procedure :: modes => expansion_modes
    procedure :: info => expansion_info
  end type emuq_expansion
