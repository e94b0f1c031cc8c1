!> Assertions, and the tables of known answers.
module checks
  use, intrinsic :: iso_fortran_env, only: error_unit
  use emuq, only: dp => emuq_dp, emuq_is_nan
  implicit none
  private
  public :: dp, check, near, within, same, refused, read_table, read_numbers, number, make_room

  !> For calls that are meant to fail.
  integer, public :: stat = 0
  character(len=300), public :: errmsg = ""

  interface near
    module procedure near_value, near_values
  end interface near

contains

  subroutine check(holds, promise)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: promise
    if (holds) return
    write (error_unit, "(2a)") "failed: ", promise
    stop 1
  end subroutine check

  subroutine within(found, expected, tolerance, promise)
    real(dp), intent(in) :: found, expected, tolerance
    character(len=*), intent(in) :: promise
    character(len=100) :: figures
    write (figures, "(a, es24.16, a, es24.16)") ": found", found, ", expected", expected
    call check(.not. emuq_is_nan(found), promise//trim(figures))
    call check(abs(found - expected) <= tolerance, promise//trim(figures))
  end subroutine within

  !> Agreement to 1e-9 unless stated: relative, or absolute below 1.
  subroutine near_value(found, expected, promise, tolerance)
    real(dp), intent(in) :: found, expected
    character(len=*), intent(in) :: promise
    real(dp), intent(in), optional :: tolerance
    real(dp) :: allowed
    allowed = 1e-9_dp
    if (present(tolerance)) allowed = tolerance
    call within(found, expected, allowed*max(1.0_dp, abs(expected)), promise)
  end subroutine near_value

  subroutine near_values(found, expected, promise, tolerance)
    real(dp), intent(in) :: found(:), expected(:)
    character(len=*), intent(in) :: promise
    real(dp), intent(in), optional :: tolerance
    integer :: i
    call check(size(found) == size(expected) .and. size(found) > 0, promise//": the sizes differ")
    do i = 1, size(found)
      call near_value(found(i), expected(i), promise, tolerance)
    end do
  end subroutine near_values

  subroutine same(found, expected, promise)
    real(dp), intent(in) :: found(:), expected(:)
    character(len=*), intent(in) :: promise
    call near_values(found, expected, promise, 0.0_dp)
  end subroutine same

  !> The last call set stat to this code, and errmsg to a message with these words.
  subroutine refused(code, words)
    integer, intent(in) :: code
    character(len=*), intent(in) :: words
    call check(stat == code .and. index(errmsg, words) > 0, &
        "a refusal that says '"//words//"', but got '"//trim(errmsg)//"'")
    stat = 0
    errmsg = ""
  end subroutine refused

  !> The cells of a reference table, with a column for each line after the heading.
  subroutine read_table(name, cells)
    character(len=*), intent(in) :: name
    character(len=60), allocatable, intent(out) :: cells(:, :)
    character(len=400) :: line
    integer :: unit, i, j, lines, ended
    unit = 20
    open (unit, file="reference/"//name//".csv", status="old", action="read")
    lines = 0
    do
      read (unit, "(a)", iostat=ended) line
      if (ended /= 0) exit
      lines = lines + 1
    end do
    rewind (unit)
    read (unit, "(a)") line
    allocate (cells(count([(line(j:j) == ",", j=1, len(line))]) + 1, lines - 1))
    do i = 1, size(cells, 2)
      read (unit, "(a)") line
      line = trim(line)//","
      do j = 1, size(cells, 1)
        cells(j, i) = line(:index(line, ",") - 1)
        line = line(index(line, ",") + 1:)
      end do
    end do
    close (unit)
    call check(size(cells) > 0, name//" has rows")
  end subroutine read_table

  !> A zeroed block for the FORTRAN 77 subroutines.
  subroutine make_room(block, length)
    real(dp), allocatable, intent(out) :: block(:)
    integer, intent(in) :: length
    allocate (block(length))
    block = 0
  end subroutine make_room

  subroutine read_numbers(name, values)
    character(len=*), intent(in) :: name
    real(dp), allocatable, intent(out) :: values(:, :)
    character(len=60), allocatable :: cells(:, :)
    call read_table(name, cells)
    allocate (values(size(cells, 1), size(cells, 2)))
    values(:, :) = number(cells)
  end subroutine read_numbers

  elemental real(dp) function number(cell)
    character(len=*), intent(in) :: cell
    read (cell, *) number
  end function number

end module checks
