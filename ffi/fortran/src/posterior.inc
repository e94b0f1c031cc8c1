  ! Reading the draws and the verdict of any object that has them.

  !> Describes the object that the call is attached to.
  subroutine survey(c, object, state)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_object), intent(in) :: object
    type(sampler_state), intent(out) :: state
    type(emuq_c_mcmc_info) :: mcmc
    type(emuq_c_smc_info) :: smc
    type(emuq_c_nested_info) :: nested
    type(emuq_c_abc_smc_info) :: abc
    type(emuq_c_abc_chains_info) :: chains
    type(emuq_c_synthetic_info) :: synthetic
    type(emuq_c_gpabc_info) :: waves
    type(emuq_c_abc_table_info) :: table
    type(emuq_c_density_info) :: density
    type(emuq_c_smoother_info) :: smoother
    type(emuq_c_ssm_info) :: ssm
    type(emuq_c_pgas_info) :: gibbs
    type(emuq_c_gpss_info) :: discrepancy
    integer(i64), parameter :: room = EMUQ_MCMC_SENTENCE_SIZE
    if (.not. c%ok()) return
    select case (object%memory%holds%kind)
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
    case (EMUQ_KIND_ABC_SMC)
      c%status = emuq_c_abc_smc_describe(c%h, abc)
      state = sampler_state(abc%parameters, abc%draws, &
          doubtful=abc%ending /= EMUQ_ENDING_COMPLETE, summaries=abc%outputs)
      if (c%ok()) c%status = emuq_c_abc_smc_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_ABC_CHAINS)
      c%status = emuq_c_abc_chains_describe(c%h, chains)
      state = sampler_state(chains%parameters, chains%draws, doubtful=chains%warns /= 0, &
          summaries=chains%summaries)
      if (c%ok()) c%status = emuq_c_abc_chains_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_SYNTHETIC)
      c%status = emuq_c_synthetic_describe(c%h, synthetic)
      state = sampler_state(synthetic%parameters, synthetic%kept, doubtful=synthetic%warning /= 0)
      if (c%ok()) c%status = emuq_c_synthetic_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_GPABC)
      c%status = emuq_c_gpabc_describe(c%h, waves)
      state = sampler_state(waves%parameters, waves%kept, doubtful=waves%warning /= 0)
      if (c%ok()) c%status = emuq_c_gpabc_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_ABC_TABLE)
      c%status = emuq_c_abc_table_describe(c%h, table)
      state%doubtful = table%verdict /= EMUQ_ABC_TABLE_SOUND
      if (c%ok()) c%status = emuq_c_abc_table_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_DENSITY)
      c%status = emuq_c_density_describe(c%h, density)
      state%doubtful = density%verdict /= EMUQ_DENSITY_SOUND
      if (c%ok()) c%status = emuq_c_density_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_SMOOTHER)
      c%status = emuq_c_smoother_describe(c%h, smoother)
      state%doubtful = smoother%sound == 0
      if (c%ok()) c%status = emuq_c_smoother_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_SSM)
      c%status = emuq_c_ssm_describe(c%h, ssm)
      state = sampler_state(ssm%dim, ssm%draws, doubtful=ssm%converged == 0)
      if (c%ok()) c%status = emuq_c_ssm_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_PGAS)
      c%status = emuq_c_pgas_describe(c%h, gibbs)
      state = sampler_state(gibbs%dim, gibbs%draws, doubtful=gibbs%warning /= 0)
      if (c%ok()) c%status = emuq_c_pgas_sentence(c%h, room, state%sentence)
    case (EMUQ_KIND_GPSS)
      c%status = emuq_c_gpss_describe(c%h, discrepancy)
      state%doubtful = discrepancy%converged == 0
      if (c%ok()) c%status = emuq_c_gpss_sentence(c%h, room, state%sentence)
    case default
      c%status = emuq_c_nested_describe(c%h, nested)
      state = sampler_state(nested%dim, nested%draws, nested%log_evidence, nested%effective, &
          nested%ending == EMUQ_ENDING_RUNNING, nested%verdict /= EMUQ_NESTED_SOUND)
      if (c%ok()) c%status = emuq_c_nested_sentence(c%h, room, state%sentence)
    end select
  end subroutine survey

  subroutine warn_if_doubtful(c, object, warn)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_object), intent(in) :: object
    logical, intent(in), optional :: warn
    type(sampler_state) :: state
    if (flag_or(warn, 1_i32) /= 0) call survey(c, object, state)
    if (c%ok() .and. state%doubtful) call give_warning(padded(state%sentence))
  end subroutine warn_if_doubtful

  subroutine read_draws(c, sampler, state, theta)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_posterior), intent(in), target :: sampler
    type(sampler_state), intent(out) :: state
    real(dp), allocatable, intent(out) :: theta(:, :)
    call c%attach(sampler)
    call survey(c, sampler, state)
    allocate (theta(state%dim, state%draws))
    if (c%ok() .and. size(theta) > 0) c%status = emuq_c_draws(c%h, state%dim, state%draws, theta)
  end subroutine read_draws

  !> The equally weighted draws, a column each. One Markov chain follows another. The other
  !> samplers have none until they end.
  subroutine posterior_draws(self, theta, stat, errmsg)
    class(emuq_posterior), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    call read_draws(c, self, state, theta)
    call c%finish("emuq draws", stat, errmsg)
  end subroutine posterior_draws

  !> The verdict on the run in plain words, with what to do about any fault.
  function posterior_message(self, stat, errmsg) result(message)
    class(emuq_posterior), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    call read_message(self, message, stat, errmsg)
  end function posterior_message

  subroutine read_message(object, message, stat, errmsg)
    class(emuq_object), intent(in), target :: object
    character(len=:), allocatable, intent(out) :: message
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    call c%attach(object)
    call survey(c, object, state)
    call read_letters(state%sentence, message)
    call c%finish("emuq message", stat, errmsg)
  end subroutine read_message
