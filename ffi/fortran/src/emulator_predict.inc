  ! Describing an emulator of any kind, and predicting with it. Threads may share one.

  subroutine attach_emulator(c, emulator, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_surrogate), intent(in), target :: emulator
    type(emuq_emulator_info), intent(out) :: info
    type(emuq_c_emulator_info) :: raw
    call c%attach(emulator)
    if (c%ok()) c%status = emuq_c_emulator_describe(c%h, raw)
    info = emuq_plain(raw)
  end subroutine attach_emulator

  !> Attaches an emulator, which must have as many inputs as x has rows.
  subroutine attach_points(c, emulator, rows, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_surrogate), intent(in), target :: emulator
    integer, intent(in) :: rows
    type(emuq_emulator_info), intent(out) :: info
    call attach_emulator(c, emulator, info)
    call need_extent(c, "x", "rows", rows, info%dim)
  end subroutine attach_points

  !> The same, for an array called `name` that has no dimension for the outputs.
  subroutine attach_single(c, emulator, rows, name)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_surrogate), intent(in), target :: emulator
    integer, intent(in) :: rows
    character(len=*), intent(in) :: name
    type(emuq_emulator_info) :: info
    call attach_points(c, emulator, rows, info)
    if (info%outputs /= 1) call refuse(c, EMUQ_ERROR_SHAPE, name// &
        " has room for one output, but the emulator has "//decimal(long(info%outputs)))
  end subroutine attach_single

  subroutine reserve_joint(c, n)
    type(emuq_c_call), intent(inout), target :: c
    integer, intent(in) :: n
    integer(i64) :: bytes
    if (c%ok()) c%status = emuq_c_emulator_joint_size(c%h, long(n), bytes)
    call c%reserve(bytes)
  end subroutine reserve_joint

  pure integer(i32) function of_code(with_noise)
    logical, intent(in), optional :: with_noise
    of_code = EMUQ_OF_FUNCTION
    if (present(with_noise)) of_code = merge(EMUQ_OF_RUN, EMUQ_OF_FUNCTION, with_noise)
  end function of_code

  !> The numbers of inputs, outputs, runs and parts.
  type(emuq_emulator_info) function emulator_info(self, stat, errmsg) result(info)
    class(emuq_emulator), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_emulator(c, self, info)
    call c%finish("emuq_emulator%info", stat, errmsg)
  end function emulator_info

  !> Says in one line what the model is.
  function surrogate_summary(self, stat, errmsg) result(summary)
    class(emuq_surrogate), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    character(len=:), allocatable :: summary
    character(len=1, kind=c_char), allocatable :: letters(:)
    type(emuq_emulator_info) :: info
    call attach_emulator(c, self, info)
    allocate (letters(info%summary_size))
    letters = c_null_char
    if (c%ok()) c%status = emuq_c_emulator_summary(c%h, size(letters, kind=i64), letters)
    call read_letters(letters, summary)
    call c%finish("emuq summary", stat, errmsg)
  end function surrogate_summary

  !> The lowest and highest training value of each input.
  subroutine surrogate_range(self, lower, upper, stat, errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(out) :: lower(:), upper(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    call attach_emulator(c, self, info)
    call need_size(c, "lower", lower, info%dim)
    call need_size(c, "upper", upper, info%dim)
    if (c%ok()) c%status = emuq_c_emulator_range(c%h, long(info%dim), lower, upper)
    call c%finish("emuq range", stat, errmsg)
  end subroutine surrogate_range

  !> The mean of one output at each point x(:, i), and if asked its variance. They are those of the
  !> function, or `with_noise` those of a new run.
  subroutine emulator_predict_1(self, x, mean, variance, with_noise, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    logical, intent(in), optional :: with_noise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_single(c, self, size(x, 1), "mean")
    call need_size(c, "mean", mean, size(x, 2))
    call need_size(c, "variance", variance, size(x, 2))
    if (c%ok()) call predict_outputs(c, x, 1, mean, variance, with_noise)
    call c%finish("emuq_emulator%predict", stat, errmsg)
  end subroutine emulator_predict_1

  !> The same, with a row for each output.
  subroutine emulator_predict_2(self, x, mean, variance, with_noise, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:, :)
    real(dp), intent(out), optional :: variance(:, :)
    logical, intent(in), optional :: with_noise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    call attach_points(c, self, size(x, 1), info)
    call need_shape(c, "mean", mean, info%outputs, size(x, 2))
    call need_shape(c, "variance", variance, info%outputs, size(x, 2))
    if (c%ok()) call predict_outputs(c, x, info%outputs, mean, variance, with_noise)
    call c%finish("emuq_emulator%predict", stat, errmsg)
  end subroutine emulator_predict_2

  subroutine predict_outputs(c, x, outputs, mean, variance, with_noise)
    type(emuq_c_call), intent(inout) :: c
    real(dp), intent(in) :: x(:, :)
    integer, intent(in) :: outputs
    real(dp), intent(out) :: mean(outputs, size(x, 2))
    real(dp), intent(out), optional :: variance(outputs, size(x, 2))
    logical, intent(in), optional :: with_noise
    if (present(variance)) then
      c%status = emuq_c_emulator_predict(c%h, of_code(with_noise), size(x, 1, i64), long(outputs), &
          size(x, 2, i64), x, mean, variance)
    else
      c%status = emuq_c_emulator_mean(c%h, size(x, 1, i64), long(outputs), size(x, 2, i64), x, mean)
    end if
  end subroutine predict_outputs

  !> The quantile of one output at probability p. It allows for skew, which a variance cannot.
  subroutine surrogate_quantile_1(self, x, p, quantile, with_noise, stat, errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(in) :: x(:, :), p
    real(dp), intent(out) :: quantile(:)
    logical, intent(in), optional :: with_noise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_single(c, self, size(x, 1), "quantile")
    call need_size(c, "quantile", quantile, size(x, 2))
    if (c%ok()) c%status = emuq_c_emulator_quantile(c%h, of_code(with_noise), p, size(x, 1, i64), &
        1_i64, size(x, 2, i64), x, quantile)
    call c%finish("emuq quantile", stat, errmsg)
  end subroutine surrogate_quantile_1

  !> The same, with a row for each output.
  subroutine surrogate_quantile_2(self, x, p, quantile, with_noise, stat, errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(in) :: x(:, :), p
    real(dp), intent(out) :: quantile(:, :)
    logical, intent(in), optional :: with_noise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    call attach_points(c, self, size(x, 1), info)
    call need_shape(c, "quantile", quantile, info%outputs, size(x, 2))
    if (c%ok()) c%status = emuq_c_emulator_quantile(c%h, of_code(with_noise), p, size(x, 1, i64), &
        long(info%outputs), size(x, 2, i64), x, quantile)
    call c%finish("emuq quantile", stat, errmsg)
  end subroutine surrogate_quantile_2

  !> The mean of a single output at the points, and its joint covariance.
  subroutine emulator_covariance(self, x, mean, covariance, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:), covariance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_single(c, self, size(x, 1), "mean")
    call need_size(c, "mean", mean, size(x, 2))
    call need_shape(c, "covariance", covariance, size(x, 2), size(x, 2))
    call reserve_joint(c, size(x, 2))
    if (c%ok()) c%status = emuq_c_emulator_covariance(c%h, size(x, 1, i64), size(x, 2, i64), x, &
        mean, covariance)
    call c%finish("emuq_emulator%covariance", stat, errmsg)
  end subroutine emulator_covariance

  !> Joint posterior draws of one output: values(i, k) is draw k at x(:, i).
  subroutine emulator_draw_1(self, x, rng, values, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: values(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_single(c, self, size(x, 1), "values")
    call need_extent(c, "values", "rows", size(values, 1), size(x, 2))
    call reserve_joint(c, size(x, 2))
    if (c%ok()) c%status = emuq_c_emulator_draw(c%h, rng%raw, size(x, 1, i64), 1_i64, &
        size(x, 2, i64), x, size(values, 2, i64), values)
    call c%finish("emuq_emulator%draw", stat, errmsg)
  end subroutine emulator_draw_1

  !> The same, where values(j, i, k) is of output j.
  subroutine emulator_draw_2(self, x, rng, values, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: values(:, :, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    call attach_points(c, self, size(x, 1), info)
    call need_extent(c, "values", "rows", size(values, 1), info%outputs)
    call need_extent(c, "values", "columns", size(values, 2), size(x, 2))
    call reserve_joint(c, size(x, 2))
    if (c%ok()) c%status = emuq_c_emulator_draw(c%h, rng%raw, size(x, 1, i64), long(info%outputs), &
        size(x, 2, i64), x, size(values, 3, i64), values)
    call c%finish("emuq_emulator%draw", stat, errmsg)
  end subroutine emulator_draw_2

  !> Each run's mean and variance given all the others, with a row for each output.
  subroutine emulator_leave_one_out(self, mean, variance, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), allocatable, intent(out) :: mean(:, :), variance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    real(dp), allocatable :: observed(:, :), scores(:, :)
    call attach_emulator(c, self, info)
    allocate (mean(info%outputs, info%runs), variance(info%outputs, info%runs))
    allocate (observed(info%outputs, info%runs), scores(info%outputs, info%runs))
    if (c%ok()) c%status = emuq_c_emulator_leave_one_out(c%h, long(info%outputs), long(info%runs), &
        observed, mean, variance, scores)
    call c%finish("emuq_emulator%leave_one_out", stat, errmsg)
  end subroutine emulator_leave_one_out
