  ! Calibration through a source, which is any emulator or an emuq_waves. Each output has a target,
  ! and a study's own serve by default. A target whose value is NaN is a missing observation.

  !> Runs the sampler on the likelihood of the targets, with the source's own variance in it. Given
  !> `requests`, it answers only so many, and another call goes on. NUTS is fastest with
  !> gradient=.true.
  subroutine sampler_calibrate(self, source, targets, requests, stat, errmsg)
    class(emuq_sampler), intent(inout), target :: self
    class(emuq_object), intent(in), target :: source
    type(emuq_target), intent(in), optional :: targets(:)
    integer, intent(in), optional :: requests
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_handle) :: h
    type(emuq_c_goal), allocatable :: goals(:)
    type(emuq_prediction), allocatable :: predictions(:)
    type(sampler_state) :: state
    integer(i64) :: bytes
    call need_positive(c, "requests", requests)
    call attach_source(c, source, targets, goals)
    call find_block(c, source, h)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_calibrate_size(c%h, h%block_size, h%block, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_calibrate(c%h, h%block_size, h%block, size(goals, kind=i64), &
        goals, given_or(requests, 0_i64))
    call survey(c, self, state)
    if (self%warn .and. .not. state%running) then
      call warn_at_end(c, self)
      if (state%draws > 0) call predict_posterior(c, self, source, predictions, targets)
    end if
    call c%finish("emuq calibrate", stat, errmsg)
  end subroutine sampler_calibrate

  !> Each output's prediction over the sampler's draws, with an interval of probability `level`;
  !> 0.95 by default.
  subroutine sampler_predict(self, source, predictions, targets, level, stat, errmsg)
    class(emuq_sampler), intent(in), target :: self
    class(emuq_object), intent(in), target :: source
    type(emuq_prediction), allocatable, intent(out) :: predictions(:)
    type(emuq_target), intent(in), optional :: targets(:)
    real(dp), intent(in), optional :: level
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call predict_posterior(c, self, source, predictions, targets, level)
    call c%finish("emuq predict", stat, errmsg)
  end subroutine sampler_predict

  subroutine predict_posterior(c, sampler, source, predictions, targets, level)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_sampler), intent(in), target :: sampler
    class(emuq_object), intent(in), target :: source
    type(emuq_prediction), allocatable, intent(out) :: predictions(:)
    type(emuq_target), intent(in), optional :: targets(:)
    real(dp), intent(in), optional :: level
    type(sampler_state) :: state
    type(emuq_c_goal), allocatable :: goals(:)
    type(emuq_c_prediction), allocatable :: raw(:)
    real(dp), allocatable :: x(:, :)
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    real(dp) :: probability
    integer(i64) :: bytes
    integer :: k
    probability = 0.95_dp
    if (present(level)) probability = level
    call read_draws(c, sampler, state, x)
    call need_draws(c, state)
    call attach_source(c, source, targets, goals)
    allocate (raw(size(goals)), predictions(size(goals)))
    if (c%ok()) c%status = emuq_c_calibration_size(c%h, state%draws, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_calibration_predict(c%h, size(goals, kind=i64), goals, &
        probability, state%dim, state%draws, x, raw)
    do k = 1, size(raw)
      if (c%ok()) c%status = emuq_c_calibration_sentence(c%h, raw(k), size(letters, kind=i64), &
          letters)
      if (.not. c%ok()) return
      predictions(k) = emuq_prediction(raw(k)%mean, raw(k)%sd, raw(k)%lower, raw(k)%median, &
          raw(k)%upper, raw(k)%emulator_sd, raw(k)%emulator_share, raw(k)%tail, raw(k)%remote, &
          raw(k)%verdict, raw(k)%warning /= 0)
      predictions(k)%message = padded(letters)
      if (predictions(k)%warning) call give_warning( &
          "output "//trim(decimal(long(k)))//": "//predictions(k)%message, sampler%warn)
    end do
  end subroutine predict_posterior

  !> The log-likelihood that calibrate uses, and its gradient, at each column of x. Use it to add
  !> terms of your own.
  subroutine emuq_emulated_log_lik(source, x, values, targets, gradients, stat, errmsg)
    class(emuq_object), intent(in), target :: source
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: values(:)
    type(emuq_target), intent(in), optional :: targets(:)
    real(dp), intent(out), optional :: gradients(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_goal), allocatable :: goals(:)
    real(dp), allocatable :: found(:, :)
    integer(i64) :: bytes
    call attach_source(c, source, targets, goals)
    call need_size(c, "values", values, size(x, 2))
    call need_shape(c, "gradients", gradients, size(x, 1), size(x, 2))
    allocate (found(merge(size(x, 1) + 1, 1, present(gradients)), size(x, 2)))
    if (c%ok()) c%status = emuq_c_calibration_size(c%h, size(x, 2, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_calibration_log_likelihood(c%h, size(goals, kind=i64), goals, &
        size(x, 1, i64), size(x, 2, i64), x, size(found, 1, i64), found)
    if (c%ok()) values = found(1, :)
    if (c%ok() .and. present(gradients)) gradients = found(2:, :)
    call c%finish("emuq_emulated_log_lik", stat, errmsg)
  end subroutine emuq_emulated_log_lik

  subroutine attach_source(c, source, targets, goals)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_object), intent(in), target :: source
    type(emuq_target), intent(in), optional :: targets(:)
    type(emuq_c_goal), allocatable, intent(out) :: goals(:)
    type(emuq_emulator_info) :: info
    real(dp), allocatable :: band(:, :)
    integer :: outputs
    outputs = 0
    if (.not. allocated(source%memory%words)) call refuse(c, EMUQ_ERROR_STATE, &
        "source is empty; fit or load it first")
    select type (source)
    class is (emuq_waves)
      call read_goals(c, source, goals, band)
      outputs = size(goals)
    class is (emuq_surrogate)
      call attach_emulator(c, source, info)
      outputs = info%outputs
      if (.not. present(targets)) call refuse(c, EMUQ_ERROR_VALUE, "an emulator needs targets")
    class default
      call refuse(c, EMUQ_ERROR_VALUE, "source must be an emulator or an emuq_waves")
    end select
    if (present(targets)) then
      call need_extent(c, "targets", "values", size(targets), outputs)
      call gather_goals(c, targets, goals)
    end if
    if (.not. allocated(goals)) allocate (goals(0))
  end subroutine attach_source
