!> What both parallel programs need: errors, shares of work, checkpoints and the Nile's model.
module parallel_support
  use, intrinsic :: iso_c_binding, only: c_int8_t, c_int32_t, c_int64_t, c_loc, c_null_char
  use, intrinsic :: iso_fortran_env, only: error_unit
  use emuq, only: dp => emuq_dp, emuq_c_handle, emuq_c_load, emuq_c_save, emuq_c_save_size
  use mpi
  implicit none
  private
  public :: dp, i32, i64, years, rank, ranks
  public :: start_mpi, finish_mpi, fail, check, provide, argument, share, owner, gather, save, load
  public :: weigh, move

  integer, parameter :: i32 = c_int32_t, i64 = c_int64_t, years = 100
  !> The annual flow of the Nile at Aswan, 1871 to 1970 (Cobb, 1978; public domain).
  integer, parameter :: flow(years) = [ &
      1120, 1160, 963, 1210, 1160, 1160, 813, 1230, 1370, 1140, 995, 935, 1110, 994, 1020, &
      960, 1180, 799, 958, 1140, 1100, 1210, 1150, 1250, 1260, 1220, 1030, 1100, 774, 840, &
      874, 694, 940, 833, 701, 916, 692, 1020, 1050, 969, 831, 726, 456, 824, 702, &
      1120, 1100, 832, 764, 821, 768, 845, 864, 862, 698, 845, 744, 796, 1040, 759, &
      781, 865, 845, 944, 984, 897, 822, 1010, 771, 676, 649, 846, 812, 742, 801, &
      1040, 860, 874, 848, 890, 744, 749, 838, 1050, 918, 986, 797, 923, 975, 815, &
      1020, 906, 901, 1170, 912, 746, 919, 718, 714, 740]
  integer, protected :: rank, ranks

contains

  !> Only the main thread calls MPI.
  subroutine start_mpi()
    integer :: provided, error
    call mpi_init_thread(MPI_THREAD_FUNNELED, provided, error)
    call mpi_comm_rank(MPI_COMM_WORLD, rank, error)
    call mpi_comm_size(MPI_COMM_WORLD, ranks, error)
  end subroutine start_mpi

  subroutine finish_mpi(start, rounds, moved)
    real(dp), intent(in) :: start
    integer, intent(in) :: rounds, moved
    integer :: error
    if (rank == 0) write(error_unit, "(a, f0.3, 2(/, a, i0))") &
        "seconds ", mpi_wtime() - start, "rounds ", rounds, "moved ", moved
    call mpi_finalize(error)
  end subroutine finish_mpi

  !> A rank that stops makes the launcher end the others.
  subroutine fail(cause)
    character(len=*), intent(in) :: cause
    write(error_unit, "(a, i0, 2a)") "rank ", rank, ": ", cause
    stop 1
  end subroutine fail

  subroutine check(h, status)
    type(emuq_c_handle), intent(in) :: h
    integer(i32), intent(in) :: status
    character(len=size(h%message)) :: text
    if (status >= 0) return
    text = transfer(h%message, text)
    call fail(text(:index(text, c_null_char) - 1))
  end subroutine check

  !> Gives a handle the block and scratch whose sizes it states.
  subroutine provide(h, memory)
    type(emuq_c_handle), intent(inout) :: h
    integer(i64), allocatable, target, intent(out) :: memory(:)
    allocate(memory((h%block_size + h%scratch_size)/8 + 1))
    h%block = c_loc(memory(1))
    h%scratch = c_loc(memory(h%block_size/8 + 1))
  end subroutine provide

  integer function argument(place, usual)
    integer, intent(in) :: place, usual
    character(len=20) :: text
    argument = usual
    call get_command_argument(place, text)
    if (text /= "") read(text, *) argument
  end function argument

  !> How many of n items come before part `part` of `parts`, which counts from 0.
  elemental integer function share(n, part, parts)
    integer, intent(in) :: n, part, parts
    share = int(int(n, i64)*part/parts)
  end function share

  elemental integer function owner(n, item)
    integer, intent(in) :: n, item
    owner = int((int(ranks, i64)*item - 1)/n)
  end function owner

  !> Each rank has written its share of the values, and gets the rest.
  subroutine gather(values)
    real(dp), intent(inout) :: values(:)
    integer :: starts(0:ranks), other, error
    starts = share(size(values), [(other, other = 0, ranks)], ranks)
    call mpi_allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE_PRECISION, values, &
        starts(1:) - starts(:ranks - 1), starts, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, error)
  end subroutine gather

  !> Rank 0 writes the values and then the object. The old file lasts until the new one is whole.
  subroutine save(h, path, values)
    type(emuq_c_handle), intent(inout) :: h
    character(len=*), intent(in) :: path
    real(dp), intent(in) :: values(:)
    interface
      function c_rename(old, new) bind(c, name="rename")
        use, intrinsic :: iso_c_binding, only: c_char, c_int
        implicit none
        character(kind=c_char, len=1), intent(in) :: old(*), new(*)
        integer(c_int) :: c_rename
      end function c_rename
    end interface
    integer(c_int8_t), allocatable :: bytes(:)
    integer(i64) :: length
    integer :: unit
    if (rank > 0) return
    call check(h, emuq_c_save_size(h, length))
    allocate(bytes(length))
    call check(h, emuq_c_save(h, length, bytes))
    open(newunit=unit, file=path//".new", access="stream", action="write", status="replace")
    write(unit) values, bytes
    close(unit)
    if (c_rename(path//".new"//c_null_char, path//c_null_char) /= 0) then
      call fail("cannot write the checkpoint")
    end if
  end subroutine save

  !> Every rank reads what `save` wrote, if it exists, over an object of the same size.
  subroutine load(h, path, values)
    type(emuq_c_handle), intent(inout) :: h
    character(len=*), intent(in) :: path
    real(dp), intent(inout) :: values(:)
    integer(c_int8_t), allocatable :: bytes(:)
    integer(i64) :: length, found
    integer :: unit, error
    inquire(file=path, size=found)
    if (found >= 0) then
      call check(h, emuq_c_save_size(h, length))
      if (found /= 8*size(values, kind=i64) + length) then
        call fail("the checkpoint is from a run of another size")
      end if
      allocate(bytes(length))
      open(newunit=unit, file=path, access="stream", action="read", status="old")
      read(unit) values, bytes
      close(unit)
      call check(h, emuq_c_load(h, length, bytes))
    end if
    call mpi_barrier(MPI_COMM_WORLD, error)
  end subroutine load

  !> The log densities of a year's flow at some levels.
  pure subroutine weigh(year, variance, levels, log_density)
    integer, intent(in) :: year
    real(dp), intent(in) :: variance, levels(:)
    real(dp), intent(out) :: log_density(:)
    log_density = -0.5_dp*log(2*acos(-1.0_dp)*variance) - 0.5_dp/variance*(flow(year) - levels)**2
  end subroutine weigh

  !> Turns standard normals into a year's levels. The first year has none before it.
  pure subroutine move(year, variance, before, levels)
    integer, intent(in) :: year
    real(dp), intent(in) :: variance, before(:)
    real(dp), intent(inout) :: levels(:)
    if (year == 1) then
      levels = 1000 + 200*levels
    else
      levels = before + sqrt(variance)*levels
    end if
  end subroutine move

end module parallel_support
