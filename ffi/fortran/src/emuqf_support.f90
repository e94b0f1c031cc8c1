!> What the subroutines for FORTRAN 77 share. Their callers need only emuqf.inc.
module emuqf_support
  use, intrinsic :: iso_c_binding
  use emuq
  implicit none
  public

  logical, save :: stop_on_error = .true.
  character(len=320), save :: last_message = ""

contains

  !> Points the handle at the caller's array, with the scratch that any object there needs.
  subroutine attach(c, block, lblock)
    type(emuq_c_call), intent(inout), target :: c
    real(c_double), intent(in), target :: block(*)
    integer, intent(in) :: lblock
    type(emuq_c_info) :: holds
    c%h%block = c_loc(block)
    c%h%block_size = 8*int(lblock, c_int64_t)
    if (emuq_c_describe(c%h, holds) == EMUQ_OK) call c%reserve(holds%scratch_size)
  end subroutine attach

  subroutine conclude(c, name, ierr)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    integer, intent(out) :: ierr
    if (stop_on_error) then
      call c%finish(name)
    else
      call c%finish(name, ierr, last_message)
    end if
    ierr = c%status
  end subroutine conclude

  !> A count as a default integer, or the largest one.
  pure integer function narrowed(count)
    integer(c_int64_t), intent(in) :: count
    narrowed = int(min(count, int(huge(narrowed), c_int64_t)))
  end function narrowed

  !> The result has at least one element, so that it has an address.
  subroutine gather_dists(n, family, parameters, dists)
    integer, intent(in) :: n, family(*)
    real(c_double), intent(in) :: parameters(4, *)
    type(emuq_c_dist), allocatable, intent(out) :: dists(:)
    integer :: k, records
    ! A fitted prior goes on past its last parameter.
    records = n + merge(EMUQ_MAX_TAIL, 0, any(family(:n) == EMUQ_DIST_FITTED))
    allocate (dists(max(records, 1)))
    do k = 1, records
      dists(k) = emuq_c_dist(int(family(k), c_int32_t), parameters(:, k))
    end do
  end subroutine gather_dists

  subroutine scatter_dists(dists, family, parameters)
    type(emuq_c_dist), intent(in) :: dists(:)
    integer, intent(out) :: family(size(dists))
    real(c_double), intent(out) :: parameters(4, size(dists))
    integer :: k
    do k = 1, size(dists)
      family(k) = int(dists(k)%family)
      parameters(:, k) = dists(k)%parameters
    end do
  end subroutine scatter_dists

  subroutine gather_targets(c, n, blocks, lblock, observed, observation, discrepancy, targets)
    type(emuq_c_call), intent(inout), target :: c
    integer, intent(in) :: n, lblock
    real(c_double), intent(in), target :: blocks(lblock, n)
    real(c_double), intent(in) :: observed(n), observation(n), discrepancy(n)
    type(emuq_c_target), allocatable, intent(out) :: targets(:)
    integer :: k
    allocate (targets(n))
    do k = 1, n
      call attach(c, blocks(:, k), lblock)
      targets(k) = &
          emuq_c_target(c%h%block, c%h%block_size, observed(k), observation(k), discrepancy(k))
    end do
  end subroutine gather_targets

  subroutine save_block(block, lblock, file, ierr)
    real(c_double), intent(in), target :: block(*)
    integer, intent(in) :: lblock
    character(len=*), intent(in) :: file
    integer, intent(out) :: ierr
    type(emuq_c_call), target :: c
    call attach(c, block, lblock)
    call c%save(file)
    call conclude(c, "emuqf_save", ierr)
  end subroutine save_block

  subroutine load_block(block, lblock, file, ierr)
    real(c_double), intent(inout), target :: block(*)
    integer, intent(in) :: lblock
    character(len=*), intent(in) :: file
    integer, intent(out) :: ierr
    type(emuq_c_call), target :: c
    integer(c_int8_t), allocatable :: bytes(:)
    call attach(c, block, lblock)
    call c%read_file(file, bytes)
    if (c%ok()) c%status = emuq_c_load(c%h, size(bytes, kind=c_int64_t), bytes)
    call conclude(c, "emuqf_load", ierr)
  end subroutine load_block

  subroutine embed_block(block, lblock, language, name, file, ierr)
    real(c_double), intent(in), target :: block(*)
    integer, intent(in) :: lblock, language
    character(len=*), intent(in) :: name, file
    integer, intent(out) :: ierr
    type(emuq_c_call), target :: c
    call attach(c, block, lblock)
    call c%write_source(file, name, int(language, c_int32_t))
    call conclude(c, "emuqf_embed", ierr)
  end subroutine embed_block

end module emuqf_support

!> Errors stop the program with their message, until this is called with .FALSE.
subroutine emuqf_stop_on_error(stops)
  use emuqf_support, only: stop_on_error
  implicit none
  logical, intent(in) :: stops
  stop_on_error = stops
end subroutine emuqf_stop_on_error

!> The message of the last error.
subroutine emuqf_message(message)
  use emuqf_support, only: last_message
  implicit none
  character(len=*), intent(out) :: message
  message = last_message
end subroutine emuqf_message

!> A quiet NaN, which marks a failed run.
subroutine emuqf_nan(x)
  use emuqf_support, only: c_double, emuq_nan
  implicit none
  real(c_double), intent(out) :: x
  x = emuq_nan()
end subroutine emuqf_nan

subroutine emuqf_save(block, lblock, file, ierr)
  use emuqf_support, only: c_double, save_block
  implicit none
  real(c_double), intent(in) :: block(*)
  integer, intent(in) :: lblock
  character(len=*), intent(in) :: file
  integer, intent(out) :: ierr
  call save_block(block, lblock, file, ierr)
end subroutine emuqf_save

subroutine emuqf_load(block, lblock, file, ierr)
  use emuqf_support, only: c_double, load_block
  implicit none
  real(c_double), intent(inout) :: block(*)
  integer, intent(in) :: lblock
  character(len=*), intent(in) :: file
  integer, intent(out) :: ierr
  call load_block(block, lblock, file, ierr)
end subroutine emuqf_load

!> Writes a file of source code that defines the block as an array called `name`.
subroutine emuqf_embed(block, lblock, language, name, file, ierr)
  use emuqf_support, only: c_double, embed_block
  implicit none
  real(c_double), intent(in) :: block(*)
  integer, intent(in) :: lblock, language
  character(len=*), intent(in) :: name, file
  integer, intent(out) :: ierr
  call embed_block(block, lblock, language, name, file, ierr)
end subroutine emuqf_embed
