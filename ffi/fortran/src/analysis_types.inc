  ! The types of validation, uncertainty analysis and sensitivity analysis.

  !> An estimate, an interval that allows for both sources of its error, and the size of each.
  type, public :: emuq_interval
    real(dp) :: value = 0, lower = 0, upper = 0, sampling_sd = 0, emulator_sd = 0
  end type emuq_interval

  !> How well one output is emulated. It has the fields of emuq_validation_report in emuq.h.
  type, public :: emuq_validation
    !> An EMUQ_VERDICT_ code, and the same in words.
    integer :: verdict = 0
    character(len=EMUQ_SENTENCE_SIZE) :: sentence = ""
    integer :: runs = 0
    real(dp) :: rmse = 0, explained = 0, level = 0, coverage = 0, score_mean = 0, score_rms = 0
    real(dp) :: mahalanobis = 0, mahalanobis_lower = 0, mahalanobis_upper = 0, mahalanobis_cdf = 0
    !> Each run's output, its prediction and interval, and its normal score.
    real(dp), allocatable :: observed(:), mean(:), lower(:), upper(:), scores(:)
    !> The pivoted-Cholesky errors, and the positions of their runs. Leaving one out gives none.
    real(dp), allocatable :: pivoted_errors(:)
    integer, allocatable :: pivoted_runs(:)
  end type emuq_validation

  !> The distribution of one output when the inputs follow their priors.
  type, public :: emuq_uncertainty
    type(emuq_interval) :: mean, variance
    real(dp), allocatable :: probabilities(:), thresholds(:)
    !> The quantile at each probability, and the distribution function at each threshold.
    type(emuq_interval), allocatable :: quantiles(:), cdf(:)
  end type emuq_uncertainty

  !> What a study says of one output. Only the arrays of the study's method are allocated.
  type, public :: emuq_sensitivity_result
    real(dp) :: mean = 0, variance = 0
    !> The input or group most worth learning, or 0 if there is none, and whether it stands clear.
    integer :: best = 0
    logical :: clear = .false.
    !> Sobol' indices, for each input or group.
    type(emuq_interval), allocatable :: first_order(:), total(:)
    !> Morris's mu, mu* and sigma.
    type(emuq_interval), allocatable :: mu(:), mu_star(:), sigma(:)
    !> main_effect(k, j) is the effect of input j at the value grid(k, j).
    type(emuq_interval), allocatable :: main_effect(:, :)
    real(dp), allocatable :: grid(:, :)
  end type emuq_sensitivity_result

  !> A study of Sobol' indices, of main effects, or by Morris's method.
  type, extends(emuq_algorithm), public :: emuq_sensitivity
  contains
    procedure :: init => sensitivity_init
    procedure :: run => sensitivity_run
    procedure :: run_each => sensitivity_run_each
    procedure :: emulate => sensitivity_emulate
    procedure :: results => sensitivity_results
    procedure :: info => sensitivity_info
  end type emuq_sensitivity
