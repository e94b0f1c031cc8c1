  ! Sensitivity analysis.

  !> Starts a study of a simulator whose inputs follow the independent priors.
  !>
  !> - method is "sobol", the default, "main_effects" or "morris". There is one output by default.
  !> - groups(j, g) says whether input j is in group g. Without it, each input has its own results.
  !> - rows is the sample size, best a power of two, and points the length of a main-effect curve.
  !> - sampling is "sobol", the default, or "random".
  !> - The other options are those of emuq_sensitivity_options in emuq.h.
  subroutine sensitivity_init(self, priors, method, outputs, groups, rows, points, level, &
      resamples, realisations, joint_points, sampling, batch, seed, stat, errmsg)
    class(emuq_sensitivity), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    character(len=*), intent(in), optional :: method, sampling
    logical, intent(in), optional :: groups(:, :)
    integer, intent(in), optional :: outputs, rows, points, resamples, realisations, joint_points
    integer, intent(in), optional :: batch, seed
    real(dp), intent(in), optional :: level
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_sensitivity_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    integer(i32), allocatable :: members(:, :)
    character(len=12) :: methods(3), samplings(2)
    integer(i64) :: block_size, scratch_size
    methods(EMUQ_METHOD_SOBOL) = "sobol"
    methods(EMUQ_METHOD_MAIN_EFFECTS) = "main_effects"
    methods(EMUQ_METHOD_MORRIS) = "morris"
    samplings(EMUQ_SAMPLING_SOBOL) = "sobol"
    samplings(EMUQ_SAMPLING_RANDOM) = "random"
    c%status = emuq_c_sensitivity_defaults(options)
    call choose(c, "method", method, methods, options%method)
    call choose(c, "sampling", sampling, samplings, options%sampling)
    options%rows = given_or(rows, options%rows)
    options%points = given_or(points, options%points)
    options%resamples = given_or(resamples, options%resamples)
    options%realisations = given_or(realisations, options%realisations)
    options%joint_points = given_or(joint_points, options%joint_points)
    options%batch = given_or(batch, options%batch)
    options%seed = given_or(seed, options%seed)
    if (present(level)) options%level = level
    if (present(groups)) then
      call need_extent(c, "groups", "rows", size(groups, 1), size(priors))
      allocate (members(size(groups, 1), size(groups, 2)))
      members(:, :) = merge(1_i32, 0_i32, groups)
    else
      allocate (members(size(priors), 0))
    end if
    call gather(c, priors, raw)
    if (c%ok()) c%status = emuq_c_sensitivity_size(c%h, options, size(raw, kind=i64), &
        given_or(outputs, 1_i64), size(members, 2, i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_sensitivity_init(c%h, options, size(raw, kind=i64), raw, &
        given_or(outputs, 1_i64), size(members, 2, i64), members)
    call commit(c, self)
    call c%finish("emuq_sensitivity%init", stat, errmsg)
  end subroutine sensitivity_init

  !> Runs to the end, with a simulator that takes a whole batch. A NaN is an error, and its batch
  !> stays open to be answered again.
  recursive subroutine sensitivity_run(self, simulate, stat, errmsg)
    class(emuq_sensitivity), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive(self, simulate, "emuq_sensitivity%run", stat, errmsg)
  end subroutine sensitivity_run

  !> The same, one simulation a call.
  recursive subroutine sensitivity_run_each(self, simulate, stat, errmsg)
    class(emuq_sensitivity), intent(inout), target :: self
    procedure(emuq_run_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive_each(self, simulate, "emuq_sensitivity%run_each", stat, errmsg)
  end subroutine sensitivity_run_each

  !> Answers the whole of a new study from an emulator, whose uncertainty widens the intervals.
  subroutine sensitivity_emulate(self, emulator, stat, errmsg)
    class(emuq_sensitivity), intent(inout), target :: self
    class(emuq_surrogate), intent(in), target :: emulator
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_handle) :: h
    integer(i64) :: bytes
    call c%attach(self)
    call find_block(c, emulator, h)
    if (c%ok()) c%status = emuq_c_sensitivity_emulate_size(c%h, h%block_size, h%block, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_sensitivity_emulate(c%h, h%block_size, h%block)
    call c%finish("emuq_sensitivity%emulate", stat, errmsg)
  end subroutine sensitivity_emulate

  subroutine attach_study(c, study, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_sensitivity), intent(in), target :: study
    type(emuq_sensitivity_info), intent(out) :: info
    type(emuq_c_sensitivity_info) :: raw
    call c%attach(study)
    if (c%ok()) c%status = emuq_c_sensitivity_describe(c%h, raw)
    info = emuq_plain(raw)
  end subroutine attach_study

  !> The study's sizes, and how many of its planned simulations are done.
  type(emuq_sensitivity_info) function sensitivity_info(self, stat, errmsg) result(info)
    class(emuq_sensitivity), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_study(c, self, info)
    call c%finish("emuq_sensitivity%info", stat, errmsg)
  end function sensitivity_info

  !> What the whole batches so far say of each output.
  subroutine sensitivity_results(self, results, stat, errmsg)
    class(emuq_sensitivity), intent(in), target :: self
    type(emuq_sensitivity_result), allocatable, intent(out) :: results(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_sensitivity_info) :: info
    type(emuq_c_sensitivity_output), allocatable :: summaries(:)
    type(emuq_c_interval), allocatable :: raw(:, :, :)
    integer :: j
    call attach_study(c, self, info)
    allocate (results(info%outputs), summaries(info%outputs), raw(info%results, info%outputs, 3))
    if (c%ok()) c%status = emuq_c_sensitivity_summary(c%h, long(info%outputs), summaries)
    select case (info%method)
    case (EMUQ_METHOD_SOBOL)
      call fetch([EMUQ_STATISTIC_FIRST_ORDER, EMUQ_STATISTIC_TOTAL])
    case (EMUQ_METHOD_MORRIS)
      call fetch([EMUQ_STATISTIC_MORRIS_MEAN, EMUQ_STATISTIC_MORRIS_SIZE, EMUQ_STATISTIC_MORRIS_SD])
    case default
      call fetch([EMUQ_STATISTIC_MAIN_EFFECT])
    end select
    do j = 1, info%outputs
      if (c%ok()) call fill(results(j), summaries(j), raw(:, j, :))
    end do
    call c%finish("emuq_sensitivity%results", stat, errmsg)
  contains
    subroutine fetch(statistics)
      integer(i32), intent(in) :: statistics(:)
      integer :: k
      do k = 1, size(statistics)
        if (c%ok()) c%status = emuq_c_sensitivity_results(c%h, statistics(k), long(info%results), &
            long(info%outputs), raw(:, :, k))
      end do
    end subroutine fetch

    subroutine fill(found, summary, statistics)
      type(emuq_sensitivity_result), intent(out) :: found
      type(emuq_c_sensitivity_output), intent(in) :: summary
      type(emuq_c_interval), intent(in) :: statistics(:, :)
      found%mean = summary%mean
      found%variance = summary%variance
      found%best = max(int(summary%best), 0)
      found%clear = summary%clear /= 0
      select case (info%method)
      case (EMUQ_METHOD_SOBOL)
        call keep_intervals(statistics(:, 1), found%first_order)
        call keep_intervals(statistics(:, 2), found%total)
      case (EMUQ_METHOD_MORRIS)
        call keep_intervals(statistics(:, 1), found%mu)
        call keep_intervals(statistics(:, 2), found%mu_star)
        call keep_intervals(statistics(:, 3), found%sigma)
      case default
        allocate (found%main_effect(info%points, info%dim), found%grid(info%points, info%dim))
        found%main_effect(:, :) = reshape(plain_interval(statistics(:, 1)), shape(found%grid))
        c%status = emuq_c_sensitivity_grid(c%h, long(info%points), long(info%dim), found%grid)
      end select
    end subroutine fill
  end subroutine sensitivity_results
