  ! Reading a filter. After an observation it gives the filtering distribution, and after a step
  ! the forecast.

  subroutine attach_filter(c, filter, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_filter), intent(in), target :: filter
    type(emuq_filter_info), intent(out) :: info
    call c%attach(filter)
    call describe_filter(c, info)
  end subroutine attach_filter

  subroutine describe_filter(c, info)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_filter_info), intent(out) :: info
    type(emuq_c_filter_info) :: raw
    if (c%ok()) c%status = emuq_c_filter_describe(c%h, raw)
    info = emuq_plain(raw)
  end subroutine describe_filter

  !> Where the filter has got to: its counts, its effective sample size and how it ended.
  type(emuq_filter_info) function filter_info(self, stat, errmsg) result(info)
    class(emuq_filter), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_filter(c, self, info)
    call c%finish("emuq_filter%info", stat, errmsg)
  end function filter_info

  !> The log of an unbiased estimate of the likelihood; minus infinity if the filter died.
  real(dp) function filter_log_likelihood(self, stat, errmsg) result(log_likelihood)
    class(emuq_filter), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_filter(c, self, info)
    log_likelihood = merge(info%log_likelihood, emuq_nan(), c%ok())
    call c%finish("emuq_filter%log_likelihood", stat, errmsg)
  end function filter_log_likelihood

  !> The weighted mean and variance of each row of x, which has a column for each particle. Without
  !> x, they are those of the states in the filter.
  subroutine filter_moments(self, mean, variance, x, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    real(dp), intent(in), optional :: x(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    real(dp), allocatable :: variances(:)
    integer :: rows
    call attach_rows(c, self, info, rows, x)
    call need_size(c, "mean", mean, rows)
    call need_size(c, "variance", variance, rows)
    allocate (variances(rows))
    call moments_of(c, info, rows, x, mean, variances)
    if (c%ok() .and. present(variance)) variance = variances
    call c%finish("emuq_filter%moments", stat, errmsg)
  end subroutine filter_moments

  !> The same, for one value of each particle.
  subroutine filter_moments_row(self, mean, variance, x, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(out) :: mean
    real(dp), intent(out), optional :: variance
    real(dp), intent(in), optional :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    real(dp) :: means(1), variances(1)
    call attach_row(c, self, info, "mean", x)
    call moments_of(c, info, 1, x, means, variances)
    if (c%ok()) mean = means(1)
    if (c%ok() .and. present(variance)) variance = variances(1)
    call c%finish("emuq_filter%moments", stat, errmsg)
  end subroutine filter_moments_row

  !> As moments, for weighted quantiles, with a column for each probability.
  subroutine filter_quantiles(self, probabilities, quantiles, x, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(in) :: probabilities(:)
    real(dp), intent(out) :: quantiles(:, :)
    real(dp), intent(in), optional :: x(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    integer :: rows
    call attach_rows(c, self, info, rows, x)
    call need_shape(c, "quantiles", quantiles, rows, size(probabilities))
    call quantiles_of(c, info, rows, x, probabilities, quantiles)
    call c%finish("emuq_filter%quantiles", stat, errmsg)
  end subroutine filter_quantiles

  subroutine filter_quantiles_row(self, probabilities, quantiles, x, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(in) :: probabilities(:)
    real(dp), intent(out) :: quantiles(:)
    real(dp), intent(in), optional :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_row(c, self, info, "quantiles", x)
    call need_size(c, "quantiles", quantiles, size(probabilities))
    call quantiles_of(c, info, 1, x, probabilities, quantiles)
    call c%finish("emuq_filter%quantiles", stat, errmsg)
  end subroutine filter_quantiles_row

  !> The weights, which sum to 1.
  subroutine filter_weights(self, weights, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(out) :: weights(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_filter(c, self, info)
    call need_size(c, "weights", weights, info%particles)
    if (c%ok()) c%status = emuq_c_filter_weights(c%h, long(info%particles), weights)
    call c%finish("emuq_filter%weights", stat, errmsg)
  end subroutine filter_weights

  !> The states in the filter, a column each.
  subroutine filter_particles(self, x, stat, errmsg)
    class(emuq_filter), intent(in), target :: self
    real(dp), intent(out) :: x(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_filter(c, self, info)
    if (info%dim == 0) call refuse(c, EMUQ_ERROR_STATE, "the states are with the caller")
    call need_shape(c, "x", x, info%dim, info%particles)
    if (c%ok()) c%status = emuq_c_filter_particles(c%h, long(info%dim), long(info%particles), x)
    call c%finish("emuq_filter%particles", stat, errmsg)
  end subroutine filter_particles

  !> Attaches a filter, and finds how many rows there are to summarise.
  subroutine attach_rows(c, filter, info, rows, x)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_filter), intent(in), target :: filter
    type(emuq_filter_info), intent(out) :: info
    integer, intent(out) :: rows
    real(dp), intent(in), optional :: x(:, :)
    call attach_filter(c, filter, info)
    rows = info%dim
    if (present(x)) then
      rows = size(x, 1)
      call need_extent(c, "x", "columns", size(x, 2), info%particles)
    else if (rows == 0) then
      call refuse(c, EMUQ_ERROR_STATE, "x is needed, since the states are with the caller")
    end if
  end subroutine attach_rows

  !> The same, where the result called `name` has room for just one row.
  subroutine attach_row(c, filter, info, name, x)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_filter), intent(in), target :: filter
    type(emuq_filter_info), intent(out) :: info
    character(len=*), intent(in) :: name
    real(dp), intent(in), optional :: x(:)
    integer :: rows
    if (present(x)) then
      call attach_filter(c, filter, info)
      call need_size(c, "x", x, info%particles)
    else
      call attach_rows(c, filter, info, rows)
      call need_extent(c, name, "row", 1, rows)
    end if
  end subroutine attach_row

  subroutine moments_of(c, info, rows, x, mean, variance)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_filter_info), intent(in) :: info
    integer, intent(in) :: rows
    real(dp), intent(in), optional, target :: x(*)
    real(dp), intent(out) :: mean(:), variance(:)
    if (c%ok()) c%status = emuq_c_filter_moments(c%h, long(rows), long(info%particles), &
        address_of(x), mean, variance)
  end subroutine moments_of

  subroutine quantiles_of(c, info, rows, x, probabilities, quantiles)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_filter_info), intent(in) :: info
    integer, intent(in) :: rows
    real(dp), intent(in), optional, target :: x(*)
    real(dp), intent(in) :: probabilities(:)
    real(dp), intent(inout) :: quantiles(*)
    if (c%ok()) c%status = emuq_c_filter_quantiles(c%h, long(rows), long(info%particles), &
        address_of(x), size(probabilities, kind=i64), probabilities, quantiles)
  end subroutine quantiles_of

  type(c_ptr) function address_of(x)
    real(dp), intent(in), optional, target :: x(*)
    address_of = c_null_ptr
    if (present(x)) address_of = c_loc(x)
  end function address_of
