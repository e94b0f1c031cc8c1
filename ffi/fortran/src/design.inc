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

  subroutine spread_over(c, priors, x)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(inout) :: x(:, :)
    real(dp), allocatable :: p(:), row(:)
    integer :: j
    call need_extent(c, "priors", "values", size(priors), size(x, 1))
    allocate (p(size(x, 2)), row(size(x, 2)))
    do j = 1, size(priors)
      if (.not. c%ok()) return
      p(:) = x(j, :)
      c%status = emuq_c_dist_quantile(c%h, priors(j)%raw, size(p, kind=i64), p, row)
      if (c%ok()) x(j, :) = row
    end do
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
