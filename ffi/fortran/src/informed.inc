  ! Physical knowledge: mean functions, derivatives, integrals and bounds.

  !> The function's value at a point.
  pure type(emuq_quantity) function emuq_value_at(x) result(quantity)
    real(dp), intent(in) :: x(:)
    quantity = emuq_derivative_at(x, spread(0, 1, size(x)))
  end function emuq_value_at

  !> Its derivative at a point, taken order(j) times in input j.
  pure type(emuq_quantity) function emuq_derivative_at(x, order) result(quantity)
    real(dp), intent(in) :: x(:)
    integer, intent(in) :: order(:)
    quantity = emuq_integral_over(x, x, order)
  end function emuq_derivative_at

  !> Its integral over a box. With `order`, only the inputs where that is EMUQ_INTEGRAL are
  !> integrated over, and the rest are held or differentiated at `lower`.
  pure type(emuq_quantity) function emuq_integral_over(lower, upper, order) result(quantity)
    real(dp), intent(in) :: lower(:), upper(:)
    integer, intent(in), optional :: order(:)
    ! Sizes that differ leave the quantity empty, for the call that takes it to refuse.
    if (size(upper) /= size(lower)) return
    if (present(order)) then
      if (size(order) /= size(lower)) return
    end if
    call make_terms(quantity, size(lower), 1)
    quantity%weight = 1
    quantity%x(:, 1) = lower
    quantity%x_upper(:, 1) = upper
    quantity%order = EMUQ_INTEGRAL
    if (present(order)) quantity%order(:, 1) = int(order, i32)
  end function emuq_integral_over

  pure subroutine make_terms(quantity, dim, terms)
    type(emuq_quantity), intent(out) :: quantity
    integer, intent(in) :: dim, terms
    allocate (quantity%weight(terms), quantity%order(dim, terms))
    allocate (quantity%x(dim, terms), quantity%x_upper(dim, terms))
  end subroutine make_terms

  pure type(emuq_quantity) function quantity_plus(a, b) result(both)
    class(emuq_quantity), intent(in) :: a, b
    if (.not. (allocated(a%x) .and. allocated(b%x))) return
    if (size(a%x, 1) /= size(b%x, 1)) return
    call make_terms(both, size(a%x, 1), size(a%weight) + size(b%weight))
    both%weight(:) = [a%weight, b%weight]
    both%order(:, :) = reshape([a%order, b%order], shape(both%x))
    both%x(:, :) = reshape([a%x, b%x], shape(both%x))
    both%x_upper(:, :) = reshape([a%x_upper, b%x_upper], shape(both%x))
  end function quantity_plus

  pure type(emuq_quantity) function quantity_minus(a, b) result(difference)
    class(emuq_quantity), intent(in) :: a, b
    difference = quantity_plus(a, quantity_times(-1.0_dp, b))
  end function quantity_minus

  pure type(emuq_quantity) function quantity_times(factor, a) result(scaled)
    real(dp), intent(in) :: factor
    class(emuq_quantity), intent(in) :: a
    scaled = a
    if (allocated(a%weight)) scaled%weight(:) = factor*a%weight
  end function quantity_times

  !> Lays out the values at the points x, and then any quantities.
  subroutine flatten(c, x, quantities, offset, basis, rows)
    type(emuq_c_call), intent(inout) :: c
    real(dp), intent(in) :: x(:, :)
    type(emuq_quantity), intent(in), optional :: quantities(:)
    real(dp), intent(in), optional :: offset(:), basis(:, :)
    type(flat_rows), intent(out), target :: rows
    integer :: k, more, last, dim
    dim = size(x, 1)
    more = 0
    if (present(quantities)) more = size(quantities)
    allocate (rows%counts(size(x, 2) + more))
    rows%counts = 1
    do k = 1, more
      if (allocated(quantities(k)%x)) then
        call need_extent(c, "quantity "//trim(decimal(long(k))), "inputs", &
            size(quantities(k)%x, 1), dim)
        rows%counts(size(x, 2) + k) = size(quantities(k)%weight, kind=i32)
      else
        call refuse(c, EMUQ_ERROR_SHAPE, "quantity "//trim(decimal(long(k)))// &
            " is not set, or is made from arrays of different sizes")
      end if
    end do
    rows%dim = dim
    rows%n = size(rows%counts)
    rows%terms = sum(rows%counts)
    if (rows%n == 0) call refuse(c, EMUQ_ERROR_SHAPE, "there are no runs or quantities")
    call need_size(c, "offset", offset, size(rows%counts))
    if (present(basis)) then
      call need_extent(c, "basis", "columns", size(basis, 2), size(rows%counts))
      rows%functions = size(basis, 1)
    end if
    if (.not. c%ok()) return
    allocate (rows%weight(rows%terms), rows%order(dim, rows%terms), rows%x(dim, rows%terms))
    allocate (rows%x_upper(dim, rows%terms), rows%basis(rows%functions, rows%n))
    if (present(basis)) rows%basis(:, :) = basis
    rows%offset_address = address_of_copy(offset, rows%offset)
    last = size(x, 2)
    rows%weight(:last) = 1
    rows%order(:, :last) = 0
    rows%x(:, :last) = x
    rows%x_upper(:, :last) = x
    do k = 1, more
      associate (first => last + 1, next => last + size(quantities(k)%weight))
        rows%weight(first:next) = quantities(k)%weight
        rows%order(:, first:next) = quantities(k)%order
        rows%x(:, first:next) = quantities(k)%x
        rows%x_upper(:, first:next) = quantities(k)%x_upper
        last = next
      end associate
    end do
  end subroutine flatten

  !> Fits the runs, of which there may be none, together with what is `known` of other quantities.
  !>
  !> - Each lies between `lower` and `upper`, where EMUQ_UNBOUNDED of either sign is no limit.
  !>   Without `upper`, or where they are equal, it equals `lower`, with `noise` as its variance.
  !> - `offset` is the user's mean function, and each row of `basis` a function whose coefficient is
  !>   integrated out. They have a value or column for each run, and then for each quantity.
  subroutine emulator_fit_informed(self, x, y, known, lower, upper, noise, offset, basis, kernel, &
      trend, variance, lengthscale, nugget, restarts, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    real(dp), intent(in) :: x(:, :), y(:)
    type(emuq_quantity), intent(in), optional :: known(:)
    real(dp), intent(in), optional :: lower(:), upper(:), noise(:), offset(:), basis(:, :)
    character(len=*), intent(in), optional :: kernel, trend
    real(dp), intent(in), optional :: variance, lengthscale(:), nugget
    integer, intent(in), optional :: restarts
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_informed_options) :: options
    type(flat_rows), target :: rows
    real(dp), allocatable, target :: scales(:), low(:), high(:), variances(:)
    integer(i64) :: runs, bounds, block_size, scratch_size
    runs = size(y)
    c%status = emuq_c_informed_defaults(options)
    call choose(c, "kernel", kernel, kernel_names, options%kernel)
    call choose(c, "trend", trend, trend_names, options%trend)
    if (present(variance)) options%variance = variance
    if (present(nugget)) options%nugget = nugget
    options%restarts = given_or(restarts, options%restarts)
    call need_extent(c, "x", "columns", size(x, 2), size(y))
    call spread_scales(c, size(x, 1), lengthscale, scales)
    call flatten(c, x, known, offset, basis, rows)
    if (present(known) .and. .not. present(lower)) then
      call refuse(c, EMUQ_ERROR_VALUE, "known needs lower, with a value for each quantity")
    end if
    call need_size(c, "lower", lower, int(rows%n - runs))
    call need_size(c, "upper", upper, int(rows%n - runs))
    call need_size(c, "noise", noise, int(rows%n - runs))
    if (c%ok()) then
      allocate (low(rows%n), high(rows%n), variances(rows%n))
      low(:runs) = y
      if (present(lower)) low(runs + 1:) = lower
      high(:) = low
      if (present(upper)) high(runs + 1:) = upper
      variances = 0
      if (present(noise)) variances(runs + 1:) = noise
      ! Comparing bits cannot trap on a NaN, which is the library's to refuse.
      bounds = count(transfer(low, [0_i64]) /= transfer(high, [0_i64]))
      c%status = emuq_c_informed_size(c%h, options, rows%dim, rows%n, rows%terms, rows%functions, &
          runs, bounds, block_size, scratch_size)
      call prepare(c, block_size)
      call c%reserve(scratch_size)
      if (c%ok()) c%status = emuq_c_informed_fit(c%h, options, rows%dim, rows%n, rows%terms, &
          rows%functions, c_loc(rows%counts(1)), c_loc(rows%weight(1)), c_loc(rows%order(1, 1)), &
          rows%x, c_loc(rows%x_upper(1, 1)), rows%offset_address, rows%basis, runs, bounds, low, &
          c_loc(high(1)), c_loc(variances(1)), c_loc(scales(1)))
    end if
    call commit_trimmed(c, self)
    call c%finish("emuq_emulator%fit_informed", stat, errmsg)
  end subroutine emulator_fit_informed

  subroutine attach_quantities(c, emulator, quantities, offset, basis, rows)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_emulator), intent(in), target :: emulator
    type(emuq_quantity), intent(in) :: quantities(:)
    real(dp), intent(in), optional :: offset(:), basis(:, :)
    type(flat_rows), intent(out), target :: rows
    type(emuq_emulator_info) :: info
    real(dp), allocatable :: no_points(:, :)
    call attach_emulator(c, emulator, info)
    allocate (no_points(info%dim, 0))
    call flatten(c, no_points, quantities, offset, basis, rows)
  end subroutine attach_quantities

  !> The mean of each quantity, and if asked its variance, after fit_informed. A fit that had an
  !> offset or a basis needs them here too, for each quantity.
  subroutine emulator_predict_quantities(self, quantities, mean, variance, offset, basis, stat, &
      errmsg)
    class(emuq_emulator), intent(in), target :: self
    type(emuq_quantity), intent(in) :: quantities(:)
    real(dp), intent(out) :: mean(:)
    real(dp), intent(out), optional :: variance(:)
    real(dp), intent(in), optional :: offset(:), basis(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(flat_rows), target :: rows
    real(dp), allocatable, target :: variances(:)
    type(c_ptr) :: address
    call attach_quantities(c, self, quantities, offset, basis, rows)
    call need_size(c, "mean", mean, size(quantities))
    call need_size(c, "variance", variance, size(quantities))
    allocate (variances(size(quantities)))
    address = c_null_ptr
    if (c%ok() .and. present(variance)) address = c_loc(variances(1))
    if (c%ok()) c%status = emuq_c_informed_predict(c%h, rows%dim, rows%n, rows%terms, &
        rows%functions, c_loc(rows%counts(1)), c_loc(rows%weight(1)), c_loc(rows%order(1, 1)), &
        rows%x, c_loc(rows%x_upper(1, 1)), rows%offset_address, rows%basis, mean, address)
    if (c%ok() .and. present(variance)) variance = variances
    call c%finish("emuq_emulator%predict_quantities", stat, errmsg)
  end subroutine emulator_predict_quantities

  !> Joint draws of the quantities, a column for each, which obey every bound.
  subroutine emulator_draw_quantities(self, quantities, rng, values, offset, basis, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    type(emuq_quantity), intent(in) :: quantities(:)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(out) :: values(:, :)
    real(dp), intent(in), optional :: offset(:), basis(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(flat_rows), target :: rows
    call attach_quantities(c, self, quantities, offset, basis, rows)
    call need_extent(c, "values", "rows", size(values, 1), size(quantities))
    call reserve_joint(c, size(quantities))
    if (c%ok()) c%status = emuq_c_informed_draw(c%h, rng%raw, rows%dim, rows%n, rows%terms, &
        rows%functions, c_loc(rows%counts(1)), c_loc(rows%weight(1)), c_loc(rows%order(1, 1)), &
        rows%x, c_loc(rows%x_upper(1, 1)), rows%offset_address, rows%basis, size(values, 2, i64), &
        values)
    call c%finish("emuq_emulator%draw_quantities", stat, errmsg)
  end subroutine emulator_draw_quantities

  !> The mean of the quantities, and their joint covariance.
  subroutine emulator_covariance_quantities(self, quantities, mean, covariance, offset, basis, &
      stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    type(emuq_quantity), intent(in) :: quantities(:)
    real(dp), intent(out) :: mean(:), covariance(:, :)
    real(dp), intent(in), optional :: offset(:), basis(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(flat_rows), target :: rows
    call attach_quantities(c, self, quantities, offset, basis, rows)
    call need_size(c, "mean", mean, size(quantities))
    call need_shape(c, "covariance", covariance, size(quantities), size(quantities))
    call reserve_joint(c, size(quantities))
    if (c%ok()) c%status = emuq_c_informed_covariance(c%h, rows%dim, rows%n, rows%terms, &
        rows%functions, c_loc(rows%counts(1)), c_loc(rows%weight(1)), c_loc(rows%order(1, 1)), &
        rows%x, c_loc(rows%x_upper(1, 1)), rows%offset_address, rows%basis, mean, covariance)
    call c%finish("emuq_emulator%covariance_quantities", stat, errmsg)
  end subroutine emulator_covariance_quantities

  !> What fit_informed found. The coefficients are the trend's and then the basis's. `redundant`
  !> flags each run and quantity that was set aside because others say as much.
  subroutine emulator_estimates(self, info, lengthscale, coefficients, redundant, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    type(emuq_informed_info), intent(out) :: info
    real(dp), allocatable, intent(out), optional :: lengthscale(:), coefficients(:)
    logical, allocatable, intent(out), optional :: redundant(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_informed_info) :: raw
    real(dp), allocatable :: scales(:), beta(:)
    integer(i32), allocatable :: flags(:)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_informed_describe(c%h, raw)
    info = emuq_plain(raw)
    allocate (scales(raw%dim), beta(raw%coefficients), flags(raw%rows))
    if (c%ok()) c%status = emuq_c_informed_estimates(c%h, raw%dim, raw%coefficients, raw%rows, &
        scales, beta, flags)
    if (present(lengthscale)) call move_alloc(scales, lengthscale)
    if (present(coefficients)) call move_alloc(beta, coefficients)
    if (present(redundant)) then
      allocate (redundant(raw%rows))
      if (c%ok()) redundant(:) = flags /= 0
    end if
    call c%finish("emuq_emulator%estimates", stat, errmsg)
  end subroutine emulator_estimates
