  ! Running a filter on a model that is given as procedures.

  !> Filters the next observations y(:, t), so a later call carries on from this one. A column that
  !> is all NaN is missing. mean(:, t) and variance(:, t) are those of the state given y(:, :t).
  !>
  !> - look_ahead is a rough density of y given the state one time before, for an auxiliary filter.
  !> - A smoother records each time.
  !> - simulate draws an observation from each state, noise included. ranks and crps then score each
  !>   y against its forecast.
  !>
  !> If no particle can explain an observation, the filter ends with a log-likelihood of minus
  !> infinity. That is an error only if moments were asked for, since from then on there are none.
  !> After that error, or if y goes past init's `times`, the filter keeps what it has done.
  recursive subroutine filter_run(self, y, initialise, step, observe, mean, variance, look_ahead, &
      smoother, simulate, ranks, crps, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    real(dp), intent(out), optional :: mean(:, :), variance(:, :), ranks(:, :), crps(:, :)
    procedure(emuq_observer), optional :: look_ahead
    class(emuq_smoother), intent(inout), optional, target :: smoother
    procedure(emuq_stepper), optional :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call follow(c, self, y, step, mean, variance, initialise, observe, look_ahead, smoother, &
        simulate, ranks, crps)
    call c%finish("emuq_filter%run", stat, errmsg)
  end subroutine filter_run

  !> The same, for one value at each time.
  recursive subroutine filter_run_series(self, y, initialise, step, observe, mean, variance, &
      look_ahead, smoother, simulate, ranks, crps, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: y(:)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    real(dp), intent(out), optional :: mean(:, :), variance(:, :), ranks(:, :), crps(:, :)
    procedure(emuq_observer), optional :: look_ahead
    class(emuq_smoother), intent(inout), optional, target :: smoother
    procedure(emuq_stepper), optional :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call filter_run(self, reshape(y, [1, size(y)]), initialise, step, observe, mean, variance, &
        look_ahead, smoother, simulate, ranks, crps, stat, errmsg)
  end subroutine filter_run_series

  !> As run, for an ensemble. Each observed value is its prediction plus normal noise of that sd.
  !> Any of them may be NaN.
  recursive subroutine filter_run_ensemble(self, y, initialise, step, predict, sd, mean, variance, &
      simulate, ranks, crps, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :), sd(:)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_predictor) :: predict
    real(dp), intent(out), optional :: mean(:, :), variance(:, :), ranks(:, :), crps(:, :)
    procedure(emuq_stepper), optional :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call need_size(c, "sd", sd, size(y, 1))
    call follow(c, self, y, step, mean, variance, initialise, simulate=simulate, ranks=ranks, &
        crps=crps, predict=predict, sd=sd)
    call c%finish("emuq_filter%run_ensemble", stat, errmsg)
  end subroutine filter_run_ensemble

  !> The state's moments at each of the next times, a column each. The filter stays where it is.
  recursive subroutine filter_forecast(self, step, mean, variance, stat, errmsg)
    class(emuq_filter), intent(in) :: self
    procedure(emuq_stepper) :: step
    real(dp), intent(out) :: mean(:, :)
    real(dp), intent(out), optional :: variance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter), target :: ahead
    real(dp) :: unseen(0, size(mean, 2))
    ahead%memory = self%memory
    call c%attach(ahead)
    if (c%ok()) c%status = emuq_c_filter_extend(c%h, size(mean, 2, i64))
    call follow(c, ahead, unseen, step, mean, variance)
    call c%finish("emuq_filter%forecast", stat, errmsg)
  end subroutine filter_forecast

  recursive subroutine follow(c, filter, y, step, mean, variance, initialise, observe, look_ahead, &
      smoother, simulate, ranks, crps, predict, sd)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_filter), intent(inout), target :: filter
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_stepper) :: step
    real(dp), intent(out), optional :: mean(:, :), variance(:, :), ranks(:, :), crps(:, :)
    procedure(emuq_initialiser), optional :: initialise
    procedure(emuq_observer), optional :: observe, look_ahead
    class(emuq_smoother), intent(inout), optional, target :: smoother
    procedure(emuq_stepper), optional :: simulate
    procedure(emuq_predictor), optional :: predict
    real(dp), intent(in), optional :: sd(:)
    type(emuq_filter_info) :: info
    type(emuq_request) :: request
    real(dp), allocatable :: moments(:, :), scores(:, :), simulated(:, :)
    integer :: t, before, outcome
    logical :: scoring
    call attach_filter(c, filter, info)
    if (info%dim == 0) call refuse(c, EMUQ_ERROR_STATE, &
        "the filter holds no states; give init a dim")
    call need_shape(c, "mean", mean, info%dim, size(y, 2))
    call need_shape(c, "variance", variance, info%dim, size(y, 2))
    call need_shape(c, "ranks", ranks, size(y, 1), size(y, 2))
    call need_shape(c, "crps", crps, size(y, 1), size(y, 2))
    if (present(ranks) .or. present(crps)) call need_procedure(c, "simulate", present(simulate))
    allocate (moments(info%dim, 2), scores(size(y, 1), 2))
    allocate (simulated(size(y, 1), merge(info%particles, 0, present(simulate))))
    before = info%times
    do t = 1, size(y, 2)
      if (info%ending == EMUQ_ENDING_COMPLETE) call refuse(c, EMUQ_ERROR_SHAPE, &
          "y goes past time "//trim(decimal(long(info%times)))//", where the filter ends")
      scores(:, :) = emuq_nan()
      do while (info%times < before + t)
        if (.not. next_request(c, request)) exit
        outcome = answer(c, request, y(:, t), initialise, step, observe, look_ahead, predict, sd)
        scoring = c%ok() .and. present(simulate) .and. moves(request)
        if (scoring) call simulate(apart(request), request%output(:info%dim, :), simulated)
        call tell_all(c, request, outcome)
        if (scoring) call score_of(c, info, simulated, y(:, t), scores(:, 1), scores(:, 2))
        call describe_filter(c, info)
      end do
      if (present(mean) .or. present(variance)) then
        call moments_of(c, info, info%dim, mean=moments(:, 1), variance=moments(:, 2))
      end if
      if (present(smoother)) call record_time(c, info, smoother)
      if (.not. c%ok()) exit
      if (present(mean)) mean(:, t) = moments(:, 1)
      if (present(variance)) variance(:, t) = moments(:, 2)
      if (present(ranks)) ranks(:, t) = scores(:, 1)
      if (present(crps)) crps(:, t) = scores(:, 2)
    end do
  end subroutine follow

  pure logical function moves(request)
    type(emuq_request), intent(in) :: request
    moves = request%task == EMUQ_TASK_INITIALISE .or. request%task == EMUQ_TASK_STEP
  end function moves

  !> Runs whose random numbers are independent of those that the request's step used.
  type(emuq_runs) function apart(request)
    type(emuq_request), intent(in) :: request
    apart = request%emuq_runs
    apart%key = emuq_c_runs(not(request%key%seed), long(request%time)*request%n)
  end function apart

  subroutine need_procedure(c, name, given)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    logical, intent(in) :: given
    if (.not. given) call refuse(c, EMUQ_ERROR_STATE, "the procedure "//name//" is needed")
  end subroutine need_procedure

  !> Answers one request with a model that has no parameters.
  recursive integer function answer(c, request, y, initialise, step, observe, look_ahead, predict, &
      sd, transition) result(outcome)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_request), intent(in) :: request
    real(dp), intent(in) :: y(:)
    procedure(emuq_initialiser), optional :: initialise
    procedure(emuq_stepper), optional :: step
    procedure(emuq_observer), optional :: observe, look_ahead
    procedure(emuq_predictor), optional :: predict
    real(dp), intent(in), optional :: sd(:)
    procedure(emuq_transition), optional :: transition
    integer :: dim
    outcome = EMUQ_RUN_OK
    select case (request%task)
    case (EMUQ_TASK_INITIALISE)
      if (.not. present(initialise)) call refuse(c, EMUQ_ERROR_STATE, "run the filter first")
      if (c%ok()) call initialise(request%emuq_runs, request%output)
    case (EMUQ_TASK_STEP)
      call step(request%emuq_runs, request%input, request%output)
    case (EMUQ_TASK_TRANSITION)
      dim = size(request%input, 1)/2
      call need_procedure(c, "transition", present(transition))
      if (c%ok()) call transition(request%time, request%input(:dim, :), request%input(dim + 1:, &
          :), request%output(1, :))
    case (EMUQ_TASK_PREDICT)
      call need_procedure(c, "predict", present(predict))
      if (c%ok()) call predict(request%time, request%input, request%output)
    case default
      if (all(emuq_is_nan(y))) then
        outcome = EMUQ_RUN_MISSING
      else if (request%task == EMUQ_TASK_LOOK_AHEAD) then
        call need_procedure(c, "look_ahead", present(look_ahead))
        if (c%ok()) call look_ahead(request%time, y, request%input, request%output(1, :))
      else if (present(observe) .neqv. request%task == EMUQ_TASK_WEIGH) then
        call refuse(c, EMUQ_ERROR_STATE, &
            "run_ensemble and init's method='ensemble' must be used together")
      else if (present(observe)) then
        call observe(request%time, y, request%input, request%output(1, :))
      else
        call write_residuals(c, request, y, predict, sd)
      end if
    end select
  end function answer

  recursive subroutine write_residuals(c, request, y, predict, sd)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_request), intent(in) :: request
    real(dp), intent(in) :: y(:), sd(:)
    procedure(emuq_predictor) :: predict
    real(dp), pointer :: answers(:, :)
    integer :: j
    answers => request%output
    call need_extent(c, "y", "rows", size(y), size(answers, 1)/2)
    if (.not. c%ok()) return
    call predict(request%time, request%input, answers(:size(y), :))
    do j = 1, size(y)
      if (emuq_is_nan(y(j))) then
        answers(j, :) = 0
        answers(size(y) + j, :) = transfer(infinity_bits, 1.0_dp)
      else
        answers(j, :) = y(j) - answers(j, :)
        answers(size(y) + j, :) = sd(j)
      end if
    end do
  end subroutine write_residuals
