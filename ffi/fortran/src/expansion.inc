  ! Karhunen-Loeve expansions of fields.

  subroutine choose_truncation(c, options, share, modes, weights, values)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_c_expansion_options), intent(out) :: options
    real(dp), intent(in), optional :: share, weights(:)
    integer, intent(in), optional :: modes
    integer, intent(in) :: values
    c%status = emuq_c_expansion_defaults(options)
    if (present(share)) options%share = share
    options%modes = given_or(modes, options%modes)
    call need_size(c, "weights", weights, values)
  end subroutine choose_truncation

  subroutine prepare_expansion(c, options, values, mean)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_c_expansion_options), intent(in) :: options
    integer, intent(in) :: values
    real(dp), intent(in), optional :: mean(:)
    integer(i64) :: block_size, scratch_size
    call need_size(c, "mean", mean, values)
    if (c%ok()) c%status = emuq_c_expansion_size(c%h, options, long(values), block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
  end subroutine prepare_expansion

  !> Expands a field with this covariance, and a mean of 0 by default. It keeps the fewest modes
  !> that hold `share` of the variance, or else `modes` of them. The weights say how much each value
  !> counts, such as its cell's area.
  subroutine expansion_of_matrix(self, covariance, mean, share, modes, weights, stat, errmsg)
    class(emuq_expansion), intent(inout) :: self
    real(dp), intent(in) :: covariance(:, :)
    real(dp), intent(in), optional :: mean(:), share, weights(:)
    integer, intent(in), optional :: modes
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_expansion_options) :: options
    real(dp), allocatable, target :: centre(:), areas(:)
    call choose_truncation(c, options, share, modes, weights, size(covariance, 1))
    call need_extent(c, "covariance", "columns", size(covariance, 2), size(covariance, 1))
    call prepare_expansion(c, options, size(covariance, 1), mean)
    if (c%ok()) c%status = emuq_c_expansion_of_matrix(c%h, options, size(covariance, 1, i64), &
        covariance, address_of_copy(mean, centre), address_of_copy(weights, areas))
    call commit_trimmed(c, self)
    call c%finish("emuq_expansion%of_matrix", stat, errmsg)
  end subroutine expansion_of_matrix

  !> The same, for `variance` times a correlation between the points, which are columns. It is "se",
  !> "matern32", "matern52", "cauchy" or "exponential".
  subroutine expansion_of_kernel(self, points, correlation, variance, lengthscale, mean, share, &
      modes, weights, stat, errmsg)
    class(emuq_expansion), intent(inout) :: self
    real(dp), intent(in) :: points(:, :), variance, lengthscale(:)
    character(len=*), intent(in) :: correlation
    real(dp), intent(in), optional :: mean(:), share, weights(:)
    integer, intent(in), optional :: modes
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    character(len=*), parameter :: names(5) = &
        [character(len=11) :: "se", "matern32", "matern52", "cauchy", "exponential"]
    integer(i32), parameter :: codes(5) = [EMUQ_CORRELATION_SE, EMUQ_CORRELATION_MATERN32, &
        EMUQ_CORRELATION_MATERN52, EMUQ_CORRELATION_CAUCHY, EMUQ_CORRELATION_EXPONENTIAL]
    type(emuq_c_expansion_options) :: options
    real(dp), allocatable, target :: centre(:), areas(:), scales(:)
    integer(i32) :: chosen
    chosen = 1
    call choose_truncation(c, options, share, modes, weights, size(points, 2))
    call choose(c, "correlation", correlation, names, chosen)
    call spread_scales(c, size(points, 1), lengthscale, scales)
    call prepare_expansion(c, options, size(points, 2), mean)
    if (c%ok()) c%status = emuq_c_expansion_of_kernel(c%h, options, codes(chosen), variance, &
        size(points, 1, i64), size(points, 2, i64), points, scales, address_of_copy(mean, centre), &
        address_of_copy(weights, areas))
    call commit_trimmed(c, self)
    call c%finish("emuq_expansion%of_kernel", stat, errmsg)
  end subroutine expansion_of_kernel

  !> The principal components of the fields, which are columns.
  subroutine expansion_of_samples(self, fields, share, modes, weights, stat, errmsg)
    class(emuq_expansion), intent(inout) :: self
    real(dp), intent(in) :: fields(:, :)
    real(dp), intent(in), optional :: share, weights(:)
    integer, intent(in), optional :: modes
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_expansion_options) :: options
    real(dp), allocatable, target :: areas(:)
    integer(i64) :: block_size, scratch_size
    call choose_truncation(c, options, share, modes, weights, size(fields, 1))
    if (c%ok()) c%status = emuq_c_expansion_samples_size(c%h, options, size(fields, 1, i64), &
        size(fields, 2, i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_expansion_of_samples(c%h, options, size(fields, 1, i64), &
        size(fields, 2, i64), fields, address_of_copy(weights, areas))
    call commit_trimmed(c, self)
    call c%finish("emuq_expansion%of_samples", stat, errmsg)
  end subroutine expansion_of_samples

  subroutine attach_expansion(c, expansion, info)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_object), intent(in), target :: expansion
    type(emuq_expansion_info), intent(out) :: info
    type(emuq_c_expansion_info) :: raw
    call c%attach(expansion)
    if (c%ok()) c%status = emuq_c_expansion_describe(c%h, raw)
    info = emuq_plain(raw)
  end subroutine attach_expansion

  !> The numbers of values and modes, and the share of the variance that the modes hold.
  type(emuq_expansion_info) function expansion_info(self, stat, errmsg) result(info)
    class(emuq_expansion), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call attach_expansion(c, self, info)
    call c%finish("emuq_expansion%info", stat, errmsg)
  end function expansion_info

  !> The modes, each an eigenvector times the root of its eigenvalue; the eigenvalues; the mean
  !> field; and at each value, the mean square of what the modes miss.
  subroutine expansion_modes(self, basis, variances, mean, remainder, stat, errmsg)
    class(emuq_expansion), intent(in), target :: self
    real(dp), allocatable, intent(out) :: basis(:, :)
    real(dp), allocatable, intent(out), optional :: variances(:), mean(:), remainder(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call read_modes(self, basis, variances, mean, remainder, stat, errmsg)
  end subroutine expansion_modes

  !> The same, for an emulator of principal components.
  subroutine emulator_modes(self, basis, variances, mean, remainder, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    real(dp), allocatable, intent(out) :: basis(:, :)
    real(dp), allocatable, intent(out), optional :: variances(:), mean(:), remainder(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call read_modes(self, basis, variances, mean, remainder, stat, errmsg)
  end subroutine emulator_modes

  subroutine read_modes(self, basis, variances, mean, remainder, stat, errmsg)
    class(emuq_object), intent(in), target :: self
    real(dp), allocatable, intent(out), target :: basis(:, :)
    real(dp), allocatable, intent(out), optional, target :: variances(:), mean(:), remainder(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_expansion_info) :: info
    type(c_ptr) :: address
    call attach_expansion(c, self, info)
    allocate (basis(info%values, info%modes))
    address = c_null_ptr
    if (size(basis) > 0) address = c_loc(basis(1, 1))
    if (c%ok()) c%status = emuq_c_expansion_read(c%h, long(info%values), long(info%modes), &
        room(mean, info%values), address, room(variances, info%modes), room(remainder, info%values))
    call c%finish("emuq modes", stat, errmsg)
  contains
    type(c_ptr) function room(x, length)
      real(dp), allocatable, intent(out), optional, target :: x(:)
      integer, intent(in) :: length
      room = c_null_ptr
      if (.not. present(x)) return
      allocate (x(length))
      if (length > 0) room = c_loc(x(1))
    end function room
  end subroutine read_modes

  !> Makes a field from each column of coefficients, which are standard normal for a Gaussian field.
  subroutine expansion_fields(self, coefficients, fields, stat, errmsg)
    class(emuq_expansion), intent(in), target :: self
    real(dp), intent(in) :: coefficients(:, :)
    real(dp), intent(out) :: fields(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_expansion_info) :: info
    call attach_expansion(c, self, info)
    call need_extent(c, "coefficients", "rows", size(coefficients, 1), info%modes)
    call need_shape(c, "fields", fields, info%values, size(coefficients, 2))
    if (c%ok()) c%status = emuq_c_expansion_fields(c%h, long(info%values), long(info%modes), &
        size(fields, 2, i64), coefficients, fields)
    call c%finish("emuq_expansion%fields", stat, errmsg)
  end subroutine expansion_fields

  !> The coefficients that come closest to each field.
  subroutine expansion_coefficients(self, fields, coefficients, stat, errmsg)
    class(emuq_expansion), intent(in), target :: self
    real(dp), intent(in) :: fields(:, :)
    real(dp), intent(out) :: coefficients(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_expansion_info) :: info
    call attach_expansion(c, self, info)
    call need_extent(c, "fields", "rows", size(fields, 1), info%values)
    call need_shape(c, "coefficients", coefficients, info%modes, size(fields, 2))
    if (c%ok()) c%status = emuq_c_expansion_coefficients(c%h, long(info%values), long(info%modes), &
        size(fields, 2, i64), fields, coefficients)
    call c%finish("emuq_expansion%coefficients", stat, errmsg)
  end subroutine expansion_coefficients
