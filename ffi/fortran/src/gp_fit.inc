  ! Fitting, inspecting and exporting an emulator.

  !> Fits the outputs y(i) at the points x(:, i), by marginal likelihood.
  !>
  !> - kernel is "se", "matern32", "matern52" or "cauchy". By default it is chosen.
  !> - trend is "zero", "constant" or "linear".
  !> - Naming any part of the model turns off the transform of the output and warps of the inputs.
  !>   `transforms` turns them on or off whatever is named.
  !> - Giving variance, lengthscale or nugget fixes it. lengthscale has one value for all inputs or
  !>   one for each, and those that are EMUQ_ESTIMATE stay free.
  !> - restarts adds searches from random starting points.
  subroutine gp_fit(self, x, y, kernel, trend, variance, lengthscale, nugget, restarts, &
      transforms, stat, errmsg)
    class(emuq_gp), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:)
    logical, intent(in), optional :: transforms
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: variance, lengthscale(:), nugget
    integer, intent(in), optional :: restarts
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_options) :: options
    real(dp), allocatable, target :: scales(:)
    integer(i64) :: dim, n, block_size, scratch_size
    dim = size(x, 1)
    n = size(x, 2)
    call choose_model(c, options, kernel, trend, variance, nugget, restarts, transforms)
    call need_extent(c, "x", "columns", size(x, 2), size(y))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    if (c%ok()) c%status = emuq_c_gp_size(c%h, options, dim, n, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_gp_fit(c%h, options, dim, n, x, y, c_loc(scales(1)))
    call commit(c, self)
    call c%finish("emuq_gp%fit", stat, errmsg)
  end subroutine gp_fit

  !> The same, for a simulator with one input.
  subroutine gp_fit_line(self, x, y, kernel, trend, variance, lengthscale, nugget, restarts, &
      transforms, stat, errmsg)
    class(emuq_gp), intent(inout) :: self
    real(dp), intent(in) :: x(:), y(:)
    logical, intent(in), optional :: transforms
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: variance, lengthscale, nugget
    integer, intent(in), optional :: restarts
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: scales(1)
    scales = EMUQ_ESTIMATE
    if (present(lengthscale)) scales = lengthscale
    call gp_fit(self, reshape(x, [1, size(x)]), y, kernel, trend, variance, scales, nugget, &
        restarts, transforms, stat, errmsg)
  end subroutine gp_fit_line

  !> Conditions on one more run in O(n**2), with the hyperparameters as they are. A full block
  !> grows by a share of its size, so copying is rare.
  subroutine gp_add_run(self, x, y, stat, errmsg)
    class(emuq_gp), intent(inout), target :: self
    real(dp), intent(in) :: x(:), y
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_gp_info) :: info
    type(emuq_c_handle) :: old
    integer(i64) :: capacity, bytes
    logical :: full
    call attach_gp(c, self, info)
    call need_size(c, "x", x, info%dim)
    full = info%runs == info%capacity
    if (full) then
      capacity = info%runs + max(8, info%runs/8)
      if (c%ok()) c%status = emuq_c_gp_resize_size(c%h, capacity, bytes)
      call prepare_copy(c, bytes, old)
      if (c%ok()) c%status = emuq_c_gp_resize(old, capacity, bytes, c%h%block)
      call take_up_copy(c, old)
    end if
    if (c%ok()) c%status = emuq_c_gp_add_run(c%h, size(x, kind=i64), x, y)
    if (full) call commit(c, self)
    call c%finish("emuq_gp%add_run", stat, errmsg)
  end subroutine gp_add_run

  !> A trimmed copy for a small device. With precision 32, the default, it refits with a nugget that
  !> single precision can carry, and refuses if its mean strays by more than `tolerance` times the
  !> outputs' standard deviation. contents is "full", the default, or "mean_only".
  subroutine gp_export(self, copy, precision, contents, tolerance, report, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    type(emuq_gp), intent(inout) :: copy
    integer, intent(in), optional :: precision
    character(len=*), intent(in), optional :: contents
    real(dp), intent(in), optional :: tolerance
    type(emuq_gp_export_info), intent(out), optional :: report
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_export_options) :: options
    type(emuq_c_gp_export_info) :: errors
    type(emuq_c_handle) :: old
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_gp_export_defaults(options)
    if (present(precision)) options%precision = int(precision, i32)
    if (present(tolerance)) options%tolerance = tolerance
    call choose(c, "contents", contents, contents_names, options%contents)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gp_export_size(c%h, options, block_size, scratch_size)
    call c%reserve(scratch_size)
    call prepare_copy(c, block_size, old)
    if (c%ok()) c%status = emuq_c_gp_export(old, options, block_size, c%h%block, errors)
    call take_up_copy(c, old)
    call commit(c, copy)
    if (present(report)) report = emuq_plain(errors)
    call c%finish("emuq_gp%export", stat, errmsg)
  end subroutine gp_export

  !> Moves the call to a new block, and gives a handle for the one that is to be copied there.
  subroutine prepare_copy(c, bytes, old)
    type(emuq_c_call), intent(inout), target :: c
    integer(i64), intent(in) :: bytes
    type(emuq_c_handle), intent(out) :: old
    old = c%h
    call prepare(c, bytes)
    if (.not. c%ok()) old = c%h
  end subroutine prepare_copy

  subroutine take_up_copy(c, old)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_c_handle), intent(in) :: old
    type(emuq_c_info) :: copy
    if (.not. c%ok()) c%h = old
    if (c%ok()) c%status = emuq_c_describe(c%h, copy)
    call c%reserve(copy%scratch_size)
  end subroutine take_up_copy

  !> Writes source code that defines the emulator as an array called `name`, for firmware to use in
  !> place. language is "c", the default, or "rust".
  subroutine gp_write_source(self, file, name, language, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    character(len=*), intent(in) :: file, name
    character(len=*), intent(in), optional :: language
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32) :: code
    code = EMUQ_LANGUAGE_C
    call choose(c, "language", language, language_names, code)
    call c%attach(self)
    call c%write_source(file, name, code)
    call c%finish("emuq_gp%write_source", stat, errmsg)
  end subroutine gp_write_source

  subroutine attach_gp(c, gp, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_gp), intent(in), target :: gp
    type(emuq_gp_info), intent(out) :: info
    call c%attach(gp)
    if (c%ok()) call describe_gp(c, gp, info)
  end subroutine attach_gp

  subroutine describe_gp(c, gp, info)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_gp), intent(in) :: gp
    type(emuq_gp_info), intent(out) :: info
    type(emuq_c_gp_info) :: raw
    if (gp%memory%holds%precision == 32) then
      c%status = emuq_c_gp_describe_f32(c%h, raw)
    else
      c%status = emuq_c_gp_describe(c%h, raw)
    end if
    info = emuq_plain(raw)
  end subroutine describe_gp

  !> The emulator's sizes and fitted values.
  type(emuq_gp_info) function gp_info(self, stat, errmsg) result(info)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_gp(c, self, info)
    call c%finish("emuq_gp%info", stat, errmsg)
  end function gp_info

  !> The form that the fit took, beyond its kernel and trend. `summary` puts it in words.
  type(emuq_gp_choices_info) function gp_choices(self, stat, errmsg) result(choices)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_choices_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gp_choices(c%h, raw)
    choices = emuq_plain(raw)
    call c%finish("emuq_gp%choices", stat, errmsg)
  end function gp_choices

  !> Each input's share of the mean's squared slope at the runs.
  function gp_activity(self, stat, errmsg) result(activity)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: activity(:)
    integer(i32) :: active(self%inputs)
    call c%attach(self)
    allocate (activity(self%inputs))
    if (c%ok()) c%status = emuq_c_gp_activity(c%h, long(self%inputs), activity, active)
    call c%finish("emuq_gp%activity", stat, errmsg)
  end function gp_activity

  !> Each input's length scale.
  function gp_lengthscale(self, stat, errmsg) result(lengthscale)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: lengthscale(:), lower(:), upper(:)
    type(emuq_gp_info) :: info
    call attach_gp(c, self, info)
    allocate (lengthscale(info%dim), lower(info%dim), upper(info%dim))
    if (c%ok()) c%status = emuq_c_gp_inputs(c%h, long(info%dim), lengthscale, lower, upper)
    call c%finish("emuq_gp%lengthscale", stat, errmsg)
  end function gp_lengthscale

  !> The trend's estimates: the constant, then any slopes.
  function gp_coefficients(self, stat, errmsg) result(coefficients)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: coefficients(:)
    type(emuq_gp_info) :: info
    call attach_gp(c, self, info)
    allocate (coefficients(info%terms))
    if (c%ok()) c%status = emuq_c_gp_coefficients(c%h, long(info%terms), coefficients)
    call c%finish("emuq_gp%coefficients", stat, errmsg)
  end function gp_coefficients

  !> The training runs, in the order given.
  subroutine gp_training(self, x, y, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :), y(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_gp_info) :: info
    call attach_gp(c, self, info)
    allocate (x(info%dim, info%runs), y(info%runs))
    if (c%ok()) c%status = emuq_c_gp_training(c%h, long(info%dim), long(info%runs), x, y)
    call c%finish("emuq_gp%training", stat, errmsg)
  end subroutine gp_training

  !> The log marginal likelihood, with a prior of density 1 on the trend's coefficients.
  real(dp) function gp_log_marginal(self, stat, errmsg) result(log_marginal)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    log_marginal = emuq_nan()
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gp_log_marginal(c%h, log_marginal)
    call c%finish("emuq_gp%log_marginal", stat, errmsg)
  end function gp_log_marginal

  !> Its slopes in the logarithm of each length scale, then of the variance, then of the nugget.
  function gp_log_marginal_gradient(self, stat, errmsg) result(slopes)
    class(emuq_gp), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: slopes(:)
    type(emuq_gp_info) :: info
    call attach_gp(c, self, info)
    allocate (slopes(info%dim + 2))
    if (c%ok()) c%status = emuq_c_gp_log_marginal_gradient(c%h, long(info%dim + 2), slopes)
    call c%finish("emuq_gp%log_marginal_gradient", stat, errmsg)
  end function gp_log_marginal_gradient

  !> The mean and variance of each run's output given all the others, with the nugget included.
  subroutine gp_leave_one_out(self, mean, variance, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(out) :: mean(:), variance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_gp_info) :: info
    call attach_gp(c, self, info)
    call need_size(c, "mean", mean, info%runs)
    call need_size(c, "variance", variance, info%runs)
    if (c%ok()) c%status = emuq_c_gp_leave_one_out(c%h, long(info%runs), mean, variance)
    call c%finish("emuq_gp%leave_one_out", stat, errmsg)
  end subroutine gp_leave_one_out
