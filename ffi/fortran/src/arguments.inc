  ! Optional arrays, as C takes them.

  !> A copy, which is empty if x is absent.
  subroutine keep_or_none(x, copy)
    real(dp), intent(in), optional :: x(:)
    real(dp), allocatable, intent(out) :: copy(:)
    if (present(x)) then
      call keep_copy(x, copy)
    else
      allocate (copy(0))
    end if
  end subroutine keep_or_none

  !> The same, for a matrix that must have these rows.
  subroutine keep_columns(c, name, x, rows, copy)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    real(dp), intent(in), optional :: x(:, :)
    integer(i64), intent(in) :: rows
    real(dp), allocatable, intent(out) :: copy(:, :)
    if (present(x)) then
      call need_extent(c, name, "rows", size(x, 1), int(rows))
      allocate (copy(size(x, 1), size(x, 2)))
      copy(:, :) = x
    else
      allocate (copy(rows, 0))
    end if
  end subroutine keep_columns

  !> Divides the draws that are wanted in all among the chains, rounding up.
  subroutine share_draws(c, draws, chains, each, count)
    type(emuq_c_call), intent(inout) :: c
    integer, intent(in), optional :: draws, chains
    integer(i64), intent(inout) :: each, count
    call need_positive(c, "draws", draws)
    call need_positive(c, "chains", chains)
    count = given_or(chains, count)
    if (c%ok() .and. present(draws)) each = (draws + count - 1)/count
  end subroutine share_draws

  !> The address of a copy of `needed` positions, or null if there are none.
  function address_of_positions(c, name, positions, needed, copy) result(address)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    integer, intent(in), optional :: positions(:)
    integer, intent(in) :: needed
    integer(i32), allocatable, intent(out), target :: copy(:)
    type(c_ptr) :: address
    address = c_null_ptr
    if (.not. present(positions)) return
    call need_extent(c, name, "values", size(positions), needed)
    allocate (copy(size(positions)))
    copy(:) = positions
    if (size(copy) > 0) address = c_loc(copy(1))
  end function address_of_positions

  !> Allocates a result if it is wanted, and gives its address or null.
  function new_vector(x, n) result(address)
    real(dp), allocatable, intent(inout), optional, target :: x(:)
    integer(i64), intent(in) :: n
    type(c_ptr) :: address
    address = c_null_ptr
    if (.not. present(x)) return
    allocate (x(n))
    if (n > 0) address = c_loc(x(1))
  end function new_vector

  function new_matrix(x, rows, columns) result(address)
    real(dp), allocatable, intent(inout), optional, target :: x(:, :)
    integer(i64), intent(in) :: rows, columns
    type(c_ptr) :: address
    address = c_null_ptr
    if (.not. present(x)) return
    allocate (x(rows, columns))
    if (size(x) > 0) address = c_loc(x(1, 1))
  end function new_matrix
