  ! The samplers that give an evidence, and the comparison of models.

  !> Starts sequential Monte Carlo from the independent priors, which must be proper.
  !>
  !> - It samples the prior times the likelihood to a `power`, 1 by default. With a `cut`, the model
  !>   gives a loss instead, and it samples the prior where that is at most the cut.
  !> - draws is the population; 4,000 by default. batch is the most runs in any request but the
  !>   first.
  !> - The other options are those of emuq_smc_options in emuq.h.
  subroutine smc_init(self, priors, draws, power, cut, budget, batch, keep, mixing, least_volume, &
      seed, stat, errmsg)
    class(emuq_smc), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    integer, intent(in), optional :: draws, budget, batch, seed
    real(dp), intent(in), optional :: power, cut, keep, mixing, least_volume
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smc_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_smc_defaults(options)
    call need_positive(c, "draws", draws)
    call need_positive(c, "batch", batch)
    options%particles = given_or(draws, options%particles)
    options%chains = given_or(batch, options%chains)
    options%budget = given_or(budget, options%budget)
    options%seed = given_or(seed, options%seed)
    if (present(keep)) options%keep = keep
    if (present(mixing)) options%mixing = mixing
    if (present(least_volume)) options%least_volume = least_volume
    if (present(power)) options%level = power
    if (present(cut)) then
      if (present(power)) call refuse(c, EMUQ_ERROR_VALUE, "give power or cut, but not both")
      options%level = cut
      options%schedule = EMUQ_SCHEDULE_CUT
    end if
    call gather(c, priors, raw)
    if (c%ok()) c%status = emuq_c_smc_size(c%h, options, long(emuq_prior_dim(priors)), block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_smc_init(c%h, options, long(emuq_prior_dim(priors)), raw)
    call commit(c, self)
    call c%finish("emuq_smc%init", stat, errmsg)
  end subroutine smc_init

  !> The log evidence, or under a cut the log volume, with its error and the run's counts.
  type(emuq_smc_info) function smc_info(self, stat, errmsg) result(info)
    class(emuq_smc), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smc_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_smc_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_smc%info", stat, errmsg)
  end function smc_info

  !> The point with the largest likelihood, or the smallest loss, so far.
  subroutine smc_best(self, theta, stat, errmsg)
    class(emuq_smc), intent(in), target :: self
    real(dp), intent(out) :: theta(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    call c%attach(self)
    call survey(c, self, state)
    call need_size(c, "theta", theta, int(state%dim))
    if (c%ok()) c%status = emuq_c_smc_best(c%h, state%dim, theta)
    call c%finish("emuq_smc%best", stat, errmsg)
  end subroutine smc_best

  !> Starts nested sampling under the independent priors, which must be proper. search is
  !> "automatic", the default, "ellipsoids" or "slices". The other options are those of
  !> emuq_nested_options in emuq.h.
  subroutine nested_init(self, priors, draws, live, search, tolerance, steps, budget, batch, seed, &
      stat, errmsg)
    class(emuq_nested), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    integer, intent(in), optional :: draws, live, steps, budget, batch, seed
    character(len=*), intent(in), optional :: search
    real(dp), intent(in), optional :: tolerance
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_nested_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    character(len=10) :: searches(3)
    integer(i64) :: block_size, scratch_size
    searches([EMUQ_SEARCH_AUTOMATIC, EMUQ_SEARCH_ELLIPSOIDS, EMUQ_SEARCH_SLICES]) = &
        [character(len=10) :: "automatic", "ellipsoids", "slices"]
    c%status = emuq_c_nested_defaults(options)
    call choose(c, "search", search, searches, options%search)
    options%draws = given_or(draws, options%draws)
    options%live = given_or(live, options%live)
    options%steps = given_or(steps, options%steps)
    options%budget = given_or(budget, options%budget)
    options%batch = given_or(batch, options%batch)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    call gather(c, priors, raw)
    if (c%ok()) c%status = emuq_c_nested_size(c%h, options, long(emuq_prior_dim(priors)), &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_nested_init(c%h, options, long(emuq_prior_dim(priors)), raw)
    call commit(c, self)
    call c%finish("emuq_nested%init", stat, errmsg)
  end subroutine nested_init

  !> The log evidence with its error, the checks on it, and the run's counts.
  type(emuq_nested_info) function nested_info(self, stat, errmsg) result(info)
    class(emuq_nested), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_nested_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_nested_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_nested%info", stat, errmsg)
  end function nested_info

  !> Bayes factors over the `reference` model, the first by default, and each model's probability.
  !> `weights` are the models' prior probabilities up to a constant, and equal by default.
  subroutine emuq_compare_models(log_evidence, errors, standings, weights, reference, stat, errmsg)
    real(dp), intent(in) :: log_evidence(:), errors(:)
    type(emuq_standing), allocatable, intent(out) :: standings(:)
    real(dp), intent(in), optional :: weights(:)
    integer, intent(in), optional :: reference
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_standing) :: raw(size(log_evidence))
    real(dp), allocatable, target :: copy(:)
    type(c_ptr) :: address
    integer :: k
    call need_size(c, "errors", errors, size(raw))
    call need_size(c, "weights", weights, size(raw))
    address = address_of_copy(weights, copy)
    if (c%ok()) c%status = emuq_c_evidence_compare(c%h, size(raw, kind=i64), log_evidence, errors, &
        address, given_or(reference, 1_i64), raw)
    allocate (standings(size(raw)))
    do k = 1, size(raw)
      standings(k) = emuq_standing(raw(k)%log_bayes_factor, raw(k)%log_bayes_error, &
          raw(k)%probability, raw(k)%probability_error, raw(k)%lower, raw(k)%upper)
    end do
    call c%finish("emuq_compare_models", stat, errmsg)
  end subroutine emuq_compare_models

  !> What the evidence would be if `others` replaced the `priors` that the sampler was started with.
  subroutine sampler_prior_sensitivity(self, priors, others, reweighed, stat, errmsg)
    class(emuq_sampler), intent(in), target :: self
    type(emuq_dist), intent(in) :: priors(:), others(:)
    type(emuq_reweighed), intent(out) :: reweighed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(sampler_state) :: state
    type(emuq_c_dist), allocatable :: old(:), new(:)
    type(emuq_c_reweighed) :: raw
    real(dp), allocatable :: x(:, :)
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    integer(i64) :: bytes
    call read_draws(c, self, state, x)
    call need_draws(c, state)
    call need_priors(c, priors, size(x, 1))
    call need_extent(c, "others", "values", size(others), size(x, 1))
    call gather(c, priors, old)
    call gather(c, others, new)
    if (c%ok()) c%status = emuq_c_evidence_reweigh_size(c%h, state%draws, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_evidence_reweigh(c%h, state%dim, old, new, state%draws, x, &
        state%effective, raw)
    if (c%ok()) c%status = emuq_c_evidence_sentence(c%h, raw, size(letters, kind=i64), letters)
    if (c%ok()) then
      reweighed = emuq_reweighed(state%log_evidence + raw%change, raw%change, raw%error, &
          raw%effective, raw%pareto_k, raw%unseen, raw%trust == EMUQ_REWEIGH_RELIABLE)
      reweighed%message = padded(letters)
      if (.not. reweighed%reliable) call give_warning(reweighed%message, self%warn)
    end if
    call c%finish("emuq prior_sensitivity", stat, errmsg)
  end subroutine sampler_prior_sensitivity

  subroutine need_draws(c, state)
    type(emuq_c_call), intent(inout) :: c
    type(sampler_state), intent(in) :: state
    if (state%draws == 0) call refuse(c, EMUQ_ERROR_STATE, "the sampler has no draws; run it first")
  end subroutine need_draws
