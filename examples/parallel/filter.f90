!> One large filter of the Nile's level, over MPI ranks and OpenMP threads.
!>
!>   filter [PARTICLES [CHECKPOINT [STOP]]]
!>
!> The model keeps its state and its time loop, and each rank has a share of the particles. Every
!> rank runs the same filter of weights, so all know the copy plan. STOP ends the run at that year.
program filter
  use emuq
  use mpi
  use omp_lib, only: omp_get_num_threads, omp_get_thread_num
  use parallel_support
  implicit none

  real(dp), parameter :: noise_variance = 15099, step_variance = 1469.1_dp
  integer, parameter :: save_every = 25, seed = 1
  type(emuq_c_handle) :: h
  type(emuq_c_filter_options) :: options
  type(emuq_c_filter_info) :: info
  integer(i64), allocatable, target :: memory(:)
  integer(i32), allocatable :: from(:), to(:)
  !> This rank's levels, and a value for every particle: log densities, or levels for a file.
  real(dp), allocatable :: levels(:), every(:)
  integer(i64) :: bytes(2), copies
  character(len=4096) :: checkpoint
  integer :: n, low, high, year, last, rounds, moved
  real(dp) :: start

  call start_mpi()
  n = argument(1, 1000000)
  call get_command_argument(2, checkpoint)
  last = argument(3, -1)
  call check(h, emuq_c_filter_defaults(options))
  options%particles = n
  call check(h, emuq_c_filter_size(h, options, 0_i64, bytes(1), bytes(2)))
  h = emuq_c_handle(block_size=bytes(1), scratch_size=bytes(2), origin=1)
  call provide(h, memory)
  call check(h, emuq_c_filter_init(h, options, 0_i64))

  low = share(n, rank, ranks) + 1
  high = share(n, rank + 1, ranks)
  allocate(levels(low:high), from(n), to(n))
  allocate(every(n), source=0.0_dp)
  if (checkpoint /= "") call load(h, trim(checkpoint), every)
  levels(:) = every(low:high)
  call check(h, emuq_c_filter_describe(h, info))

  start = mpi_wtime()
  year = int(info%times)
  rounds = 0
  moved = 0
  do while (year < years .and. year /= last)
    year = year + 1
    rounds = rounds + 1
    !$omp parallel
    call advance(omp_get_thread_num(), omp_get_num_threads())
    !$omp end parallel
    call gather(every)
    call check(h, emuq_c_filter_update(h, options%particles, every))
    call check(h, emuq_c_filter_plan(h, options%particles, from, to, copies))
    if (copies > 0) call copy_particles(owner(n, from(:copies)), owner(n, to(:copies)))
    if (checkpoint /= "" .and. (mod(year, save_every) == 0 .or. year == last)) then
      every(low:high) = levels
      call gather(every)
      call save(h, trim(checkpoint), every)
    end if
  end do
  call check(h, emuq_c_filter_describe(h, info))
  if (rank == 0 .and. year /= last) print "(a, es24.16)", "log_likelihood", info%log_likelihood
  call finish_mpi(start, rounds, moved)

contains

  !> Moves and weighs one thread's particles. A particle's noise depends only on its place and the
  !> year, so it is the same however they are shared out.
  subroutine advance(thread, threads)
    integer, intent(in) :: thread, threads
    type(emuq_c_handle) :: own
    type(emuq_c_runs) :: runs
    integer :: a, b
    a = low + share(size(levels), thread, threads)
    b = low + share(size(levels), thread + 1, threads) - 1
    if (b < a) return
    runs = emuq_c_runs(seed, int(year - 1, i64)*n + a - 1)
    own%origin = 1
    call check(own, emuq_c_runs_normals(own, runs, 1_i64, int(b - a + 1, i64), every(a:b)))
    call move(year, step_variance, levels(a:b), every(a:b))
    levels(a:b) = every(a:b)
    call weigh(year, noise_variance, levels(a:b), every(a:b))
  end subroutine advance

  !> Makes the plan's copies, given the ranks at both ends of each. No copy overwrites a source.
  subroutine copy_particles(source, destination)
    integer, intent(in) :: source(:), destination(:)
    integer, dimension(0:ranks - 1) :: sent, taken, send_at, take_at, next
    real(dp), allocatable :: outgoing(:), incoming(:)
    integer :: k, error
    sent = 0
    taken = 0
    do k = 1, size(source)
      if (source(k) == rank) sent(destination(k)) = sent(destination(k)) + 1
      if (destination(k) == rank) taken(source(k)) = taken(source(k)) + 1
    end do
    moved = moved + count(source /= destination)
    send_at = [(sum(sent(:k - 1)), k = 0, ranks - 1)]
    take_at = [(sum(taken(:k - 1)), k = 0, ranks - 1)]
    allocate(outgoing(sum(sent)), incoming(sum(taken)))
    next = send_at
    do k = 1, size(source)
      if (source(k) /= rank) cycle
      next(destination(k)) = next(destination(k)) + 1
      outgoing(next(destination(k))) = levels(from(k))
    end do
    call mpi_alltoallv(outgoing, sent, send_at, MPI_DOUBLE_PRECISION, incoming, taken, take_at, &
        MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, error)
    next = take_at
    do k = 1, size(source)
      if (destination(k) /= rank) cycle
      next(source(k)) = next(source(k)) + 1
      levels(to(k)) = incoming(next(source(k)))
    end do
  end subroutine copy_particles

end program filter
