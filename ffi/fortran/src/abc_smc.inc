  ! What the ABC methods share, and ABC-SMC.

  !> Without `observed`, the simulator's output is its own distance.
  subroutine pose(c, problem, priors, observed, scale, distance, code)
    type(emuq_c_call), intent(inout) :: c
    type(abc_problem), intent(out), target :: problem
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), scale(:)
    character(len=*), intent(in), optional :: distance
    integer(i32), intent(inout) :: code
    problem%dim = emuq_prior_dim(priors)
    call gather(c, priors, problem%priors)
    call keep_or_none(observed, problem%observed)
    problem%summaries = size(problem%observed)
    if (.not. present(observed)) code = EMUQ_DISTANCE_USER
    call choose(c, "distance", distance, distance_names, code)
    call need_size(c, "scale", scale, size(problem%observed))
    problem%scale = address_of_copy(scale, problem%scales)
  end subroutine pose

  !> Runs to the end, with a simulator that takes a whole batch.
  recursive subroutine abc_run(self, simulate, stat, errmsg)
    class(emuq_abc), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive(self, simulate, "emuq run", stat, errmsg)
  end subroutine abc_run

  !> Runs to the end, one simulation a call. A cheap simulator is much faster in batches.
  recursive subroutine abc_run_each(self, simulate, stat, errmsg)
    class(emuq_abc), intent(inout), target :: self
    procedure(emuq_run_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive_each(self, simulate, "emuq run_each", stat, errmsg)
  end subroutine abc_run_each

  subroutine read_threshold(abc, threshold, scale, stat, errmsg)
    class(emuq_abc), intent(inout), target :: abc
    real(dp), intent(out) :: threshold, scale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), pointer :: c
    c => resumed(abc)
    if (c%ok()) c%status = emuq_c_abc_threshold(c%h, threshold, size(scale, kind=i64), scale)
    call c%finish("emuq threshold", stat, errmsg)
  end subroutine read_threshold

  !> Starts a run that lowers its tolerance to the one given, or as far as the budget allows.
  !>
  !> - observed, distance and scale are as for rejection.
  !> - scaling is "fixed", "prior" or "adaptive". The default is adaptive for several summaries with
  !>   no tolerance or scale, and otherwise fixed.
  !> - keep is the share of a population that the next tolerance keeps.
  subroutine abc_smc_init(self, priors, observed, draws, tolerance, budget, distance, scale, &
      scaling, keep, batch, seed, stat, errmsg)
    class(emuq_abc_smc), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), tolerance, scale(:), keep
    integer, intent(in), optional :: draws, budget, batch, seed
    character(len=*), intent(in), optional :: distance, scaling
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_smc_options) :: options
    type(abc_problem), target :: p
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_abc_smc_defaults(options)
    options%draws = given_or(draws, options%draws)
    options%budget = given_or(budget, options%budget)
    options%batch = given_or(batch, options%batch)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    if (present(keep)) options%keep = keep
    call choose(c, "scaling", scaling, [character(len=8) :: "fixed", "prior", "adaptive"], &
        options%scaling)
    call pose(c, p, priors, observed, scale, distance, options%distance)
    if (c%ok()) c%status = emuq_c_abc_smc_size(c%h, options, p%dim, p%summaries, block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_abc_smc_init(c%h, options, p%dim, p%priors, p%summaries, &
        p%observed, p%scale)
    call commit(c, self)
    call c%finish("emuq_abc_smc%init", stat, errmsg)
  end subroutine abc_smc_init

  !> Reopens a run that has ended, for a lower tolerance or a larger budget. The budget counts the
  !> simulations so far.
  subroutine abc_smc_resume(self, tolerance, budget, stat, errmsg)
    class(emuq_abc_smc), intent(inout), target :: self
    real(dp), intent(in), optional :: tolerance
    integer, intent(in), optional :: budget
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp) :: aim
    aim = EMUQ_CLOSEST
    if (present(tolerance)) aim = tolerance
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_smc_resume(c%h, aim, given_or(budget, &
        long(EMUQ_USUAL_BUDGET)))
    call c%finish("emuq_abc_smc%resume", stat, errmsg)
  end subroutine abc_smc_resume

  !> No run of the open request is accepted whose distance, with each summary's difference divided
  !> by its scale, is above the threshold.
  subroutine abc_smc_threshold(self, threshold, scale, stat, errmsg)
    class(emuq_abc_smc), intent(inout), target :: self
    real(dp), intent(out) :: threshold, scale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call read_threshold(self, threshold, scale, stat, errmsg)
  end subroutine abc_smc_threshold

  !> The last whole population, with its weights, outputs and distances, and the distance's scales.
  subroutine abc_smc_population(self, theta, weights, y, distances, scale, stat, errmsg)
    class(emuq_abc_smc), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :), weights(:)
    real(dp), allocatable, intent(out), optional :: y(:, :), distances(:), scale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_smc_info) :: raw
    real(dp), allocatable :: outputs(:, :), gaps(:), scales(:)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_smc_describe(c%h, raw)
    allocate (theta(raw%parameters, raw%particles), weights(raw%particles))
    allocate (outputs(raw%outputs, raw%particles), gaps(raw%particles), scales(raw%outputs))
    if (c%ok()) c%status = emuq_c_abc_smc_population(c%h, raw%parameters, raw%outputs, &
        raw%particles, theta, outputs, gaps, weights, scales)
    if (present(y)) call move_alloc(outputs, y)
    if (present(distances)) call move_alloc(gaps, distances)
    if (present(scale)) call move_alloc(scales, scale)
    call c%finish("emuq_abc_smc%population", stat, errmsg)
  end subroutine abc_smc_population

  !> For each generation: its tolerance, the simulations up to its end, the share accepted, its
  !> effective size and its log evidence.
  subroutine abc_smc_history(self, tolerance, simulations, acceptance, effective, log_evidence, &
      stat, errmsg)
    class(emuq_abc_smc), intent(in), target :: self
    real(dp), allocatable, intent(out), optional :: tolerance(:), simulations(:), acceptance(:), &
        effective(:), log_evidence(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_smc_info) :: raw
    real(dp), allocatable :: found(:, :)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_smc_describe(c%h, raw)
    allocate (found(raw%generations, 5))
    if (c%ok()) c%status = emuq_c_abc_smc_history(c%h, raw%generations, found(:, 1), found(:, 2), &
        found(:, 3), found(:, 4), found(:, 5))
    if (present(tolerance)) call keep_copy(found(:, 1), tolerance)
    if (present(simulations)) call keep_copy(found(:, 2), simulations)
    if (present(acceptance)) call keep_copy(found(:, 3), acceptance)
    if (present(effective)) call keep_copy(found(:, 4), effective)
    if (present(log_evidence)) call keep_copy(found(:, 5), log_evidence)
    call c%finish("emuq_abc_smc%history", stat, errmsg)
  end subroutine abc_smc_history

  !> Where the run has got to: its counts, its tolerance, its evidence and how it ended.
  type(emuq_abc_smc_info) function abc_smc_info(self, stat, errmsg) result(info)
    class(emuq_abc_smc), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_smc_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_smc_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_abc_smc%info", stat, errmsg)
  end function abc_smc_info
