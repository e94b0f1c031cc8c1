  ! What serves any ABC fit: adjustment, the predictive check, and summaries and distances.

  !> Puts a check in words, and warns unless it passed.
  subroutine report_check(c, raw, check, warn)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_c_abc_check), intent(in) :: raw
    type(emuq_abc_check), intent(out), optional :: check
    logical, intent(in), optional :: warn
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    if (c%ok()) c%status = emuq_c_abc_check_sentence(c%h, raw, size(letters, kind=i64), letters)
    if (.not. c%ok()) return
    if (raw%finding /= EMUQ_ABC_PASSED) call give_warning(padded(letters), warn)
    if (.not. present(check)) return
    check = emuq_abc_check(raw%test, raw%finding, int(raw%worst), raw%statistic, raw%p_value, &
        int(raw%count), int(raw%clipped), raw%finding == EMUQ_ABC_PASSED)
    check%message = padded(letters)
  end subroutine report_check

  !> Moves each draw to where it would be had its summaries y been the observed ones. The draws keep
  !> their weights and their priors' bounds. method is "linear", the default, or "ridge".
  subroutine emuq_abc_adjust(theta, y, observed, adjusted, priors, weights, method, check, warn, &
      stat, errmsg)
    real(dp), intent(in) :: theta(:, :), y(:, :), observed(:)
    real(dp), allocatable, intent(out) :: adjusted(:, :)
    type(emuq_dist), intent(in), optional :: priors(:)
    real(dp), intent(in), optional :: weights(:)
    character(len=*), intent(in), optional :: method
    type(emuq_abc_check), intent(out), optional :: check
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_check) :: found
    type(emuq_c_dist), allocatable, target :: raw(:)
    real(dp), allocatable, target :: shares(:)
    type(c_ptr) :: bounds
    integer(i64) :: dim, n, bytes
    integer(i32) :: code
    dim = size(theta, 1)
    n = size(theta, 2)
    code = EMUQ_ADJUST_LINEAR
    call choose(c, "method", method, adjustment_names, code)
    call need_shape(c, "y", y, size(observed), int(n))
    call need_size(c, "weights", weights, int(n))
    call need_priors(c, priors, int(dim))
    bounds = address_of_dists(c, priors, raw)
    allocate (adjusted(dim, n))
    if (c%ok()) c%status = emuq_c_abc_adjust_size(c%h, dim, size(y, 1, i64), n, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_abc_adjust(c%h, code, dim, bounds, size(y, 1, i64), observed, n, &
        theta, y, address_of_copy(weights, shares), adjusted, found)
    call report_check(c, found, check, warn)
    call c%finish("emuq_abc_adjust", stat, errmsg)
  end subroutine emuq_abc_adjust

  !> Compares the data with y, which holds a fresh run at each draw of a posterior. bands has each
  !> summary's quantiles, for a plot.
  subroutine emuq_check_predictive(y, observed, check, bands, weights, warn, stat, errmsg)
    real(dp), intent(in) :: y(:, :), observed(:)
    type(emuq_abc_check), intent(out) :: check
    type(emuq_c_abc_band), allocatable, intent(out), optional :: bands(:)
    real(dp), intent(in), optional :: weights(:)
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_check) :: found
    type(emuq_c_abc_band), allocatable :: quantiles(:)
    real(dp), allocatable, target :: shares(:)
    integer(i64) :: bytes
    call need_extent(c, "y", "rows", size(y, 1), size(observed))
    call need_size(c, "weights", weights, size(y, 2))
    allocate (quantiles(size(observed)))
    if (c%ok()) c%status = emuq_c_abc_predictive_size(c%h, size(y, 2, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_abc_predictive(c%h, size(y, 1, i64), observed, size(y, 2, i64), &
        y, address_of_copy(weights, shares), quantiles, found)
    if (present(bands)) call move_alloc(quantiles, bands)
    call report_check(c, found, check, warn)
    call c%finish("emuq_check_predictive", stat, errmsg)
  end subroutine emuq_check_predictive

  !> The distance from the observed points, a column each, to each sample simulated(:, :, k).
  !> metric is "wasserstein", the default, "sliced" or "mmd". The other options are those of
  !> emuq_sample_distance_options in emuq.h.
  subroutine distance_of_points(observed, simulated, distances, metric, order, bandwidth, slices, &
      seed, stat, errmsg)
    real(dp), intent(in) :: observed(:, :), simulated(:, :, :)
    real(dp), intent(out) :: distances(:)
    character(len=*), intent(in), optional :: metric
    integer, intent(in), optional :: order, slices, seed
    real(dp), intent(in), optional :: bandwidth
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_sample_distance_options) :: options
    integer(i64) :: dim, m, n, bytes
    dim = size(observed, 1)
    m = size(observed, 2)
    n = size(simulated, 2)
    c%status = emuq_c_sample_distance_defaults(options)
    options%slices = given_or(slices, options%slices)
    options%seed = given_or(seed, options%seed)
    options%order = int(given_or(order, long(options%order)), i32)
    if (present(bandwidth)) options%bandwidth = bandwidth
    call choose(c, "metric", metric, [character(len=11) :: "wasserstein", "sliced", "mmd"], &
        options%metric)
    call need_extent(c, "simulated", "rows", size(simulated, 1), int(dim))
    call need_size(c, "distances", distances, size(simulated, 3))
    if (c%ok()) c%status = emuq_c_sample_distance_size(c%h, options, dim, m, n, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_sample_distance(c%h, options, dim, m, observed, n, &
        size(distances, kind=i64), simulated, distances)
    call c%finish("emuq_sample_distance", stat, errmsg)
  end subroutine distance_of_points

  !> The same in one dimension, where each sample is a column.
  subroutine distance_of_values(observed, simulated, distances, metric, order, bandwidth, stat, &
      errmsg)
    real(dp), intent(in) :: observed(:), simulated(:, :)
    real(dp), intent(out) :: distances(:)
    character(len=*), intent(in), optional :: metric
    integer, intent(in), optional :: order
    real(dp), intent(in), optional :: bandwidth
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call distance_of_points(reshape(observed, [1, size(observed)]), reshape(simulated, [1, &
        shape(simulated)]), distances, metric, order, bandwidth, stat=stat, errmsg=errmsg)
  end subroutine distance_of_values

  !> Fits a map to pilot runs. scaling is "robust", "mahalanobis" or "learned". The default is
  !> learned if their parameters theta are given, and otherwise robust.
  subroutine map_fit(self, y, theta, scaling, warn, stat, errmsg)
    class(emuq_summary_map), intent(inout) :: self
    real(dp), intent(in) :: y(:, :)
    real(dp), intent(in), optional :: theta(:, :)
    character(len=*), intent(in), optional :: scaling
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_summary_map_info) :: raw
    type(emuq_c_abc_check) :: found
    integer(i64) :: dim, block_size, scratch_size
    integer(i32) :: code
    code = merge(EMUQ_MAP_LEARNED, EMUQ_MAP_ROBUST, present(theta))
    call choose(c, "scaling", scaling, map_names, code)
    dim = 0
    if (present(theta)) dim = size(theta, 1)
    call need_shape(c, "theta", theta, int(dim), size(y, 2))
    if (c%ok()) c%status = emuq_c_summary_map_size(c%h, code, dim, size(y, 1, i64), size(y, 2, &
        i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (present(theta)) then
      if (c%ok()) c%status = emuq_c_summary_map_fit(c%h, code, dim, size(y, 1, i64), size(y, 2, &
          i64), theta, y)
    else
      if (c%ok()) c%status = emuq_c_summary_map_fit(c%h, code, dim, size(y, 1, i64), size(y, 2, &
          i64), [0.0_dp], y)
    end if
    if (c%ok()) c%status = emuq_c_summary_map_describe(c%h, raw)
    if (c%ok()) c%status = emuq_c_summary_map_read(c%h, raw%summaries, raw%outputs, c_null_ptr, &
        c_null_ptr, c_null_ptr, found)
    call report_check(c, found, warn=warn)
    call commit(c, self)
    call c%finish("emuq_summary_map%fit", stat, errmsg)
  end subroutine map_fit

  !> Maps each column of summaries. Map the observed ones too. A learned map gives a row for each
  !> parameter.
  subroutine map_predict(self, y, mapped, stat, errmsg)
    class(emuq_summary_map), intent(in), target :: self
    real(dp), intent(in) :: y(:, :)
    real(dp), intent(out) :: mapped(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call need_extent(c, "mapped", "columns", size(mapped, 2), size(y, 2))
    if (c%ok()) c%status = emuq_c_summary_map_apply(c%h, size(y, 1, i64), size(mapped, 1, i64), &
        size(y, 2, i64), y, mapped)
    call c%finish("emuq_summary_map%predict", stat, errmsg)
  end subroutine map_predict

  !> Each summary's median and robust scale, the share of each parameter's variance that a learned
  !> map explains, and whether the summaries are of use.
  subroutine map_describe(self, centre, scale, explained, check, stat, errmsg)
    class(emuq_summary_map), intent(in), target :: self
    real(dp), allocatable, intent(out), optional, target :: centre(:), scale(:), explained(:)
    type(emuq_abc_check), intent(out), optional :: check
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_summary_map_info) :: raw
    type(emuq_c_abc_check) :: found
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_summary_map_describe(c%h, raw)
    if (c%ok()) c%status = emuq_c_summary_map_read(c%h, raw%summaries, raw%outputs, &
        new_vector(centre, raw%summaries), new_vector(scale, raw%summaries), new_vector(explained, &
        raw%outputs), found)
    call report_check(c, found, check, .false.)
    call c%finish("emuq_summary_map%describe", stat, errmsg)
  end subroutine map_describe

  !> How many summaries the map reads and writes.
  type(emuq_summary_map_info) function summary_map_info(self, stat, errmsg) result(info)
    class(emuq_summary_map), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_summary_map_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_summary_map_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_summary_map%info", stat, errmsg)
  end function summary_map_info
