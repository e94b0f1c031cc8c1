  ! A posterior as the next prior. Fitted priors are an array with a tail of records past the last
  ! parameter, and go wherever priors go.

  !> Fits a density to draws of continuous parameters, a column each. Give the limits that the
  !> parameters had.
  subroutine density_fit(self, theta, weights, lower, upper, warn, stat, errmsg)
    class(emuq_density), intent(inout) :: self
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(in), optional :: weights(:), lower(:), upper(:)
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp), allocatable, target :: shares(:), least(:), most(:)
    integer(i64) :: block_size, scratch_size
    call need_size(c, "weights", weights, size(theta, 2))
    call need_size(c, "lower", lower, size(theta, 1))
    call need_size(c, "upper", upper, size(theta, 1))
    if (c%ok()) c%status = emuq_c_density_size(c%h, size(theta, 1, i64), size(theta, 2, i64), &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_density_fit(c%h, size(theta, 1, i64), size(theta, 2, i64), &
        theta, address_of_copy(weights, shares), address_of_copy(lower, least), &
        address_of_copy(upper, most))
    call commit(c, self)
    call warn_if_doubtful(c, self, warn)
    call c%finish("emuq_density%fit", stat, errmsg)
  end subroutine density_fit

  !> Priors for the density's parameters, or for those at the positions in `keep`, with the rest
  !> integrated over. Join them to independent priors as in [emuq_normal(mean, sd), priors].
  subroutine density_priors(self, priors, keep, stat, errmsg)
    class(emuq_density), intent(in), target :: self
    type(emuq_dist), allocatable, intent(out) :: priors(:)
    integer, intent(in), optional :: keep(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_density_info) :: raw
    type(emuq_c_dist), allocatable :: records(:)
    integer(i32), allocatable, target :: sources(:)
    type(c_ptr) :: kept
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_density_describe(c%h, raw)
    if (present(keep)) raw%dim = size(keep)
    kept = address_of_positions(c, "keep", keep, int(raw%dim), sources)
    allocate (records(raw%dim + EMUQ_MAX_TAIL), priors(raw%dim + EMUQ_MAX_TAIL))
    if (c%ok()) c%status = emuq_c_density_priors(c%h, raw%dim, kept, c_null_ptr, size(records, &
        kind=i64), records)
    priors%raw = records
    call c%finish("emuq_density%priors", stat, errmsg)
  end subroutine density_priors

  !> The verdict on the fit in plain words.
  function density_message(self, stat, errmsg) result(message)
    class(emuq_density), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    call read_message(self, message, stat, errmsg)
  end function density_message

  !> The quality of the fit.
  type(emuq_density_info) function density_info(self, stat, errmsg) result(info)
    class(emuq_density), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_density_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_density_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_density%info", stat, errmsg)
  end function density_info

  !> The number of parameters, which for fitted priors is less than the size of their array.
  pure integer function emuq_prior_dim(priors)
    type(emuq_dist), intent(in) :: priors(:)
    emuq_prior_dim = count(priors%raw%family /= EMUQ_DIST_TAIL)
  end function emuq_prior_dim

  subroutine need_priors(c, priors, dim)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_dist), intent(in), optional :: priors(:)
    integer, intent(in) :: dim
    if (present(priors)) call need_extent(c, "priors", "values", emuq_prior_dim(priors), dim)
  end subroutine need_priors

  !> Readies a call on the joint density of priors, at points with `dim` rows.
  subroutine join_priors(c, priors, dim, raw)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_dist), intent(in) :: priors(:)
    integer, intent(in) :: dim
    type(emuq_c_dist), allocatable, intent(out) :: raw(:)
    integer(i64) :: bytes
    call need_priors(c, priors, dim)
    call gather(c, priors, raw)
    if (c%ok()) c%status = emuq_c_prior_size(c%h, long(dim), bytes)
    call c%reserve(bytes)
  end subroutine join_priors

  !> The joint log density of any proper priors, at each column of theta.
  subroutine emuq_prior_log_density(priors, theta, log_density, stat, errmsg)
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: log_density(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_dist), allocatable :: raw(:)
    call need_size(c, "log_density", log_density, size(theta, 2))
    call join_priors(c, priors, size(theta, 1), raw)
    if (c%ok()) c%status = emuq_c_prior_log_density(c%h, size(theta, 1, i64), raw, size(theta, 2, &
        i64), theta, log_density)
    call c%finish("emuq_prior_log_density", stat, errmsg)
  end subroutine emuq_prior_log_density

  !> Fills each column of theta with a draw from any proper priors.
  subroutine emuq_prior_sample(priors, rng, theta, stat, errmsg)
    type(emuq_dist), intent(in) :: priors(:)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: theta(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_dist), allocatable :: raw(:)
    call join_priors(c, priors, size(theta, 1), raw)
    if (c%ok()) c%status = emuq_c_prior_sample(c%h, size(theta, 1, i64), raw, rng%raw, size(theta, &
        2, i64), theta)
    call c%finish("emuq_prior_sample", stat, errmsg)
  end subroutine emuq_prior_sample
