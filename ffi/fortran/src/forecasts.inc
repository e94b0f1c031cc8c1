  ! The Kalman filter, and the scores of any filter's forecasts.

  !> Filters y(:, t), in which NaN is missing, under
  !> x(t) = transition x(t - 1) + offset + N(0, noise) and y(t) = observation x(t) + N(0, error).
  !>
  !> - The last extent of transition, offset and noise is 1 or the number of times. So is that of
  !>   observation and error.
  !> - With observation times `at`, dx = (transition x + offset) dt + N(0, noise dt).
  !> - mean and covariance are the state's, given the "past", the "present" (the default) or "all".
  !> - cumulative is the log-likelihood so far. forecast and forecast_sd are of each observation
  !>   given those before it.
  subroutine kalman_varying(y, start_mean, start_covariance, transition, noise, observation, &
      error, log_likelihood, mean, covariance, given, offset, at, cumulative, forecast, &
      forecast_sd, stat, errmsg)
    real(dp), intent(in) :: y(:, :), start_mean(:), start_covariance(:, :)
    real(dp), intent(in) :: transition(:, :, :), noise(:, :, :), observation(:, :, :), error(:, :, &
        :)
    real(dp), intent(out) :: log_likelihood
    real(dp), allocatable, intent(out), optional, target :: mean(:, :), covariance(:, :, :), &
        cumulative(:), forecast(:, :), forecast_sd(:, :)
    character(len=*), intent(in), optional :: given
    real(dp), intent(in), optional :: offset(:, :), at(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_kalman_info) :: raw
    real(dp), allocatable, target :: offsets(:), clock(:)
    type(c_ptr) :: offset_address, covariance_address
    integer(i64) :: dim, observed, times, bytes
    integer(i32) :: code
    dim = size(start_mean)
    observed = size(y, 1)
    times = size(y, 2)
    code = EMUQ_GIVEN_PRESENT
    call choose(c, "given", given, [character(len=7) :: "past", "present", "all"], code)
    call need_shape(c, "start_covariance", start_covariance, int(dim), int(dim))
    call need_planes(c, "transition", transition, dim, dim, size(transition, 3))
    call need_planes(c, "noise", noise, dim, dim, size(transition, 3))
    call need_planes(c, "observation", observation, observed, dim, size(observation, 3))
    call need_planes(c, "error", error, observed, observed, size(observation, 3))
    call need_shape(c, "offset", offset, int(dim), size(transition, 3))
    call need_size(c, "at", at, int(times))
    offset_address = c_null_ptr
    if (present(offset)) offset_address = address_of_copy(reshape(offset, [size(offset)]), offsets)
    covariance_address = c_null_ptr
    if (present(covariance)) then
      allocate (covariance(dim, dim, times))
      if (size(covariance) > 0) covariance_address = c_loc(covariance(1, 1, 1))
    end if
    if (c%ok()) c%status = emuq_c_kalman_size(c%h, dim, observed, times, code, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_kalman(c%h, dim, observed, times, code, start_mean, &
        start_covariance, size(transition, 3, i64), transition, offset_address, noise, &
        size(observation, 3, i64), observation, error, address_of_copy(at, clock), y, &
        new_matrix(mean, dim, times), covariance_address, new_vector(cumulative, times), &
        new_matrix(forecast, observed, times), new_matrix(forecast_sd, observed, times), raw)
    log_likelihood = merge(raw%log_likelihood, emuq_nan(), c%ok())
    if (raw%ending == EMUQ_ENDING_FAILED) call refuse(c, EMUQ_ERROR_VALUE, &
        "the state overflowed at time "//decimal(raw%filtered + 1))
    if (raw%ending == EMUQ_ENDING_DIED .and. (present(mean) .or. present(covariance))) then
      call refuse(c, EMUQ_ERROR_VALUE, "y is impossible at time "//decimal(raw%filtered + 1))
    end if
    call c%finish("emuq_kalman", stat, errmsg)
  end subroutine kalman_varying

  !> The same, for matrices that do not change.
  subroutine kalman_constant(y, start_mean, start_covariance, transition, noise, observation, &
      error, log_likelihood, mean, covariance, given, offset, at, cumulative, forecast, &
      forecast_sd, stat, errmsg)
    real(dp), intent(in) :: y(:, :), start_mean(:), start_covariance(:, :)
    real(dp), intent(in) :: transition(:, :), noise(:, :), observation(:, :), error(:, :)
    real(dp), intent(out) :: log_likelihood
    real(dp), allocatable, intent(out), optional :: mean(:, :), covariance(:, :, :), &
        cumulative(:), forecast(:, :), forecast_sd(:, :)
    character(len=*), intent(in), optional :: given
    real(dp), intent(in), optional :: offset(:), at(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp), allocatable :: shift(:, :)
    if (present(offset)) then
      allocate (shift(size(offset), 1))
      shift(:, 1) = offset
    else
      allocate (shift(size(start_mean), 1))
      shift(:, 1) = 0
    end if
    call kalman_varying(y, start_mean, start_covariance, plane(transition), plane(noise), &
        plane(observation), plane(error), log_likelihood, mean, covariance, given, shift, at, &
        cumulative, forecast, forecast_sd, stat, errmsg)
  end subroutine kalman_constant

  pure function plane(x)
    real(dp), intent(in) :: x(:, :)
    real(dp) :: plane(size(x, 1), size(x, 2), 1)
    plane(:, :, 1) = x
  end function plane

  subroutine need_planes(c, name, x, rows, columns, planes)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    real(dp), intent(in) :: x(:, :, :)
    integer(i64), intent(in) :: rows, columns
    integer, intent(in) :: planes
    call need_extent(c, name, "rows", size(x, 1), int(rows))
    call need_extent(c, name, "columns", size(x, 2), int(columns))
    call need_extent(c, name, "planes", size(x, 3), planes)
  end subroutine need_planes

  !> The rank and CRPS of each y against a row of x, which holds an observation simulated from each
  !> particle, noise included. Call it after the step is told, and before the next ask.
  subroutine filter_score(self, y, x, ranks, crps, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(in) :: y(:), x(:, :)
    real(dp), intent(out) :: ranks(:), crps(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_filter(c, self, info)
    call need_shape(c, "x", x, size(y), info%particles)
    call need_size(c, "ranks", ranks, size(y))
    call need_size(c, "crps", crps, size(y))
    call score_of(c, info, x, y, ranks, crps)
    call c%finish("emuq_filter%score", stat, errmsg)
  end subroutine filter_score

  subroutine score_of(c, info, x, y, ranks, crps)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_filter_info), intent(in) :: info
    real(dp), intent(in), target :: x(*)
    real(dp), intent(in) :: y(:)
    real(dp), intent(out) :: ranks(:), crps(:)
    if (c%ok()) c%status = emuq_c_filter_score(c%h, size(y, kind=i64), long(info%particles), &
        address_of(x), y, ranks, crps)
  end subroutine score_of

  !> The rank and CRPS of each y against a normal forecast, such as the Kalman filter's.
  subroutine emuq_score_normals(y, mean, sd, ranks, crps, stat, errmsg)
    real(dp), intent(in) :: y(:), mean(:), sd(:)
    real(dp), intent(out) :: ranks(:), crps(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call need_size(c, "mean", mean, size(y))
    call need_size(c, "sd", sd, size(y))
    call need_size(c, "ranks", ranks, size(y))
    call need_size(c, "crps", crps, size(y))
    if (c%ok()) c%status = emuq_c_forecast_normals(c%h, size(y, kind=i64), mean, sd, y, ranks, crps)
    call c%finish("emuq_score_normals", stat, errmsg)
  end subroutine emuq_score_normals

  !> Judges one quantity's forecasts of one step ahead, in order of time. A NaN rank is missing.
  subroutine emuq_judge_forecasts(ranks, crps, info, histogram, message, warn, stat, errmsg)
    real(dp), intent(in) :: ranks(:), crps(:)
    type(emuq_forecast_info), intent(out) :: info
    integer, intent(out), optional :: histogram(EMUQ_FORECAST_BINS)
    character(len=*), intent(out), optional :: message
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_forecast_info) :: raw
    integer(i64) :: n, bins(EMUQ_FORECAST_BINS)
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    n = size(ranks)
    call need_size(c, "crps", crps, size(ranks))
    if (c%ok()) c%status = emuq_c_forecast_judge(c%h, n, ranks, crps, raw, size(bins, kind=i64), &
        bins)
    if (c%ok()) c%status = emuq_c_forecast_sentence(c%h, n, ranks, crps, size(letters, kind=i64), &
        letters)
    info = emuq_plain(raw)
    if (c%ok()) then
      if (present(histogram)) histogram = int(bins)
      if (present(message)) message = padded(letters)
      if (raw%verdict /= EMUQ_FORECAST_CALIBRATED) call give_warning(padded(letters), warn)
    end if
    call c%finish("emuq_judge_forecasts", stat, errmsg)
  end subroutine emuq_judge_forecasts
