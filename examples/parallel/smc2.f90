!> SMC^2 for the Nile's two variances, over MPI ranks and OpenMP threads.
!>
!>   smc2 [POPULATION [PARTICLES [YEARS [CHECKPOINT [STOP]]]]]
!>
!> Every rank runs the same sampler, so ranks exchange only answers, and the filters that change
!> hands. STOP ends the run after that many requests, as a time limit would.
program smc2
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use emuq
  use mpi
  use parallel_support
  implicit none

  !> A filter's place. Only the rank that holds it has its block.
  type :: slot
    integer(i64), allocatable :: words(:)
    integer :: holder = -1
  end type slot

  integer(i64), parameter :: parameters = 2, width = parameters + EMUQ_JOB_TAIL
  integer, parameter :: slot_row = parameters + 1 + EMUQ_JOB_SLOT
  integer, parameter :: done_row = parameters + 1 + EMUQ_JOB_DONE, save_every = 50
  type(emuq_c_handle) :: h, sizes
  type(emuq_c_ssm_options) :: options
  type(emuq_c_filter_options) :: filtering
  type(emuq_c_ssm_info) :: info
  type(emuq_c_request) :: request
  type(slot), allocatable, target, asynchronous :: slots(:)
  integer(i64), allocatable, target :: memory(:)
  integer(i64) :: bytes(2)
  real(dp), pointer :: jobs(:, :), answers(:)
  real(dp) :: start, nothing(0)
  character(len=4096) :: checkpoint
  integer :: requests, moved, last
  integer(i32) :: status

  call start_mpi()
  call get_command_argument(4, checkpoint)
  last = argument(5, -1)
  h%origin = 1
  call check(h, emuq_c_ssm_defaults(options))
  options%draws = argument(1, 1000)
  options%particles = argument(2, 64)
  options%times = argument(3, years)
  if (options%times > years) call fail("there are only 100 years")
  call check(h, emuq_c_ssm_size(h, options, parameters, bytes(1), bytes(2)))
  h%block_size = bytes(1)
  h%scratch_size = bytes(2)
  call provide(h, memory)
  call check(h, emuq_c_ssm_init(h, options, parameters, [ &
      emuq_c_dist(EMUQ_DIST_INVERSE_GAMMA, [3, 30000, 0, 0]), &
      emuq_c_dist(EMUQ_DIST_INVERSE_GAMMA, [3, 3000, 0, 0])]))
  if (checkpoint /= "") call load(h, trim(checkpoint), nothing)
  call check(h, emuq_c_ssm_describe(h, info))

  call check(h, emuq_c_filter_defaults(filtering))
  filtering%particles = info%most_particles
  call check(h, emuq_c_filter_size(h, filtering, 1_i64, bytes(1), bytes(2)))
  sizes = emuq_c_handle(block_size=bytes(1), scratch_size=bytes(2), origin=1)
  allocate(slots(0:info%slots - 1))

  start = mpi_wtime()
  requests = 0
  moved = 0
  do while (requests /= last)
    status = emuq_c_ask(h, request)
    call check(h, status)
    if (status /= EMUQ_EVALUATE) exit
    call c_f_pointer(request%in, jobs, [width, request%n])
    call c_f_pointer(request%out, answers, [request%n])
    call move_filters(size(answers))
    !$omp parallel
    call do_jobs(size(answers))
    !$omp end parallel
    call gather(answers)
    call check(h, emuq_c_tell(h, request%ticket, 1_i64, request%n, EMUQ_RUN_OK))
    requests = requests + 1
    if (checkpoint /= "" .and. (mod(requests, save_every) == 0 .or. requests == last)) then
      call save(h, trim(checkpoint), nothing)
    end if
  end do
  if (rank == 0 .and. requests /= last) call print_result()
  call finish_mpi(start, requests, moved)

