  ! Simulators that switch or are stochastic.

  !> Fits a Gaussian-process classifier to labels, which may be any 2 to 32 different integers.
  !> `variance` is the latent process's, and sharpens the boundary.
  subroutine emulator_fit_classifier(self, x, labels, variance, lengthscale, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :)
    integer, intent(in) :: labels(:)
    real(dp), intent(in), optional :: variance, lengthscale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_classifier_options) :: options
    real(dp), allocatable, target :: scales(:)
    integer(i32), allocatable :: classes(:)
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_classifier_defaults(options)
    if (present(variance)) options%variance = variance
    call need_extent(c, "x", "columns", size(x, 2), size(labels))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    allocate (classes(size(labels)))
    classes(:) = int(labels, i32)
    if (c%ok()) c%status = emuq_c_classifier_size(c%h, size(x, 1, i64), size(x, 2, i64), classes, &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_classifier_fit(c%h, options, size(x, 1, i64), size(x, 2, i64), &
        x, classes, c_loc(scales(1)))
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_classifier", stat, errmsg)
  end subroutine emulator_fit_classifier

  !> Fits a classifier to the regimes, and an emulator to each that is not constant. Without labels,
  !> up to `most` regimes are found from atoms, gaps and jumps in y, and labelled from 1.
  subroutine emulator_fit_regimes(self, x, y, labels, most, kernel, trend, nugget, restarts, &
      transforms, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:)
    integer, intent(in), optional :: labels(:), most, restarts
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: nugget
    logical, intent(in), optional :: transforms
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_regimes_options) :: options
    type(emuq_c_gp_options) :: part
    integer(i32), allocatable, target :: classes(:)
    type(c_ptr) :: address
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_regimes_defaults(options)
    options%most = given_or(most, options%most)
    call choose_model(c, part, kernel, trend, nugget=nugget, restarts=restarts, &
        transforms=transforms)
    call need_extent(c, "x", "columns", size(x, 2), size(y))
    address = c_null_ptr
    if (present(labels)) then
      call need_extent(c, "labels", "values", size(labels), size(y))
      allocate (classes(size(labels)))
      classes(:) = int(labels, i32)
      if (size(labels) > 0) address = c_loc(classes(1))
    end if
    if (c%ok()) c%status = emuq_c_regimes_size(c%h, options, part, size(x, 1, i64), &
        size(x, 2, i64), address, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_regimes_fit(c%h, options, part, size(x, 1, i64), &
        size(x, 2, i64), x, y, address)
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_regimes", stat, errmsg)
  end subroutine emulator_fit_regimes

  !> The labels of the regimes or classes, in increasing order; the value of each that is constant,
  !> or else NaN; and the label of each training run.
  subroutine emulator_regimes(self, labels, constant, run_labels, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    integer, allocatable, intent(out) :: labels(:)
    real(dp), allocatable, intent(out), optional :: constant(:)
    integer, allocatable, intent(out), optional :: run_labels(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    integer(i32), allocatable :: classes(:), runs(:), each(:)
    real(dp), allocatable :: levels(:)
    integer(i64) :: regimes
    regimes = 0
    call attach_emulator(c, self, info)
    if (c%ok()) c%status = emuq_c_regimes_count(c%h, regimes)
    allocate (labels(regimes), classes(regimes), runs(regimes), levels(regimes), each(info%runs))
    if (c%ok()) c%status = emuq_c_regimes_describe(c%h, regimes, classes, runs, levels)
    if (c%ok()) labels(:) = classes
    if (present(constant)) call move_alloc(levels, constant)
    if (present(run_labels)) then
      allocate (run_labels(info%runs))
      if (c%ok()) c%status = emuq_c_regimes_labels(c%h, long(info%runs), each)
      if (c%ok()) run_labels(:) = each
    end if
    call c%finish("emuq_emulator%regimes", stat, errmsg)
  end subroutine emulator_regimes

  !> The probability of each regime or class at each point, with the rows in order of label.
  subroutine emulator_probabilities(self, x, probabilities, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: probabilities(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i64) :: regimes
    regimes = 0
    call attach_single(c, self, size(x, 1), "probabilities")
    if (c%ok()) c%status = emuq_c_regimes_count(c%h, regimes)
    call need_shape(c, "probabilities", probabilities, int(regimes), size(x, 2))
    if (c%ok()) c%status = emuq_c_regimes_probabilities(c%h, size(x, 1, i64), regimes, &
        size(x, 2, i64), x, probabilities)
    call c%finish("emuq_emulator%probabilities", stat, errmsg)
  end subroutine emulator_probabilities

  !> Fits a simulator whose noise variance changes with the inputs. Runs at equal points are
  !> replicates; none are needed.
  subroutine emulator_fit_stochastic(self, x, y, kernel, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:)
    character(len=*), intent(in), optional :: kernel
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_stochastic_options) :: options
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_stochastic_defaults(options)
    call choose(c, "kernel", kernel, kernel_names, options%kernel)
    call need_extent(c, "x", "columns", size(x, 2), size(y))
    if (c%ok()) c%status = emuq_c_stochastic_size(c%h, size(x, 1, i64), size(x, 2, i64), x, &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_stochastic_fit(c%h, options, size(x, 1, i64), size(x, 2, i64), &
        x, y)
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_stochastic", stat, errmsg)
  end subroutine emulator_fit_stochastic

  !> The variance of a stochastic simulator's run about its mean, at each point.
  subroutine emulator_noise(self, x, variance, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: variance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_single(c, self, size(x, 1), "variance")
    call need_size(c, "variance", variance, size(x, 2))
    if (c%ok()) c%status = emuq_c_stochastic_noise(c%h, size(x, 1, i64), size(x, 2, i64), x, &
        variance)
    call c%finish("emuq_emulator%noise", stat, errmsg)
  end subroutine emulator_noise

  !> The number of distinct points among a stochastic simulator's runs.
  integer function emulator_distinct(self, stat, errmsg) result(distinct)
    class(emuq_emulator), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i64) :: points
    points = 0
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_stochastic_distinct(c%h, points)
    distinct = int(points)
    call c%finish("emuq_emulator%distinct", stat, errmsg)
  end function emulator_distinct
