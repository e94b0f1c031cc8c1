  ! Likelihoods that are estimated from replicate runs: synthetic likelihood and GP-ABC.

  !> Starts random-walk chains, which keep `draws` in all; 1,000 for each of 4 chains by default.
  !>
  !> - estimator is "synthetic", the default, or a kernel of width `tolerance`: "uniform",
  !>   "gaussian" or "exponential". distance and scale are a kernel's, as for rejection.
  !> - starts has one column, or one for each chain.
  !> - The other options are those of emuq_synthetic_options in emuq.h.
  subroutine synthetic_init(self, priors, observed, draws, replicates, estimator, tolerance, &
      distance, scale, shrinkage, chains, warmup, temperatures, starts, seed, stat, errmsg)
    class(emuq_synthetic), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), tolerance, scale(:), shrinkage, starts(:, :)
    integer, intent(in), optional :: draws, replicates, chains, warmup, temperatures, seed
    character(len=*), intent(in), optional :: estimator, distance
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_synthetic_options) :: options
    type(abc_problem), target :: p
    real(dp), allocatable :: first(:, :)
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_synthetic_defaults(options)
    options%replicates = given_or(replicates, options%replicates)
    options%warmup = given_or(warmup, options%warmup)
    options%temperatures = given_or(temperatures, options%temperatures)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    if (present(shrinkage)) options%shrinkage = shrinkage
    call share_draws(c, draws, chains, options%draws, options%chains)
    call choose(c, "estimator", estimator, estimator_names, options%estimator)
    call pose(c, p, priors, observed, scale, distance, options%distance)
    call keep_columns(c, "starts", starts, p%dim, first)
    if (c%ok()) c%status = emuq_c_synthetic_size(c%h, options, p%dim, p%summaries, block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_synthetic_init(c%h, options, p%dim, p%priors, p%summaries, &
        p%observed, p%scale, size(first, 2, i64), first)
    call commit(c, self)
    call c%finish("emuq_synthetic%init", stat, errmsg)
  end subroutine synthetic_init

  !> Where the chains have got to: their counts, and whether they have converged.
  type(emuq_synthetic_info) function synthetic_info(self, stat, errmsg) result(info)
    class(emuq_synthetic), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_synthetic_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_synthetic_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_synthetic%info", stat, errmsg)
  end function synthetic_info

  !> Starts GP-ABC. The estimator is as for emuq_synthetic, and the other options are those of
  !> emuq_gpabc_options in emuq.h. A request's time is its wave.
  subroutine gp_abc_init(self, priors, observed, draws, replicates, estimator, tolerance, &
      distance, scale, shrinkage, waves, points, drop, accuracy, seed, stat, errmsg)
    class(emuq_gp_abc), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), tolerance, scale(:), shrinkage, drop, accuracy
    integer, intent(in), optional :: draws, replicates, waves, points, seed
    character(len=*), intent(in), optional :: estimator, distance
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpabc_options) :: options
    type(abc_problem), target :: p
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_gpabc_defaults(options)
    options%draws = given_or(draws, options%draws)
    options%replicates = given_or(replicates, options%replicates)
    options%waves = given_or(waves, options%waves)
    options%points = given_or(points, options%points)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    if (present(shrinkage)) options%shrinkage = shrinkage
    if (present(drop)) options%drop = drop
    if (present(accuracy)) options%accuracy = accuracy
    call choose(c, "estimator", estimator, estimator_names, options%estimator)
    call pose(c, p, priors, observed, scale, distance, options%distance)
    if (c%ok()) c%status = emuq_c_gpabc_size(c%h, options, p%dim, p%summaries, block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_gpabc_init(c%h, options, p%dim, p%priors, p%summaries, &
        p%observed, p%scale)
    call commit(c, self)
    call c%finish("emuq_gp_abc%init", stat, errmsg)
  end subroutine gp_abc_init

  !> Describes a wave that has been emulated.
  type(emuq_gpabc_wave_info) function gp_abc_wave(self, wave, stat, errmsg) result(info)
    class(emuq_gp_abc), intent(in), target :: self
    integer, intent(in) :: wave
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpabc_wave_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gpabc_wave(c%h, long(wave), raw)
    info = emuq_plain(raw)
    call c%finish("emuq_gp_abc%wave", stat, errmsg)
  end function gp_abc_wave

  !> Every point, wave after wave, with its estimated log-likelihood and the variance of that.
  subroutine gp_abc_points(self, theta, log_likelihood, variance, stat, errmsg)
    class(emuq_gp_abc), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :), log_likelihood(:), variance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpabc_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gpabc_describe(c%h, raw)
    allocate (theta(raw%parameters, raw%points), log_likelihood(raw%points), variance(raw%points))
    if (c%ok()) c%status = emuq_c_gpabc_points(c%h, raw%parameters, raw%points, theta, &
        log_likelihood, variance)
    call c%finish("emuq_gp_abc%points", stat, errmsg)
  end subroutine gp_abc_points

  !> The emulated log-likelihood at each point, or minus infinity where it is ruled out.
  subroutine gp_abc_predict(self, theta, log_likelihood, stat, errmsg)
    class(emuq_gp_abc), intent(in), target :: self
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: log_likelihood(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call need_size(c, "log_likelihood", log_likelihood, size(theta, 2))
    if (c%ok()) c%status = emuq_c_gpabc_predict(c%h, size(theta, 1, i64), size(theta, 2, i64), &
        theta, log_likelihood)
    call c%finish("emuq_gp_abc%predict", stat, errmsg)
  end subroutine gp_abc_predict

  !> Where the run has got to: its counts, what is left, and the emulator's error.
  type(emuq_gpabc_info) function gp_abc_info(self, stat, errmsg) result(info)
    class(emuq_gp_abc), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpabc_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gpabc_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_gp_abc%info", stat, errmsg)
  end function gp_abc_info
