  ! Predicting with an emulator. Threads may share one.

  !> The mean of the function at each point x(:, i), and if asked its variance, which leaves out the
  !> nugget. `outside` flags points beyond the training range of some input.
  subroutine gp_predict(self, x, mean, variance, outside, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    logical, intent(out), optional :: outside(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call predict(self, size(x, 1), size(x, 2), x, mean, variance, outside, stat, errmsg)
  end subroutine gp_predict

  !> The same, for an emulator with one input.
  subroutine gp_predict_line(self, x, mean, variance, outside, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    logical, intent(out), optional :: outside(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call predict(self, 1, size(x), x, mean, variance, outside, stat, errmsg)
  end subroutine gp_predict_line

  !> The same, at one point.
  subroutine gp_predict_point(self, x, mean, variance, outside, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: mean
    real(dp), intent(out), optional :: variance
    logical, intent(out), optional :: outside
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp) :: means(1), variances(1)
    logical :: flags(1)
    call attach_inputs(c, self, size(x), "values")
    if (present(variance)) then
      call predict_moments(c, self, size(x), 1, x, means, variances)
      if (c%ok()) variance = variances(1)
    else
      call predict_moments(c, self, size(x), 1, x, means)
    end if
    if (c%ok()) mean = means(1)
    if (present(outside)) then
      call flag_outside(c, self, size(x), 1, x, flags)
      if (c%ok()) outside = flags(1)
    end if
    call c%finish("emuq_gp%predict", stat, errmsg)
  end subroutine gp_predict_point

  subroutine predict(gp, dim, n, x, mean, variance, outside, stat, errmsg)
    class(emuq_gp), intent(in), target :: gp
    integer, intent(in) :: dim, n
    real(dp), intent(in) :: x(dim, n)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    logical, intent(out), optional :: outside(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_inputs(c, gp, dim, "rows")
    call need_size(c, "mean", mean, n)
    call need_size(c, "variance", variance, n)
    if (present(outside)) then
      call need_extent(c, "outside", "values", size(outside), n)
      call flag_outside(c, gp, dim, n, x, outside)
    end if
    call predict_moments(c, gp, dim, n, x, mean, variance)
    call c%finish("emuq_gp%predict", stat, errmsg)
  end subroutine predict

  !> An export in single precision predicts as it would on its device.
  subroutine predict_moments(c, gp, dim, n, x, mean, variance)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_gp), intent(in) :: gp
    integer, intent(in) :: dim, n
    real(dp), intent(in) :: x(dim, n)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    real(c_float), allocatable :: means(:), variances(:)
    if (.not. c%ok()) return
    if (gp%memory%holds%precision == 32) then
      allocate (means(n), variances(n))
      if (present(variance)) then
        c%status = emuq_c_gp_predict_f32(c%h, long(dim), long(n), single(x), means, variances)
        if (c%ok()) variance = variances
      else
        c%status = emuq_c_gp_mean_f32(c%h, long(dim), long(n), single(x), means)
      end if
      if (c%ok()) mean = means
    else if (present(variance)) then
      c%status = emuq_c_gp_predict(c%h, long(dim), long(n), x, mean, variance)
    else
      c%status = emuq_c_gp_mean(c%h, long(dim), long(n), x, mean)
    end if
  end subroutine predict_moments

  subroutine flag_outside(c, gp, dim, n, x, outside)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_gp), intent(in) :: gp
    integer, intent(in) :: dim, n
    real(dp), intent(in) :: x(dim, n)
    logical, intent(out) :: outside(:)
    integer(i32), allocatable :: flags(:)
    if (.not. c%ok()) return
    allocate (flags(n))
    if (gp%memory%holds%precision == 32) then
      c%status = emuq_c_gp_outside_f32(c%h, long(dim), long(n), single(x), flags)
    else
      c%status = emuq_c_gp_outside(c%h, long(dim), long(n), x, flags)
    end if
    if (c%ok()) outside = flags /= 0
  end subroutine flag_outside

  !> A value that would overflow, and so trap, becomes a NaN for the library to refuse.
  elemental real(c_float) function single(x)
    real(dp), intent(in) :: x
    integer(i64) :: largest
    largest = transfer(real(huge(single), dp), largest)
    single = real(merge(x, emuq_nan(), ibclr(transfer(x, largest), 63) <= largest), c_float)
  end function single

  !> Attaches an emulator, which must have as many inputs as x has `things`.
  subroutine attach_inputs(c, gp, dim, things)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_gp), intent(in), target :: gp
    integer, intent(in) :: dim
    character(len=*), intent(in) :: things
    call c%attach(gp)
    call need_extent(c, "x", things, dim, gp%inputs)
  end subroutine attach_inputs

  !> The gradients of the mean and of the variance in the inputs. Each has the shape of x.
  subroutine gp_gradient(self, x, mean_gradient, variance_gradient, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean_gradient(:, :)
    real(dp), intent(out), optional :: variance_gradient(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_inputs(c, self, size(x, 1), "rows")
    call need_shape(c, "mean_gradient", mean_gradient, size(x, 1), size(x, 2))
    call need_shape(c, "variance_gradient", variance_gradient, size(x, 1), size(x, 2))
    if (c%ok()) call differentiate(variance_gradient)
    call c%finish("emuq_gp%gradient", stat, errmsg)
  contains
    subroutine differentiate(slopes)
      real(dp), intent(out), optional, target :: slopes(size(x, 1), size(x, 2))
      type(c_ptr) :: address
      address = c_null_ptr
      if (present(slopes) .and. size(x) > 0) address = c_loc(slopes)
      c%status = emuq_c_gp_gradient(c%h, size(x, 1, i64), size(x, 2, i64), x, mean_gradient, &
          address)
    end subroutine differentiate
  end subroutine gp_gradient

  !> The mean of the function at the points, and its joint covariance.
  subroutine gp_covariance(self, x, mean, covariance, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:), covariance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call need_size(c, "mean", mean, size(x, 2))
    call need_shape(c, "covariance", covariance, size(x, 2), size(x, 2))
    call attach_joint(c, self, x)
    if (c%ok()) c%status = emuq_c_gp_covariance(c%h, size(x, 1, i64), size(x, 2, i64), x, mean, &
        covariance)
    call c%finish("emuq_gp%covariance", stat, errmsg)
  end subroutine gp_covariance

  !> Joint posterior draws of the function: values(i, k) is draw k at x(:, i). `jitter` is the
  !> variance that was added at each point to make the covariance invertible.
  subroutine gp_draw(self, x, rng, values, jitter, stat, errmsg)
    class(emuq_gp), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: values(:, :)
    real(dp), intent(out), optional :: jitter
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp) :: added
    call need_extent(c, "values", "rows", size(values, 1), size(x, 2))
    call attach_joint(c, self, x)
    if (c%ok()) c%status = emuq_c_gp_draw(c%h, rng%raw, size(x, 1, i64), size(x, 2, i64), x, &
        size(values, 2, i64), values, added)
    if (c%ok() .and. present(jitter)) jitter = added
    call c%finish("emuq_gp%draw", stat, errmsg)
  end subroutine gp_draw

  subroutine attach_joint(c, gp, x)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_gp), intent(in), target :: gp
    real(dp), intent(in) :: x(:, :)
    integer(i64) :: bytes
    call attach_inputs(c, gp, size(x, 1), "rows")
    if (c%ok()) c%status = emuq_c_gp_joint_size(c%h, size(x, 2, i64), bytes)
    call c%reserve(bytes)
  end subroutine attach_joint
