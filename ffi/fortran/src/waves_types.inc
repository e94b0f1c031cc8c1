  ! The types of history matching in waves.

  !> What an output should match: a value, an interval, a bound, or by default nothing.
  type, public :: emuq_target
    real(dp) :: lower = transfer(ibset(infinity_bits, 63), 1.0_dp)
    real(dp) :: upper = transfer(infinity_bits, 1.0_dp)
    !> The standard deviations of the observation's error, and of the simulator's discrepancy.
    real(dp) :: sd = 0, discrepancy = 0
    logical, private :: overstated = .false.
  end type emuq_target

  interface emuq_target
    module procedure new_target
  end interface emuq_target

  !> A study that runs a simulator in waves, and rules out the inputs that cannot match.
  type, extends(emuq_algorithm), public :: emuq_waves
  contains
    procedure :: init => waves_init
    procedure :: run => waves_run
    procedure :: run_each => waves_run_each
    procedure :: info => waves_info
    procedure :: message => waves_message
    procedure :: targets => waves_targets
    procedure :: runs => waves_runs
    procedure :: matches => waves_matches
    procedure :: waves => waves_history
    procedure :: checks => waves_checks
    procedure :: leave_one_out => waves_leave_one_out
    procedure :: conflicts => waves_conflicts
    procedure :: predict => waves_predict
    procedure :: draws => waves_draws
    procedure :: pair_grid => waves_pair_grid
  end type emuq_waves

  !> One run of a study.
  type, public :: emuq_waves_run
    integer :: wave = 0
    !> Whether it lacks an output that has a target, and whether its point matches.
    logical :: failed = .false., match = .false.
    !> The largest score of its own outputs; NaN if it has none.
    real(dp) :: implausibility = 0
    !> The first wave that rules its inputs out, or -1.
    integer :: ruled_out_by = -1
  end type emuq_waves_run

  !> One wave. It has the fields of emuq_wave in emuq.h.
  type, public :: emuq_wave
    integer :: wave = 0, runs = 0, failed = 0, matches = 0, emulators = 0
    real(dp) :: volume = 0, volume_error = 0, lost = 0, match_share = 0, caution = 0
  end type emuq_wave

  !> One output's emulator in one wave. It has the fields of emuq_waves_check in emuq.h.
  type, public :: emuq_waves_check
    !> An EMUQ_CHECK_ code.
    integer :: verdict = 0
    integer :: points = 0
    real(dp) :: widening = 0, error = 0, coverage = 0, cuts = 0, cuts_alone = 0
    logical :: relaxed = .false.
    character(len=waves_sentence_size) :: message = ""
  end type emuq_waves_check

  !> A training point as the others predict it, with a 95% interval and the error's normal score.
  type, public :: emuq_waves_point
    integer :: run = 0
    real(dp) :: observed = 0, predicted = 0, lower = 0, upper = 0, score = 0
  end type emuq_waves_point
