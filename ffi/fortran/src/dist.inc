  ! Distributions. Their parameters are checked when they are first used.

  pure type(emuq_dist) function member(family, parameters)
    integer, intent(in) :: family
    real(dp), intent(in) :: parameters(:)
    member%raw%family = int(family, i32)
    member%raw%parameters(:size(parameters)) = parameters
  end function member

  elemental type(emuq_dist) function emuq_uniform(lower, upper)
    real(dp), intent(in) :: lower, upper
    emuq_uniform = member(EMUQ_DIST_UNIFORM, [lower, upper])
  end function emuq_uniform

  !> The logarithm is uniform.
  elemental type(emuq_dist) function emuq_log_uniform(lower, upper)
    real(dp), intent(in) :: lower, upper
    emuq_log_uniform = member(EMUQ_DIST_LOG_UNIFORM, [lower, upper])
  end function emuq_log_uniform

  elemental type(emuq_dist) function emuq_normal(mean, sd)
    real(dp), intent(in) :: mean, sd
    emuq_normal = member(EMUQ_DIST_NORMAL, [mean, sd])
  end function emuq_normal

  !> The mean and sd are those before truncation. An absent limit is infinite.
  elemental type(emuq_dist) function emuq_truncated_normal(mean, sd, lower, upper) result(dist)
    real(dp), intent(in) :: mean, sd
    real(dp), intent(in), optional :: lower, upper
    dist = member(EMUQ_DIST_TRUNCATED_NORMAL, [mean, sd, limits(lower, upper)])
  end function emuq_truncated_normal

  elemental type(emuq_dist) function emuq_log_normal(meanlog, sdlog)
    real(dp), intent(in) :: meanlog, sdlog
    emuq_log_normal = member(EMUQ_DIST_LOG_NORMAL, [meanlog, sdlog])
  end function emuq_log_normal

  elemental type(emuq_dist) function emuq_exponential(rate)
    real(dp), intent(in) :: rate
    emuq_exponential = member(EMUQ_DIST_EXPONENTIAL, [rate])
  end function emuq_exponential

  elemental type(emuq_dist) function emuq_gamma(shape, rate)
    real(dp), intent(in) :: shape, rate
    emuq_gamma = member(EMUQ_DIST_GAMMA, [shape, rate])
  end function emuq_gamma

  !> The density is proportional to x**(-shape - 1) exp(-scale/x).
  elemental type(emuq_dist) function emuq_inverse_gamma(shape, scale)
    real(dp), intent(in) :: shape, scale
    emuq_inverse_gamma = member(EMUQ_DIST_INVERSE_GAMMA, [shape, scale])
  end function emuq_inverse_gamma

  elemental type(emuq_dist) function emuq_beta(shape1, shape2)
    real(dp), intent(in) :: shape1, shape2
    emuq_beta = member(EMUQ_DIST_BETA, [shape1, shape2])
  end function emuq_beta

  elemental type(emuq_dist) function emuq_student_t(df, location, scale) result(dist)
    real(dp), intent(in) :: df
    real(dp), intent(in), optional :: location, scale
    dist = member(EMUQ_DIST_STUDENT_T, [df, 0.0_dp, 1.0_dp])
    if (present(location)) dist%raw%parameters(2) = location
    if (present(scale)) dist%raw%parameters(3) = scale
  end function emuq_student_t

  !> The integers from lower to upper.
  elemental type(emuq_dist) function between_integers(lower, upper)
    integer, intent(in) :: lower, upper
    between_integers = between_whole_reals(real(lower, dp), real(upper, dp))
  end function between_integers

  !> The same, for limits that are too large for an integer.
  elemental type(emuq_dist) function between_whole_reals(lower, upper)
    real(dp), intent(in) :: lower, upper
    between_whole_reals = member(EMUQ_DIST_DISCRETE_UNIFORM, [lower, upper])
  end function between_whole_reals

  !> An improper prior, which only emuq_mcmc takes. At least one limit is absent, and so infinite.
  elemental type(emuq_dist) function emuq_flat(lower, upper)
    real(dp), intent(in), optional :: lower, upper
    emuq_flat = member(EMUQ_DIST_FLAT, limits(lower, upper))
  end function emuq_flat

  pure function limits(lower, upper)
    real(dp), intent(in), optional :: lower, upper
    real(dp) :: limits(2)
    limits = transfer([ibset(infinity_bits, 63), infinity_bits], limits)
    if (present(lower)) limits(1) = lower
    if (present(upper)) limits(2) = upper
  end function limits

  subroutine map_values(dist, name, map, n, x, y, stat, errmsg)
    class(emuq_dist), intent(in) :: dist
    character(len=*), intent(in) :: name
    procedure(emuq_c_dist_cdf) :: map
    integer, intent(in) :: n
    real(dp), intent(in) :: x(n)
    real(dp), intent(out) :: y(n)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    c%status = map(c%h, dist%raw, long(n), x, y)
    if (.not. c%ok()) y = emuq_nan()
    call c%finish(name, stat, errmsg)
  end subroutine map_values

  real(dp) function only(values)
    real(dp), intent(in) :: values(1)
    only = values(1)
  end function only

  !> The log density, or log mass. It is minus infinity outside the support.
  function log_density_1(self, x, stat, errmsg) result(y)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: y(size(x))
    call map_values(self, "emuq_dist%log_density", emuq_c_dist_log_density, &
        size(x), x, y, stat, errmsg)
  end function log_density_1

  real(dp) function log_density_0(self, x, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    log_density_0 = only(log_density_1(self, [x], stat, errmsg))
  end function log_density_0

  !> The probability of a draw at or below x.
  function cdf_1(self, x, stat, errmsg) result(p)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: p(size(x))
    call map_values(self, "emuq_dist%cdf", emuq_c_dist_cdf, size(x), x, p, stat, errmsg)
  end function cdf_1

  real(dp) function cdf_0(self, x, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    cdf_0 = only(cdf_1(self, [x], stat, errmsg))
  end function cdf_0

  !> The smallest value whose distribution function reaches p.
  function quantile_1(self, p, stat, errmsg) result(x)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: p(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: x(size(p))
    call map_values(self, "emuq_dist%quantile", emuq_c_dist_quantile, size(p), p, x, stat, errmsg)
  end function quantile_1

  real(dp) function quantile_0(self, p, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: p
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    quantile_0 = only(quantile_1(self, [p], stat, errmsg))
  end function quantile_0

  !> Maps the support to the whole real line.
  function to_real_1(self, x, stat, errmsg) result(z)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: z(size(x))
    call map_values(self, "emuq_dist%to_real", emuq_c_dist_to_real, size(x), x, z, stat, errmsg)
  end function to_real_1

  real(dp) function to_real_0(self, x, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: x
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    to_real_0 = only(to_real_1(self, [x], stat, errmsg))
  end function to_real_0

  !> The inverse of to_real, and the log of its slope.
  subroutine from_real_1(self, z, x, log_slope, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: z(:)
    real(dp), intent(out) :: x(:)
    real(dp), intent(out), optional :: log_slope(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable :: slopes(:)
    call need_size(c, "x", x, size(z))
    call need_size(c, "log_slope", log_slope, size(z))
    allocate (slopes(size(z)))
    if (c%ok()) c%status = emuq_c_dist_from_real(c%h, self%raw, size(z, kind=i64), z, x, slopes)
    if (c%ok() .and. present(log_slope)) log_slope = slopes
    call c%finish("emuq_dist%from_real", stat, errmsg)
  end subroutine from_real_1

  subroutine from_real_0(self, z, x, log_slope, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(in) :: z
    real(dp), intent(out) :: x
    real(dp), intent(out), optional :: log_slope
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: values(1), slopes(1)
    call from_real_1(self, [z], values, slopes, stat, errmsg)
    x = values(1)
    if (present(log_slope)) log_slope = slopes(1)
  end subroutine from_real_0

  !> The next draws from a stream.
  subroutine sample_1(self, rng, x, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    c%status = emuq_c_dist_sample(c%h, self%raw, rng%raw, size(x, kind=i64), x)
    call c%finish("emuq_dist%sample", stat, errmsg)
  end subroutine sample_1

  subroutine sample_0(self, rng, x, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: x
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    real(dp) :: values(1)
    call sample_1(self, rng, values, stat, errmsg)
    x = values(1)
  end subroutine sample_0

  !> The smallest and largest possible values.
  subroutine dist_support(self, lower, upper, stat, errmsg)
    class(emuq_dist), intent(in) :: self
    real(dp), intent(out) :: lower, upper
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    c%status = emuq_c_dist_support(c%h, self%raw, lower, upper)
    call c%finish("emuq_dist%support", stat, errmsg)
  end subroutine dist_support

  !> The address of some distributions as C has them, or null if there are none.
  function address_of_dists(c, dists, raw) result(address)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_dist), intent(in), optional :: dists(:)
    type(emuq_c_dist), allocatable, intent(out), target :: raw(:)
    type(c_ptr) :: address
    address = c_null_ptr
    if (.not. present(dists)) return
    call gather(c, dists, raw)
    if (size(raw) > 0) address = c_loc(raw(1))
  end function address_of_dists

  !> C takes the parameters first, and then reads on into a fitted density's tail.
  subroutine gather(c, dists, raw)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_dist), intent(in) :: dists(:)
    type(emuq_c_dist), allocatable, intent(out) :: raw(:)
    integer :: dim, i, head, tail
    dim = emuq_prior_dim(dists)
    allocate (raw(dim + merge(EMUQ_MAX_TAIL, 0, any(dists%raw%family == EMUQ_DIST_FITTED))))
    if (size(dists) /= size(raw)) call refuse(c, EMUQ_ERROR_VALUE, &
        "fitted priors must be the whole of one array from emuq_density%priors")
    if (.not. c%ok()) return
    head = 0
    tail = dim
    do i = 1, size(dists)
      if (dists(i)%raw%family /= EMUQ_DIST_TAIL) then
        head = head + 1
        raw(head) = dists(i)%raw
      else
        tail = tail + 1
        raw(tail) = dists(i)%raw
      end if
    end do
  end subroutine gather
