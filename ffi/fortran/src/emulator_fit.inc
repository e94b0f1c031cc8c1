  ! Fitting emulators of any size, and of many outputs.

  subroutine choose_model(c, options, kernel, trend, variance, nugget, restarts, transforms)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_c_gp_options), intent(out) :: options
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: variance, nugget
    integer, intent(in), optional :: restarts
    logical, intent(in), optional :: transforms
    if (c%ok()) c%status = emuq_c_gp_defaults(options)
    call choose(c, "kernel", kernel, kernel_names, options%kernel)
    call choose(c, "trend", trend, trend_names, options%trend)
    if (present(variance)) options%variance = variance
    if (present(nugget)) options%nugget = nugget
    options%restarts = given_or(restarts, options%restarts)
    if (present(transforms)) then
      options%transforms = merge(EMUQ_TRANSFORMS_ON, EMUQ_TRANSFORMS_OFF, transforms)
    end if
  end subroutine choose_model

  !> A length scale for each input, from none, from one for all, or from one for each.
  subroutine spread_scales(c, dim, lengthscale, scales)
    type(emuq_c_call), intent(inout) :: c
    integer, intent(in) :: dim
    real(dp), intent(in), optional :: lengthscale(:)
    real(dp), allocatable, intent(out) :: scales(:)
    allocate (scales(dim))
    scales = EMUQ_ESTIMATE
    if (.not. present(lengthscale)) return
    if (size(lengthscale) == 1) then
      scales = lengthscale(1)
    else
      call need_size(c, "lengthscale", lengthscale, dim)
      if (c%ok()) scales(:) = lengthscale
    end if
  end subroutine spread_scales

  !> As emuq_gp%fit, for any number of runs. method is "automatic", the default, "exact" or
  !> "sparse". `inducing` is the most inducing runs that a sparse fit may have.
  subroutine emulator_fit_1(self, x, y, kernel, trend, variance, lengthscale, nugget, restarts, &
      transforms, method, inducing, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:)
    character(len=*), intent(in), optional :: kernel, trend, method
    real(dp), intent(in), optional :: variance, lengthscale(:), nugget
    integer, intent(in), optional :: restarts, inducing
    logical, intent(in), optional :: transforms
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_options) :: options
    real(dp), allocatable, target :: scales(:)
    character(len=9) :: methods(3)
    integer(i64) :: block_size, scratch_size
    integer(i32) :: code
    methods(EMUQ_METHOD_AUTOMATIC) = "automatic"
    methods(EMUQ_METHOD_EXACT) = "exact"
    methods(EMUQ_METHOD_SPARSE) = "sparse"
    code = EMUQ_METHOD_AUTOMATIC
    call choose(c, "method", method, methods, code)
    call choose_model(c, options, kernel, trend, variance, nugget, restarts, transforms)
    call need_extent(c, "x", "columns", size(x, 2), size(y))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    if (c%ok()) c%status = emuq_c_emulator_size(c%h, options, code, given_or(inducing, 0_i64), &
        size(x, 1, i64), size(x, 2, i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_emulator_fit(c%h, options, code, given_or(inducing, 0_i64), &
        size(x, 1, i64), size(x, 2, i64), x, y, c_loc(scales(1)))
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit", stat, errmsg)
  end subroutine emulator_fit_1

  !> Fits a Gaussian process to each row of y. A NaN leaves that run out of that output alone.
  subroutine emulator_fit_2(self, x, y, kernel, trend, variance, lengthscale, nugget, restarts, &
      transforms, input_names, output_names, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:, :)
    character(len=*), intent(in), optional :: kernel, trend, input_names(:), output_names(:)
    real(dp), intent(in), optional :: variance, lengthscale(:), nugget
    integer, intent(in), optional :: restarts
    logical, intent(in), optional :: transforms
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_options) :: options
    real(dp), allocatable, target :: scales(:)
    character(len=:), allocatable :: inputs, outputs
    integer(i64) :: block_size, scratch_size
    call choose_model(c, options, kernel, trend, variance, nugget, restarts, transforms)
    call need_extent(c, "x", "columns", size(x, 2), size(y, 2))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    call join_names(input_names, inputs)
    call join_names(output_names, outputs)
    if (c%ok()) c%status = emuq_c_independent_size(c%h, options, size(x, 1, i64), &
        size(y, 1, i64), size(x, 2, i64), inputs, outputs, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_independent_fit(c%h, options, size(x, 1, i64), size(y, 1, i64), &
        size(x, 2, i64), x, y, c_loc(scales(1)), inputs, outputs)
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit", stat, errmsg)
  end subroutine emulator_fit_2

  !> Fits rows of y that share one correlation matrix, each with its own trend and variance. The
  !> nugget is the noise's variance over the process variance.
  subroutine emulator_fit_shared(self, x, y, kernel, trend, lengthscale, nugget, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:, :)
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: lengthscale(:), nugget
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_shared_options) :: options
    real(dp), allocatable, target :: scales(:)
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_shared_defaults(options)
    call choose(c, "kernel", kernel, kernel_names, options%kernel)
    call choose(c, "trend", trend, trend_names, options%trend)
    if (present(nugget)) options%nugget = nugget
    call need_extent(c, "x", "columns", size(x, 2), size(y, 2))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    if (c%ok()) c%status = emuq_c_shared_size(c%h, options, size(x, 1, i64), size(y, 1, i64), &
        size(x, 2, i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_shared_fit(c%h, options, size(x, 1, i64), size(y, 1, i64), &
        size(x, 2, i64), x, y, c_loc(scales(1)))
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_shared", stat, errmsg)
  end subroutine emulator_fit_shared

  !> Each output's process variance, after fit_shared.
  function emulator_variances(self, stat, errmsg) result(variances)
    class(emuq_emulator), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: variances(:)
    type(emuq_emulator_info) :: info
    call attach_emulator(c, self, info)
    allocate (variances(info%outputs))
    if (c%ok()) c%status = emuq_c_shared_variances(c%h, long(info%outputs), variances)
    call c%finish("emuq_emulator%variances", stat, errmsg)
  end function emulator_variances

  !> Fits a Gaussian process to each principal component of the fields y(:, i). What the components
  !> miss is kept in the variance. share, modes and weights are as in emuq_expansion%of_matrix.
  subroutine emulator_fit_components(self, x, y, share, modes, weights, kernel, trend, &
      lengthscale, restarts, transforms, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:, :)
    real(dp), intent(in), optional :: share, weights(:), lengthscale(:)
    integer, intent(in), optional :: modes, restarts
    character(len=*), intent(in), optional :: kernel, trend
    logical, intent(in), optional :: transforms
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gp_options) :: options
    type(emuq_c_expansion_options) :: truncation
    real(dp), allocatable, target :: scales(:), areas(:)
    integer(i64) :: block_size, scratch_size
    call choose_truncation(c, truncation, share, modes, weights, size(y, 1))
    call choose_model(c, options, kernel, trend, restarts=restarts, transforms=transforms)
    call need_extent(c, "x", "columns", size(x, 2), size(y, 2))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    if (c%ok()) c%status = emuq_c_components_size(c%h, options, truncation, size(x, 1, i64), &
        size(y, 1, i64), size(x, 2, i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_components_fit(c%h, options, truncation, size(x, 1, i64), &
        size(y, 1, i64), size(x, 2, i64), x, y, c_loc(scales(1)), address_of_copy(weights, areas))
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_components", stat, errmsg)
  end subroutine emulator_fit_components
