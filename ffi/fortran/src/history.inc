  ! History matching. Implausibility is the distance of a prediction from its observation, in
  ! standard deviations of the emulator, the observation and the discrepancy together.

  !> The implausibility of each point x(:, i), by the emulator of one output.
  subroutine score_one(emulator, x, observed, observation_variance, scores, discrepancy_variance, &
      stat, errmsg)
    type(emuq_gp), intent(in), target :: emulator
    real(dp), intent(in) :: x(:, :), observed, observation_variance
    real(dp), intent(out) :: scores(:)
    real(dp), intent(in), optional :: discrepancy_variance
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_target) :: targets(1)
    call need_size(c, "scores", scores, size(x, 2))
    call aim(c, emulator, size(x, 1), observed, observation_variance, targets(1))
    if (present(discrepancy_variance)) targets%discrepancy_variance = discrepancy_variance
    if (c%ok()) c%status = emuq_c_match_scores(c%h, 1_i64, targets, size(x, 1, i64), &
        size(x, 2, i64), x, scores)
    call c%finish("emuq_implausibility", stat, errmsg)
  end subroutine score_one

  !> With an emulator for each output: scores(k, i) is that of output k at x(:, i).
  subroutine score_each(emulators, x, observed, observation_variance, scores, &
      discrepancy_variance, stat, errmsg)
    type(emuq_gp), intent(in), target :: emulators(:)
    real(dp), intent(in) :: x(:, :), observed(:), observation_variance(:)
    real(dp), intent(out) :: scores(:, :)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call match(c, emulators, x, observed, observation_variance, discrepancy_variance, scores)
    call c%finish("emuq_implausibility", stat, errmsg)
  end subroutine score_each

  !> Each point's nth largest score over the outputs; the largest by default.
  subroutine score_nth(emulators, x, observed, observation_variance, scores, discrepancy_variance, &
      nth, stat, errmsg)
    type(emuq_gp), intent(in), target :: emulators(:)
    real(dp), intent(in) :: x(:, :), observed(:), observation_variance(:)
    real(dp), intent(out) :: scores(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    integer, intent(in), optional :: nth
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: each(:, :)
    allocate (each(size(emulators), size(x, 2)))
    call match(c, emulators, x, observed, observation_variance, discrepancy_variance, each)
    call take_nth(c, each, nth, scores)
    call c%finish("emuq_implausibility", stat, errmsg)
  end subroutine score_nth

  !> From predictions made elsewhere: mean, variance and scores have a row for each output.
  subroutine score_predictions(mean, variance, observed, observation_variance, scores, &
      discrepancy_variance, stat, errmsg)
    real(dp), intent(in) :: mean(:, :), variance(:, :), observed(:), observation_variance(:)
    real(dp), intent(out) :: scores(:, :)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call compare(c, mean, variance, observed, observation_variance, discrepancy_variance, scores)
    call c%finish("emuq_implausibility", stat, errmsg)
  end subroutine score_predictions

  subroutine score_predictions_nth(mean, variance, observed, observation_variance, scores, &
      discrepancy_variance, nth, stat, errmsg)
    real(dp), intent(in) :: mean(:, :), variance(:, :), observed(:), observation_variance(:)
    real(dp), intent(out) :: scores(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    integer, intent(in), optional :: nth
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: each(:, :)
    allocate (each(size(mean, 1), size(mean, 2)))
    call compare(c, mean, variance, observed, observation_variance, discrepancy_variance, each)
    call take_nth(c, each, nth, scores)
    call c%finish("emuq_implausibility", stat, errmsg)
  end subroutine score_predictions_nth

  !> Keeps each point whose nth largest implausibility is at most the cutoff, 3 by default. It stops
  !> early where it can, but makes exactly the decisions that emuq_implausibility would.
  subroutine emuq_screen(emulators, x, observed, observation_variance, keep, discrepancy_variance, &
      cutoff, nth, stat, errmsg)
    type(emuq_gp), intent(in), target :: emulators(:)
    real(dp), intent(in) :: x(:, :), observed(:), observation_variance(:)
    logical, intent(out) :: keep(:)
    real(dp), intent(in), optional :: discrepancy_variance(:), cutoff
    integer, intent(in), optional :: nth
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_target) :: targets(size(emulators))
    type(emuq_c_screen_options) :: options
    integer(i32), allocatable :: flags(:)
    integer(i64) :: kept
    c%status = emuq_c_screen_defaults(options)
    if (present(cutoff)) options%cutoff = cutoff
    options%nth = given_or(nth, options%nth)
    call need_extent(c, "keep", "values", size(keep), size(x, 2))
    call aim_all(c, emulators, size(x, 1), observed, observation_variance, discrepancy_variance, &
        targets)
    allocate (flags(size(keep)))
    if (c%ok()) c%status = emuq_c_screen(c%h, options, size(targets, kind=i64), targets, &
        size(x, 1, i64), size(x, 2, i64), x, flags, kept)
    if (c%ok()) keep = flags /= 0
    call c%finish("emuq_screen", stat, errmsg)
  end subroutine emuq_screen

  !> The squared Mahalanobis distance of each mean(:, i) from the observations; compare it with a
  !> chi-squared quantile. `errors` is the covariance of observation error and discrepancy together.
  subroutine score_independent(mean, variance, observed, errors, scores, stat, errmsg)
    real(dp), intent(in) :: mean(:, :), variance(:, :), observed(:), errors(:, :)
    real(dp), intent(out) :: scores(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call need_shape(c, "variance", variance, size(mean, 1), size(mean, 2))
    call score_jointly(c, mean, 1, variance, observed, errors, scores)
    call c%finish("emuq_multivariate_implausibility", stat, errmsg)
  end subroutine score_independent

  !> The same, where the predictions at point i have the covariance matrix variance(:, :, i).
  subroutine score_correlated(mean, variance, observed, errors, scores, stat, errmsg)
    real(dp), intent(in) :: mean(:, :), variance(:, :, :), observed(:), errors(:, :)
    real(dp), intent(out) :: scores(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call need_extent(c, "variance", "rows", size(variance, 1), size(mean, 1))
    call need_extent(c, "variance", "columns", size(variance, 2), size(mean, 1))
    call need_extent(c, "variance", "matrices", size(variance, 3), size(mean, 2))
    call score_jointly(c, mean, size(mean, 1), variance, observed, errors, scores)
    call c%finish("emuq_multivariate_implausibility", stat, errmsg)
  end subroutine score_correlated

  subroutine score_jointly(c, mean, width, variance, observed, errors, scores)
    type(emuq_c_call), intent(inout), target :: c
    real(dp), intent(in) :: mean(:, :), variance(*), observed(:), errors(:, :)
    integer, intent(in) :: width
    real(dp), intent(out) :: scores(:)
    integer(i64) :: bytes
    call need_size(c, "observed", observed, size(mean, 1))
    call need_shape(c, "errors", errors, size(mean, 1), size(mean, 1))
    call need_size(c, "scores", scores, size(mean, 2))
    if (c%ok()) c%status = emuq_c_multivariate_size(c%h, size(mean, 1, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_multivariate_implausibility(c%h, size(mean, 1, i64), observed, &
        errors, size(mean, 2, i64), mean, long(width), variance, scores)
  end subroutine score_jointly

  subroutine match(c, emulators, x, observed, observation_variance, discrepancy_variance, scores)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_gp), intent(in), target :: emulators(:)
    real(dp), intent(in) :: x(:, :), observed(:), observation_variance(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    real(dp), intent(out) :: scores(:, :)
    type(emuq_c_target) :: targets(size(emulators))
    call need_shape(c, "scores", scores, size(emulators), size(x, 2))
    call aim_all(c, emulators, size(x, 1), observed, observation_variance, discrepancy_variance, &
        targets)
    if (c%ok()) c%status = emuq_c_match_scores(c%h, size(targets, kind=i64), targets, &
        size(x, 1, i64), size(x, 2, i64), x, scores)
  end subroutine match

  subroutine compare(c, mean, variance, observed, observation_variance, discrepancy_variance, &
      scores)
    type(emuq_c_call), intent(inout) :: c
    real(dp), intent(in) :: mean(:, :), variance(:, :), observed(:), observation_variance(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    real(dp), intent(out) :: scores(:, :)
    real(dp), allocatable, target :: copy(:)
    type(c_ptr) :: discrepancy
    call need_shape(c, "variance", variance, size(mean, 1), size(mean, 2))
    call need_shape(c, "scores", scores, size(mean, 1), size(mean, 2))
    call need_observations(c, size(mean, 1), observed, observation_variance, discrepancy_variance)
    discrepancy = address_of_copy(discrepancy_variance, copy)
    if (c%ok()) c%status = emuq_c_implausibility(c%h, size(mean, 1, i64), observed, &
        observation_variance, discrepancy, size(mean, 2, i64), mean, variance, scores)
  end subroutine compare

  subroutine take_nth(c, each, nth, scores)
    type(emuq_c_call), intent(inout) :: c
    real(dp), intent(in) :: each(:, :)
    integer, intent(in), optional :: nth
    real(dp), intent(out) :: scores(:)
    call need_size(c, "scores", scores, size(each, 2))
    if (c%ok()) c%status = emuq_c_nth_largest(c%h, given_or(nth, 1_i64), size(each, 1, i64), &
        size(each, 2, i64), each, scores)
  end subroutine take_nth

  subroutine need_observations(c, outputs, observed, observation_variance, discrepancy_variance)
    type(emuq_c_call), intent(inout) :: c
    integer, intent(in) :: outputs
    real(dp), intent(in) :: observed(:), observation_variance(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    call need_size(c, "observed", observed, outputs)
    call need_size(c, "observation_variance", observation_variance, outputs)
    call need_size(c, "discrepancy_variance", discrepancy_variance, outputs)
  end subroutine need_observations

  !> Pairs an emulator with its observation.
  subroutine aim(c, emulator, dim, observed, observation_variance, pair)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_gp), intent(in), target :: emulator
    integer, intent(in) :: dim
    real(dp), intent(in) :: observed, observation_variance
    type(emuq_c_target), intent(out) :: pair
    call attach_inputs(c, emulator, dim, "rows")
    pair = emuq_c_target(c%h%block, c%h%block_size, observed, observation_variance, 0)
  end subroutine aim

  subroutine aim_all(c, emulators, dim, observed, observation_variance, discrepancy_variance, &
      targets)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_gp), intent(in), target :: emulators(:)
    integer, intent(in) :: dim
    real(dp), intent(in) :: observed(:), observation_variance(:)
    real(dp), intent(in), optional :: discrepancy_variance(:)
    type(emuq_c_target), intent(out) :: targets(:)
    integer :: k
    call need_observations(c, size(emulators), observed, observation_variance, discrepancy_variance)
    do k = 1, size(emulators)
      if (.not. allocated(emulators(k)%memory%words)) call refuse(c, EMUQ_ERROR_STATE, &
          "emulators("//trim(decimal(long(k)))//") is empty; fit or load it first")
      if (c%ok()) call aim(c, emulators(k), dim, observed(k), observation_variance(k), targets(k))
    end do
    if (.not. c%ok()) return
    if (present(discrepancy_variance)) targets%discrepancy_variance = discrepancy_variance
  end subroutine aim_all
