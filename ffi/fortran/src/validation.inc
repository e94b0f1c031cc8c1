  ! Validating an emulator.

  !> Judges each output by predicting each training run from the others. `level` is the probability
  !> of each interval, and `significance` the chance that a sound emulator is failed. Set
  !> `estimated` to false if the emulator's variance was stated.
  subroutine validate_by_leaving_out(self, reports, level, significance, estimated, stat, errmsg)
    class(emuq_surrogate), intent(in), target :: self
    type(emuq_validation), allocatable, intent(out) :: reports(:)
    real(dp), intent(in), optional :: level, significance
    logical, intent(in), optional :: estimated
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_validation_options) :: options
    type(emuq_emulator_info) :: info
    type(emuq_c_validation_report), allocatable :: raw(:)
    real(dp), allocatable :: observed(:, :), mean(:, :), lower(:, :), upper(:, :), scores(:, :)
    integer :: j, m, n
    call choose_validation(c, options, level, significance, estimated)
    call attach_emulator(c, self, info)
    m = info%outputs
    n = info%runs
    allocate (reports(m), raw(m), observed(m, n), mean(m, n), lower(m, n), upper(m, n))
    allocate (scores(m, n))
    if (c%ok()) c%status = emuq_c_validation_leave_one_out(c%h, options, long(m), long(n), &
        observed, mean, lower, upper, scores, raw)
    do j = 1, m
      if (c%ok()) call fill_report(c, reports(j), raw(j), observed(j, :), mean(j, :), lower(j, :), &
          upper(j, :), scores(j, :), [real(dp) ::], [integer(i64) ::])
    end do
    call c%finish("emuq validate", stat, errmsg)
  end subroutine validate_by_leaving_out

  !> The same, on runs that the emulator has not seen, with a row of y for each output and NaN for
  !> one that is missing. The Mahalanobis distance takes at most `pivots` of them.
  subroutine validate_on_runs_2(self, x, y, reports, level, significance, estimated, pivots, stat, &
      errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(in) :: x(:, :), y(:, :)
    type(emuq_validation), allocatable, intent(out) :: reports(:)
    real(dp), intent(in), optional :: level, significance
    logical, intent(in), optional :: estimated
    integer, intent(in), optional :: pivots
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_validation_options) :: options
    type(emuq_emulator_info) :: info
    type(emuq_c_validation_report), allocatable :: raw(:)
    real(dp), allocatable, target :: mean(:, :), lower(:, :), upper(:, :), scores(:, :)
    real(dp), allocatable :: errors(:, :)
    integer(i64), allocatable :: order(:, :)
    integer(i64) :: most, bytes
    integer :: j, m, n
    call choose_validation(c, options, level, significance, estimated)
    call attach_points(c, self, size(x, 1), info)
    m = info%outputs
    n = size(x, 2)
    most = min(given_or(pivots, long(EMUQ_USUAL_PIVOTS)), long(n))
    call need_shape(c, "y", y, m, n)
    if (n == 0) call refuse(c, EMUQ_ERROR_SHAPE, "there are no runs to validate on")
    allocate (reports(m), raw(m), mean(m, n), lower(m, n), upper(m, n), scores(m, n))
    allocate (errors(most, m), order(most, m))
    if (c%ok()) c%status = emuq_c_validation_hold_out_size(c%h, long(n), most, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_validation_hold_out(c%h, options, long(info%dim), long(m), &
        long(n), x, y, mean, c_loc(lower(1, 1)), c_loc(upper(1, 1)), scores, most, errors, order, &
        raw)
    do j = 1, m
      if (c%ok()) call fill_report(c, reports(j), raw(j), y(j, :), mean(j, :), lower(j, :), &
          upper(j, :), scores(j, :), errors(:raw(j)%pivots, j), order(:raw(j)%pivots, j))
    end do
    call c%finish("emuq validate", stat, errmsg)
  end subroutine validate_on_runs_2

  !> The same, for one output.
  subroutine validate_on_runs_1(self, x, y, reports, level, significance, estimated, pivots, stat, &
      errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(in) :: x(:, :), y(:)
    type(emuq_validation), allocatable, intent(out) :: reports(:)
    real(dp), intent(in), optional :: level, significance
    logical, intent(in), optional :: estimated
    integer, intent(in), optional :: pivots
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call validate_on_runs_2(self, x, reshape(y, [1, size(y)]), reports, level, significance, &
        estimated, pivots, stat, errmsg)
  end subroutine validate_on_runs_1

  subroutine choose_validation(c, options, level, significance, estimated)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_c_validation_options), intent(out) :: options
    real(dp), intent(in), optional :: level, significance
    logical, intent(in), optional :: estimated
    c%status = emuq_c_validation_defaults(options)
    if (present(level)) options%level = level
    if (present(significance)) options%significance = significance
    if (present(estimated)) options%estimated = merge(1_i32, 0_i32, estimated)
  end subroutine choose_validation

  subroutine fill_report(c, report, raw, observed, mean, lower, upper, scores, errors, order)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_validation), intent(out) :: report
    type(emuq_c_validation_report), intent(in) :: raw
    real(dp), intent(in) :: observed(:), mean(:), lower(:), upper(:), scores(:), errors(:)
    integer(i64), intent(in) :: order(:)
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    character(len=:), allocatable :: sentence
    letters = c_null_char
    c%status = emuq_c_validation_sentence(c%h, raw, size(letters, kind=i64), letters)
    call read_letters(letters, sentence)
    report%sentence = sentence
    report%verdict = raw%verdict
    report%runs = int(raw%runs)
    report%rmse = raw%rmse
    report%explained = raw%explained
    report%level = raw%level
    report%coverage = raw%coverage
    report%score_mean = raw%score_mean
    report%score_rms = raw%score_rms
    report%mahalanobis = raw%mahalanobis
    report%mahalanobis_lower = raw%mahalanobis_lower
    report%mahalanobis_upper = raw%mahalanobis_upper
    report%mahalanobis_cdf = raw%mahalanobis_cdf
    call keep_copy(observed, report%observed)
    call keep_copy(mean, report%mean)
    call keep_copy(lower, report%lower)
    call keep_copy(upper, report%upper)
    call keep_copy(scores, report%scores)
    call keep_copy(errors, report%pivoted_errors)
    allocate (report%pivoted_runs(size(order)))
    report%pivoted_runs(:) = int(order)
  end subroutine fill_report
