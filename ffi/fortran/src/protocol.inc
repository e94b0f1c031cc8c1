  ! Ask and tell.

  !> Fills in a request for the first stretch of runs that have no answer, or is false once the
  !> algorithm has ended. The request's arrays last until its runs are told.
  logical function algorithm_ask(self, request, stat, errmsg) result(asked)
    class(emuq_algorithm), intent(inout), target :: self
    type(emuq_request), intent(out) :: request
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), pointer :: c
    c => resumed(self)
    asked = next_request(c, request)
    if (.not. asked) then
      call warn_at_end(c, self)
      if (allocated(c%scratch)) deallocate (c%scratch)
    end if
    call c%finish("emuq ask", stat, errmsg)
  end function algorithm_ask

  !> Reports that the outputs of runs first to last are written; all of them by default. Pieces may
  !> come in any order. outcome may instead be EMUQ_RUN_FAILED, or EMUQ_RUN_MISSING for a filter's
  !> missing observation.
  subroutine algorithm_tell(self, request, outcome, first, last, stat, errmsg)
    class(emuq_algorithm), intent(inout), target :: self
    type(emuq_request), intent(in) :: request
    integer, intent(in), optional :: outcome, first, last
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), pointer :: c
    integer(i64) :: from, to
    from = given_or(first, 1_i64)
    to = given_or(last, long(request%n))
    c => resumed(self)
    if (request%n == 0) call refuse(c, EMUQ_ERROR_STATE, "request is empty; ask first")
    if (from < 1 .or. to < from .or. to > request%n) call refuse(c, EMUQ_ERROR_SHAPE, &
        "first is "//trim(decimal(from))//" and last is "//trim(decimal(to))// &
        ", but the request has runs 1 to "//decimal(long(request%n)))
    if (c%ok()) c%status = emuq_c_tell(c%h, request%ticket, from, to - from + 1, &
        int(given_or(outcome, long(EMUQ_RUN_OK)), i32))
    call c%finish("emuq tell", stat, errmsg)
  end subroutine algorithm_tell

  !> The algorithm's own call, ready for another step. A copy of an algorithm has stale addresses.
  function resumed(algorithm) result(c)
    class(emuq_algorithm), intent(inout), target :: algorithm
    type(emuq_c_call), pointer :: c
    c => algorithm%session
    c%status = EMUQ_OK
    c%h%scratch = c_null_ptr
    c%h%scratch_size = 0
    if (allocated(c%scratch)) then
      c%h%scratch = c_loc(c%scratch(1))
      c%h%scratch_size = 8*size(c%scratch, kind=i64)
    end if
    call c%attach(algorithm)
  end function resumed

  !> Passes on what a sampler or a study says of itself, if it has ended in doubt.
  subroutine warn_at_end(c, algorithm)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_algorithm), intent(in) :: algorithm
    type(emuq_c_waves_info) :: study
    character(len=:), allocatable :: message
    if (.not. (c%ok() .and. algorithm%warn)) return
    select type (algorithm)
    class is (emuq_posterior)
      call warn_if_doubtful(c, algorithm)
    class is (emuq_gp_state_space)
      call warn_if_doubtful(c, algorithm)
    class is (emuq_waves)
      c%status = emuq_c_waves_describe(c%h, study)
      call read_waves_sentence(c, message)
      if (any(study%ending == [EMUQ_STOP_EMPTY, EMUQ_STOP_FAILED])) call give_warning(message)
    end select
  end subroutine warn_at_end

  logical function next_request(c, request)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_request), intent(out) :: request
    type(emuq_c_request) :: raw
    if (c%ok()) c%status = emuq_c_ask(c%h, raw)
    next_request = c%status == EMUQ_EVALUATE
    if (.not. next_request) return
    request%n = int(raw%n)
    request%time = int(raw%time)
    request%key = raw%runs
    request%task = raw%task
    request%ticket = raw%ticket
    ! An input with no rows may have no address.
    if (raw%in_dim == 0) raw%in = raw%out
    call c_f_pointer(raw%in, request%input, [raw%in_dim, raw%n])
    call c_f_pointer(raw%out, request%output, [raw%out_dim, raw%n])
  end function next_request

  subroutine tell_all(c, request, outcome)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_request), intent(in) :: request
    integer, intent(in) :: outcome
    if (c%ok()) c%status = emuq_c_tell(c%h, request%ticket, 1_i64, long(request%n), int(outcome, &
        i32))
  end subroutine tell_all

  !> Answers every request, a batch at a time.
  recursive subroutine drive(self, simulate, name, stat, errmsg, conditional)
    class(emuq_algorithm), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    procedure(emuq_simulator), optional :: conditional
    type(emuq_c_call), target :: c
    type(emuq_request) :: request
    type(sampler_state) :: state
    real(dp), allocatable, target :: scale(:)
    call c%attach(self)
    if (any(self%memory%holds%kind == [EMUQ_KIND_ABC_SMC, EMUQ_KIND_ABC_CHAINS])) then
      call survey(c, self, state)
    end if
    allocate (scale(state%summaries))
    do while (next_request(c, request))
      if (request%task == EMUQ_TASK_CONDITIONAL) then
        if (.not. present(conditional)) call refuse(c, EMUQ_ERROR_STATE, needs_conditional)
        if (c%ok()) call conditional(request%emuq_runs, request%input, request%output)
      else
        if (size(scale) > 0) then
          c%status = emuq_c_abc_threshold(c%h, request%threshold, state%summaries, scale)
          request%scale => scale
        end if
        call simulate(request%emuq_runs, request%input, request%output)
      end if
      call tell_all(c, request, EMUQ_RUN_OK)
    end do
    call warn_at_end(c, self)
    call c%finish(name, stat, errmsg)
  end subroutine drive

  !> Answers every request, a run at a time.
  recursive subroutine drive_each(self, simulate, name, stat, errmsg)
    class(emuq_algorithm), intent(inout), target :: self
    procedure(emuq_run_simulator) :: simulate
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_request) :: request
    type(emuq_rng) :: rng
    integer :: i
    call c%attach(self)
    do while (next_request(c, request))
      if (request%task == EMUQ_TASK_CONDITIONAL) call refuse(c, EMUQ_ERROR_STATE, needs_conditional)
      if (.not. c%ok()) exit
      do i = 1, request%n
        rng = request%rng(i)
        call simulate(rng, request%input(:, i), request%output(:, i))
      end do
      call tell_all(c, request, EMUQ_RUN_OK)
    end do
    call warn_at_end(c, self)
    call c%finish(name, stat, errmsg)
  end subroutine drive_each