contains

  !> Gives each job's slot to the rank that will do it.
  subroutine move_filters(n)
    integer, intent(in) :: n
    integer :: pending(n), messages, i, at, from, to, length, error
    length = int(sizes%block_size/8)
    messages = 0
    do i = 1, n
      at = int(jobs(slot_row, i))
      from = slots(at)%holder
      to = owner(n, i)
      slots(at)%holder = to
      if (to == rank .and. .not. allocated(slots(at)%words)) then
        allocate(slots(at)%words(length), source=0_i64)
      end if
      ! After a restart no rank holds it, and its job runs it again from the start.
      if (jobs(done_row, i) < 1 .or. from < 0 .or. from == to) cycle
      moved = moved + 1
      if (from == rank .or. to == rank) messages = messages + 1
      if (from == rank) call mpi_isend(slots(at)%words, length, MPI_INTEGER8, to, 0, &
          MPI_COMM_WORLD, pending(messages), error)
      if (to == rank) call mpi_irecv(slots(at)%words, length, MPI_INTEGER8, from, 0, &
          MPI_COMM_WORLD, pending(messages), error)
    end do
    call mpi_waitall(messages, pending, MPI_STATUSES_IGNORE, error)
    do i = 1, n
      at = int(jobs(slot_row, i))
      if (slots(at)%holder /= rank .and. allocated(slots(at)%words)) deallocate(slots(at)%words)
    end do
  end subroutine move_filters

  !> One thread's part of this rank's jobs, with its own handle and scratch.
  subroutine do_jobs(n)
    integer, intent(in) :: n
    type(emuq_c_handle) :: filter
    integer(i64), allocatable, target :: scratch(:)
    integer :: i
    filter = sizes
    allocate(scratch(filter%scratch_size/8 + 1))
    filter%scratch = c_loc(scratch)
    !$omp do schedule(guided)
    do i = share(n, rank, ranks) + 1, share(n, rank + 1, ranks)
      filter%block = c_loc(slots(int(jobs(slot_row, i)))%words)
      call run_filter(filter, jobs(:, i), answers(i))
    end do
    !$omp end do
  end subroutine do_jobs

  subroutine run_filter(filter, job, log_likelihood)
    type(emuq_c_handle), intent(inout) :: filter
    real(dp), intent(in) :: job(width)
    real(dp), intent(out) :: log_likelihood
    type(emuq_c_request) :: asked
    type(emuq_c_filter_info) :: ended
    real(dp), pointer :: levels(:), values(:)
    integer(i32) :: next
    call check(filter, emuq_c_filter_resume(filter, filtering, 1_i64, width, job))
    do
      next = emuq_c_ask(filter, asked)
      call check(filter, next)
      if (next /= EMUQ_EVALUATE) exit
      call c_f_pointer(asked%in, levels, [asked%n*asked%in_dim])
      call c_f_pointer(asked%out, values, [asked%n])
      if (asked%task == EMUQ_TASK_WEIGH) then
        call weigh(int(asked%time), job(1), levels, values)
      else
        call check(filter, emuq_c_runs_normals(filter, asked%runs, 1_i64, asked%n, values))
        call move(int(asked%time), job(2), levels, values)
      end if
      call check(filter, emuq_c_tell(filter, asked%ticket, 1_i64, asked%n, EMUQ_RUN_OK))
    end do
    call check(filter, emuq_c_filter_describe(filter, ended))
    log_likelihood = merge(emuq_nan(), ended%log_likelihood, ended%ending == EMUQ_ENDING_FAILED)
  end subroutine run_filter

  subroutine print_result()
    real(dp), allocatable :: draws(:, :)
    call check(h, emuq_c_ssm_describe(h, info))
    allocate(draws(parameters, info%draws))
    call check(h, emuq_c_draws(h, parameters, info%draws, draws))
    print "(a, es24.16)", "log_evidence", info%log_evidence, "error", info%error, &
        "mean_log_q", sum(log(draws(2, :)))/size(draws, 2)
    if (info%converged == 0) print "(a)", "It has not converged."
  end subroutine print_result

end program smc2
