  ! Designs, and resampling outside a filter.

  !> Fills x with a maximin Latin hypercube: on the unit cube, or spread over the priors.
  subroutine emuq_latin_hypercube(x, priors, seed, stat, errmsg)
    real(dp), intent(out) :: x(:, :)
    type(emuq_dist), intent(in), optional :: priors(:)
    integer, intent(in), optional :: seed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i64) :: dim, n, bytes
    dim = size(x, 1)
    n = size(x, 2)
    c%status = emuq_c_latin_hypercube_size(c%h, dim, n, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_latin_hypercube(c%h, given_or(seed, 0_i64), dim, n, x)
    if (present(priors)) call spread_over(c, priors, x)
    call c%finish("emuq_latin_hypercube", stat, errmsg)
  end subroutine emuq_latin_hypercube

  !> As emuq_latin_hypercube, for scrambled Sobol' points. `skip` points of the sequence come first,
  !> so a design can be extended.
  subroutine emuq_sobol_points(x, priors, seed, skip, stat, errmsg)
    real(dp), intent(out) :: x(:, :)
    type(emuq_dist), intent(in), optional :: priors(:)
    integer, intent(in), optional :: seed, skip
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    c%status = emuq_c_sobol_points(c%h, given_or(seed, 0_i64), given_or(skip, 0_i64), &
        size(x, 1, i64), size(x, 2, i64), x)
    if (present(priors)) call spread_over(c, priors, x)
    call c%finish("emuq_sobol_points", stat, errmsg)
  end subroutine emuq_sobol_points

  !> Fills x with points that close the gaps in any existing design, so that together they follow
  !> the priors evenly.
  subroutine emuq_extend_design(x, existing, priors, seed, stat, errmsg)
    real(dp), intent(out) :: x(:, :)
    real(dp), intent(in) :: existing(:, :)
    type(emuq_dist), intent(in) :: priors(:)
    integer, intent(in), optional :: seed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_dist), allocatable :: raw(:)
    integer(i64) :: dim, bytes
    dim = emuq_prior_dim(priors)
    call need_extent(c, "x", "rows", size(x, 1), emuq_prior_dim(priors))
    call need_extent(c, "existing", "rows", size(existing, 1), emuq_prior_dim(priors))
    call gather(c, priors, raw)
    if (c%ok()) c%status = emuq_c_design_extend_size(c%h, dim, size(x, 2, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_design_extend(c%h, given_or(seed, 0_i64), dim, raw, &
        size(existing, 2, i64), existing, size(x, 2, i64), x)
    call c%finish("emuq_extend_design", stat, errmsg)
  end subroutine emuq_extend_design

  !> Fills x with the runs, best first, that most lower the emulator's variance, averaged over the
  !> priors at `reference` points. They come from `candidates`, or else from `drawn` draws of the
  !> priors. `left` gets the share of that variance that is expected to remain after each.
  subroutine surrogate_next_runs(self, x, priors, left, candidates, drawn, reference, seed, stat, &
      errmsg)
    class(emuq_surrogate), intent(in), target :: self
    real(dp), intent(out) :: x(:, :)
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(out), optional :: left(:)
    real(dp), intent(in), optional :: candidates(:, :)
    integer, intent(in), optional :: drawn, reference, seed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_design_next_options) :: options
    type(emuq_emulator_info) :: info
    type(emuq_c_dist), allocatable :: raw(:)
    real(dp), allocatable :: pool(:, :), shares(:)
    integer(i64) :: bytes
    c%status = emuq_c_design_next_defaults(options)
    options%drawn = given_or(drawn, options%drawn)
    options%reference = given_or(reference, options%reference)
    options%seed = given_or(seed, options%seed)
    call attach_points(c, self, size(x, 1), info)
    call need_priors(c, priors, info%dim)
    call need_size(c, "left", left, size(x, 2))
    if (present(candidates)) then
      call need_extent(c, "candidates", "rows", size(candidates, 1), info%dim)
      if (size(candidates) == 0) call refuse(c, EMUQ_ERROR_SHAPE, "candidates is empty")
      allocate (pool(size(candidates, 1), size(candidates, 2)))
      pool(:, :) = candidates
    else
      allocate (pool(info%dim, 0))
    end if
    call gather(c, priors, raw)
    allocate (shares(size(x, 2)))
    if (c%ok()) c%status = emuq_c_design_next_size(c%h, options, size(pool, 2, i64), &
        size(x, 2, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_design_next(c%h, options, long(info%dim), raw, &
        size(pool, 2, i64), pool, size(x, 2, i64), x, shares)
    if (c%ok() .and. present(left)) left = shares
    call c%finish("emuq next_runs", stat, errmsg)
  end subroutine surrogate_next_runs

  subroutine spread_over(c, priors, x)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(inout) :: x(:, :)
    type(emuq_c_dist), allocatable :: raw(:)
    real(dp), allocatable :: unit(:, :)
    call need_priors(c, priors, size(x, 1))
    call gather(c, priors, raw)
    if (.not. c%ok()) return
    allocate (unit(size(x, 1), size(x, 2)))
    unit(:, :) = x
    c%status = emuq_c_design_map(c%h, size(x, 1, i64), raw, size(x, 2, i64), unit, x)
  end subroutine spread_over

  !> Draws a sorted ancestor for each weight. The weights need not sum to one. `resampling` is
  !> "systematic", the default, "stratified", "residual" or "multinomial".
  subroutine resample_by_rng(weights, ancestors, rng, resampling, stat, errmsg)
    real(dp), intent(in) :: weights(:)
    integer, intent(out) :: ancestors(:)
    type(emuq_rng), intent(inout) :: rng
    character(len=*), intent(in), optional :: resampling
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32), allocatable :: drawn(:)
    integer(i32) :: scheme
    integer(i64) :: n, bytes
    n = size(weights)
    scheme = EMUQ_RESAMPLING_SYSTEMATIC
    call choose(c, "resampling", resampling, resampling_names, scheme)
    call need_extent(c, "ancestors", "values", size(ancestors), size(weights))
    if (c%ok()) c%status = emuq_c_resample_size(c%h, scheme, n, bytes)
    call c%reserve(bytes)
    allocate (drawn(n))
    if (c%ok()) c%status = emuq_c_resample(c%h, scheme, rng%raw, n, weights, drawn)
    if (c%ok()) ancestors = drawn
    call c%finish("emuq_resample", stat, errmsg)
  end subroutine resample_by_rng

  !> Systematic resampling with the caller's own uniform draw.
  subroutine resample_by_uniform(weights, ancestors, uniform, stat, errmsg)
    real(dp), intent(in) :: weights(:), uniform
    integer, intent(out) :: ancestors(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32), allocatable :: drawn(:)
    call need_extent(c, "ancestors", "values", size(ancestors), size(weights))
    allocate (drawn(size(weights)))
    if (c%ok()) c%status = emuq_c_resample_systematic(c%h, uniform, size(weights, kind=i64), &
        weights, drawn)
    if (c%ok()) ancestors = drawn
    call c%finish("emuq_resample", stat, errmsg)
  end subroutine resample_by_uniform
