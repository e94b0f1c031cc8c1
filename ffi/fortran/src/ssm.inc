  ! The parameters of a state-space model: SMC^2, PMMH and particle Gibbs.

  !> Starts a run on `times` observations, of a state that has `states` values; 1 by default.
  !>
  !> - method is "smc2", the default, which gives the evidence too, or "pmmh".
  !> - draws is the population of SMC^2, or the draws of PMMH in all.
  !> - With states=0 the caller runs the filters, as EMUQ_TASK_FILTER in emuq.h describes.
  !> - The other options are those of emuq_ssm_options in emuq.h.
  subroutine ssm_init(self, priors, times, states, method, draws, particles, most_particles, &
      chains, warmup, mixing, guided, quasi, seed, stat, errmsg)
    class(emuq_ssm), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    integer, intent(in) :: times
    integer, intent(in), optional :: states, draws, particles, most_particles, chains, warmup, seed
    character(len=*), intent(in), optional :: method
    real(dp), intent(in), optional :: mixing
    logical, intent(in), optional :: guided, quasi
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_ssm_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    integer(i64) :: dim, block_size, scratch_size
    c%status = emuq_c_ssm_defaults(options)
    options%times = times
    options%states = given_or(states, 1_i64)
    options%draws = given_or(draws, options%draws)
    options%chains = given_or(chains, options%chains)
    options%particles = given_or(particles, options%particles)
    options%most_particles = given_or(most_particles, options%most_particles)
    options%warmup = given_or(warmup, options%warmup)
    options%seed = given_or(seed, options%seed)
    if (present(mixing)) options%mixing = mixing
    options%guided = flag_or(guided, options%guided)
    options%quasi = flag_or(quasi, options%quasi)
    call choose(c, "method", method, ["smc2", "pmmh"], options%method)
    if (options%method == EMUQ_SSM_PMMH) then
      options%chains = 4
      call share_draws(c, draws, chains, options%draws, options%chains)
    end if
    call gather(c, priors, raw)
    dim = emuq_prior_dim(priors)
    if (c%ok()) c%status = emuq_c_ssm_size(c%h, options, dim, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_ssm_init(c%h, options, dim, raw)
    call commit(c, self)
    call c%finish("emuq_ssm%init", stat, errmsg)
  end subroutine ssm_init

  !> Runs to the end. y has a column for each time, and one that is all NaN is missing.
  recursive subroutine ssm_run(self, y, initialise, step, observe, stat, errmsg)
    class(emuq_ssm), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_ssm_initialiser) :: initialise
    procedure(emuq_ssm_stepper) :: step
    procedure(emuq_ssm_observer) :: observe
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_ssm_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_ssm_describe(c%h, raw)
    if (raw%states == 0) call refuse(c, EMUQ_ERROR_STATE, "with states=0, use ask and tell")
    call infer(c, int(raw%states), y, initialise, step, observe)
    if (c%ok()) c%status = emuq_c_ssm_describe(c%h, raw)
    if (raw%ending == EMUQ_ENDING_COMPLETE) call need_extent(c, "y", "columns", size(y, 2), &
        int(raw%taken))
    call warn_at_end(c, self)
    call c%finish("emuq_ssm%run", stat, errmsg)
  end subroutine ssm_run

  !> Where the run has got to: its counts, its evidence, and whether it has converged.
  type(emuq_ssm_info) function ssm_info(self, stat, errmsg) result(info)
    class(emuq_ssm), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_ssm_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_ssm_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_ssm%info", stat, errmsg)
  end function ssm_info

  !> Answers every request with a model that has parameters, and `dim` values in its state.
  recursive subroutine infer(c, dim, y, initialise, step, observe, transition, first_state, &
      conditional)
    type(emuq_c_call), intent(inout) :: c
    integer, intent(in) :: dim
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_ssm_initialiser) :: initialise
    procedure(emuq_ssm_stepper) :: step
    procedure(emuq_ssm_observer) :: observe
    procedure(emuq_ssm_transition), optional :: transition
    procedure(emuq_ssm_first_state), optional :: first_state
    procedure(emuq_simulator), optional :: conditional
    type(emuq_request) :: request
    real(dp), pointer :: x(:, :), answers(:, :)
    integer :: outcome
    do while (next_request(c, request))
      x => request%input
      answers => request%output
      outcome = EMUQ_RUN_OK
      select case (request%task)
      case (EMUQ_TASK_INITIALISE)
        call initialise(request%emuq_runs, answers, x)
      case (EMUQ_TASK_STEP)
        call step(request%emuq_runs, x(:dim, :), answers, x(dim + 1:, :))
      case (EMUQ_TASK_WEIGH)
        if (request%time > size(y, 2)) then
          call refuse(c, EMUQ_ERROR_SHAPE, "y has fewer columns than init's times")
        else if (all(emuq_is_nan(y(:, request%time)))) then
          outcome = EMUQ_RUN_MISSING
        else
          call observe(request%time, y(:, request%time), x(:dim, :), answers(1, :), x(dim + 1:, :))
        end if
      case (EMUQ_TASK_TRANSITION)
        call need_procedure(c, "transition", present(transition))
        if (c%ok()) call transition(request%time, x(:dim, :), x(dim + 1:2*dim, :), answers(1, :), &
            x(2*dim + 1:, :))
      case (EMUQ_TASK_FIRST_STATE)
        answers = 0
        if (present(first_state)) call first_state(x(:dim, :), answers(1, :), x(dim + 1:, :))
      case default
        call need_procedure(c, "conditional", present(conditional))
        if (c%ok()) call conditional(request%emuq_runs, x, answers)
      end select
      call tell_all(c, request, outcome)
    end do
  end subroutine infer

  !> Starts chains on `times` observations, which keep `draws` in all; 1,000 for each of 4 chains by
  !> default. Without priors there are no parameters, and they give only the states.
  !>
  !> - update is "moves", the default, or "conditional" for the caller's own draws.
  !> - A model with no transition density needs transition_density and ancestor_sampling both false,
  !>   and conditional updates.
  !> - Moves ask for the first state's density, unless first_density is false.
  !> - The other options are those of emuq_pgas_options in emuq.h.
  subroutine gibbs_init(self, priors, times, states, draws, particles, chains, paths, warmup, &
      proposals, update, transition_density, first_density, ancestor_sampling, start, seed, stat, &
      errmsg)
    class(emuq_particle_gibbs), intent(inout) :: self
    type(emuq_dist), intent(in), optional :: priors(:)
    integer, intent(in) :: times
    integer, intent(in), optional :: states, draws, particles, chains, paths, warmup, proposals, &
        seed
    character(len=*), intent(in), optional :: update
    logical, intent(in), optional :: transition_density, first_density, ancestor_sampling
    real(dp), intent(in), optional :: start(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_pgas_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    real(dp), allocatable :: first(:)
    integer(i64) :: dim, block_size, scratch_size
    c%status = emuq_c_pgas_defaults(options)
    options%times = times
    call share_draws(c, draws, chains, options%draws, options%chains)
    options%paths = given_or(paths, min(options%paths, options%draws))
    options%states = given_or(states, options%states)
    options%particles = given_or(particles, options%particles)
    options%warmup = given_or(warmup, options%warmup)
    options%proposals = given_or(proposals, options%proposals)
    options%seed = given_or(seed, options%seed)
    call choose(c, "update", update, [character(len=11) :: "moves", "conditional"], options%update)
    dim = 0
    if (present(priors)) then
      dim = emuq_prior_dim(priors)
      call gather(c, priors, raw)
    else
      allocate (raw(0))
    end if
    options%transition_density = flag_or(transition_density, 1_i32)
    options%first_density = flag_or(first_density, merge(1_i32, 0_i32, &
        dim > 0 .and. options%update == EMUQ_PGAS_MOVES))
    options%ancestor_sampling = flag_or(ancestor_sampling, options%ancestor_sampling)
    call need_size(c, "start", start, int(dim))
    call keep_or_none(start, first)
    if (c%ok()) c%status = emuq_c_pgas_size(c%h, options, dim, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_pgas_init(c%h, options, dim, raw, size(first, kind=i64), first)
    call commit(c, self)
    call c%finish("emuq_particle_gibbs%init", stat, errmsg)
  end subroutine gibbs_init

  !> Runs to the end. Give first_state if the first state's law depends on the parameters.
  !> conditional reads each chain's parameters and then its path, and writes new parameters.
  recursive subroutine gibbs_run(self, y, initialise, step, observe, transition, first_state, &
      conditional, stat, errmsg)
    class(emuq_particle_gibbs), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_ssm_initialiser) :: initialise
    procedure(emuq_ssm_stepper) :: step
    procedure(emuq_ssm_observer) :: observe
    procedure(emuq_ssm_transition), optional :: transition
    procedure(emuq_ssm_first_state), optional :: first_state
    procedure(emuq_simulator), optional :: conditional
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_pgas_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_pgas_describe(c%h, raw)
    call need_extent(c, "y", "columns", size(y, 2), int(raw%times))
    call infer(c, int(raw%states), y, initialise, step, observe, transition, first_state, &
        conditional)
    call warn_at_end(c, self)
    call c%finish("emuq_particle_gibbs%run", stat, errmsg)
  end subroutine gibbs_run

  !> The posterior mean and sd of the state at each time, and the Monte Carlo error of that mean.
  subroutine gibbs_states(self, mean, sd, error, stat, errmsg)
    class(emuq_particle_gibbs), intent(in), target :: self
    real(dp), allocatable, intent(out) :: mean(:, :), sd(:, :)
    real(dp), allocatable, intent(out), optional :: error(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_pgas_info) :: raw
    real(dp), allocatable :: errors(:, :)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_pgas_describe(c%h, raw)
    allocate (mean(raw%states, raw%times), sd(raw%states, raw%times), errors(raw%states, raw%times))
    if (c%ok()) c%status = emuq_c_pgas_states(c%h, raw%states, raw%times, mean, sd, errors)
    if (present(error)) call move_alloc(errors, error)
    call c%finish("emuq_particle_gibbs%states", stat, errmsg)
  end subroutine gibbs_states

  !> The stored paths. x(:, t, k) is path k at time t.
  subroutine gibbs_paths(self, x, stat, errmsg)
    class(emuq_particle_gibbs), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_pgas_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_pgas_describe(c%h, raw)
    allocate (x(raw%states, raw%times, raw%paths))
    if (c%ok()) c%status = emuq_c_pgas_paths(c%h, raw%states*raw%times, raw%paths, x)
    call c%finish("emuq_particle_gibbs%paths", stat, errmsg)
  end subroutine gibbs_paths

  !> Where the chains have got to: their counts, and whether they have converged.
  type(emuq_pgas_info) function particle_gibbs_info(self, stat, errmsg) result(info)
    class(emuq_particle_gibbs), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_pgas_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_pgas_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_particle_gibbs%info", stat, errmsg)
  end function particle_gibbs_info
