  ! What every sampler does: answering its requests, and reading its draws.

  !> Runs to the end, with a model that takes a whole batch.
  recursive subroutine sampler_run(self, model, stat, errmsg)
    class(emuq_sampler), intent(inout), target :: self
    procedure(emuq_likelihoods) :: model
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call sample(self, "emuq run", stat, errmsg, batch=model)
  end subroutine sampler_run

  !> Runs to the end, one point a call.
  recursive subroutine sampler_run_each(self, model, stat, errmsg)
    class(emuq_sampler), intent(inout), target :: self
    procedure(emuq_likelihood) :: model
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call sample(self, "emuq run_each", stat, errmsg, each=model)
  end subroutine sampler_run_each

  !> Answers every request with the one model that is given. Chains make very many small requests,
  !> so this builds no emuq_request.
  recursive subroutine sample(self, name, stat, errmsg, batch, each, with_gradient)
    class(emuq_sampler), intent(inout), target :: self
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    procedure(emuq_likelihoods), optional :: batch
    procedure(emuq_likelihood), optional :: each
    procedure(emuq_likelihood_and_gradient), optional :: with_gradient
    type(emuq_c_call), target :: c
    type(emuq_c_request) :: raw
    real(dp), pointer :: theta(:, :), answers(:, :)
    integer(i64) :: i
    call c%attach(self)
    do while (c%status >= EMUQ_OK)
      c%status = emuq_c_ask(c%h, raw)
      if (c%status /= EMUQ_EVALUATE) exit
      if (present(with_gradient) .neqv. raw%task == EMUQ_TASK_GRADIENT) then
        call refuse(c, EMUQ_ERROR_STATE, &
            "run_with_gradient and init's gradient=.true. must be used together")
        exit
      end if
      call c_f_pointer(raw%in, theta, [raw%in_dim, raw%n])
      call c_f_pointer(raw%out, answers, [raw%out_dim, raw%n])
      if (present(batch)) then
        call batch(theta, answers(1, :))
      else if (present(each)) then
        do i = 1, raw%n
          answers(1, i) = each(theta(:, i))
        end do
      else
        do i = 1, raw%n
          call with_gradient(theta(:, i), answers(1, i), answers(2:, i))
        end do
      end if
      c%status = emuq_c_tell(c%h, raw%ticket, 1_i64, raw%n, EMUQ_RUN_OK)
    end do
    call warn_at_end(c, self)
    call c%finish(name, stat, errmsg)
  end subroutine sample

  !> Describes the sampler that the call is attached to.
  subroutine survey(c, sampler, state)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_sampler), intent(in) :: sampler
    type(sampler_state), intent(out) :: state
    type(emuq_c_mcmc_info) :: mcmc
    type(emuq_c_smc_info) :: smc
    type(emuq_c_nested_info) :: nested
    integer(i64), parameter :: room = EMUQ_MCMC_SENTENCE_SIZE
    if (.not. c%ok()) return
    select case (sampler%memory%holds%kind)
    case (EMUQ_KIND_MCMC)
      c%status = emuq_c_mcmc_describe(c%h, mcmc)
      state = sampler_state(mcmc%parameters, mcmc%kept, emuq_nan(), mcmc%ess, &
          mcmc%ending == EMUQ_ENDING_RUNNING, mcmc%warning /= 0)
      if (c%ok()) c%status = emuq_c_mcmc_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_SMC)
      c%status = emuq_c_smc_describe(c%h, smc)
      state = sampler_state(smc%dim, smc%draws, smc%log_evidence, smc%effective, &
          smc%ending == EMUQ_ENDING_RUNNING, smc%converged == 0)
      if (c%ok()) c%status = emuq_c_smc_sentence(c%h, room, state%sentence)
    case default
      c%status = emuq_c_nested_describe(c%h, nested)
      state = sampler_state(nested%dim, nested%draws, nested%log_evidence, nested%effective, &
          nested%ending == EMUQ_ENDING_RUNNING, nested%verdict /= EMUQ_NESTED_SOUND)
      if (c%ok()) c%status = emuq_c_nested_sentence(c%h, room, state%sentence)
    end select
  end subroutine survey

  subroutine read_draws(c, sampler, state, theta)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_sampler), intent(in), target :: sampler
    type(sampler_state), intent(out) :: state
    real(dp), allocatable, intent(out) :: theta(:, :)
    call c%attach(sampler)
    call survey(c, sampler, state)
    allocate (theta(state%dim, state%draws))
    if (c%ok() .and. size(theta) > 0) c%status = emuq_c_draws(c%h, state%dim, state%draws, theta)
  end subroutine read_draws

  !> The equally weighted draws, a column each. One Markov chain follows another. The other
  !> samplers have none until they end.
  subroutine sampler_draws(self, theta, stat, errmsg)
    class(emuq_sampler), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    call read_draws(c, self, state, theta)
    call c%finish("emuq draws", stat, errmsg)
  end subroutine sampler_draws

  !> The verdict on the run in plain words, with what to do about any fault.
  function sampler_message(self, stat, errmsg) result(message)
    class(emuq_sampler), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    call c%attach(self)
    call survey(c, self, state)
    call read_letters(state%sentence, message)
    call c%finish("emuq message", stat, errmsg)
  end function sampler_message
