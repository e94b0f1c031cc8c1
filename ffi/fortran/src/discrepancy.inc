  ! A Gaussian-process discrepancy in a state-space model.

  !> Starts to learn a discrepancy.
  !>
  !> - For one in the dynamics give `times`, and then use run. For one in the observations give the
  !>   data y instead, with NaN for missing values, and then use run_observed.
  !> - method is "gibbs", the default, or "variational", which is far quicker but too confident.
  !> - domain has a column for each input, of its lower and upper limits.
  !> - The other options are those of emuq_gpss_options in emuq.h.
  subroutine discrepancy_init(self, times, y, states, method, inputs, domain, basis, particles, &
      sweeps, warmup, scale, lengthscale, noise, seed, stat, errmsg)
    class(emuq_gp_state_space), intent(inout) :: self
    integer, intent(in), optional :: times, states, inputs, basis, particles, sweeps, warmup, seed
    real(dp), intent(in), optional :: y(:, :), domain(:, :), scale, lengthscale, noise
    character(len=*), intent(in), optional :: method
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_options) :: options
    real(dp), allocatable :: series(:, :), box(:, :)
    integer(i64) :: length, block_size, scratch_size
    c%status = emuq_c_gpss_defaults(options)
    options%states = given_or(states, options%states)
    options%inputs = given_or(inputs, options%inputs)
    options%basis = given_or(basis, options%basis)
    options%particles = given_or(particles, options%particles)
    options%sweeps = given_or(sweeps, options%sweeps)
    options%warmup = given_or(warmup, options%warmup)
    options%seed = given_or(seed, options%seed)
    if (present(scale)) options%scale = scale
    if (present(lengthscale)) options%lengthscale = lengthscale
    if (present(noise)) options%noise = noise
    call choose(c, "method", method, [character(len=11) :: "gibbs", "variational"], options%method)
    if (present(times) .eqv. present(y)) call refuse(c, EMUQ_ERROR_VALUE, &
        "give times or y, but not both")
    if (present(y)) options%site = EMUQ_SITE_OBSERVATION
    call keep_columns(c, "domain", domain, 2_i64, box)
    if (present(y)) then
      call keep_columns(c, "y", y, size(y, 1, i64), series)
    else
      allocate (series(0, 0))
    end if
    length = given_or(times, size(series, 2, i64))
    if (c%ok()) c%status = emuq_c_gpss_size(c%h, options, size(series, 1, i64), length, &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_gpss_init(c%h, options, size(series, 1, i64), length, series, &
        size(box, kind=i64), box)
    call commit(c, self)
    call c%finish("emuq_gp_state_space%init", stat, errmsg)
  end subroutine discrepancy_init

  subroutine attach_discrepancy(c, fit, raw, site)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_gp_state_space), intent(in), target :: fit
    type(emuq_c_gpss_info), intent(out) :: raw
    integer, intent(in), optional :: site
    call c%attach(fit)
    if (c%ok()) c%status = emuq_c_gpss_describe(c%h, raw)
    if (given_or(site, long(raw%site)) /= raw%site) call refuse(c, EMUQ_ERROR_STATE, &
        "run_observed and init's y must be used together")
  end subroutine attach_discrepancy

  !> Learns a discrepancy in the dynamics. The step adds no noise, since that is learned too.
  recursive subroutine discrepancy_run(self, y, initialise, step, observe, stat, errmsg)
    class(emuq_gp_state_space), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_info) :: raw
    type(emuq_request) :: request
    integer :: outcome
    call attach_discrepancy(c, self, raw, EMUQ_SITE_DYNAMICS)
    call need_extent(c, "y", "columns", size(y, 2), int(raw%times))
    do while (next_request(c, request))
      outcome = answer(c, request, y(:, request%time), initialise, step, observe)
      call tell_all(c, request, outcome)
    end do
    call warn_at_end(c, self)
    call c%finish("emuq_gp_state_space%run", stat, errmsg)
  end subroutine discrepancy_run

  !> Learns a discrepancy in the observations, and their noise.
  recursive subroutine discrepancy_run_observed(self, initialise, step, transition, predict, stat, &
      errmsg)
    class(emuq_gp_state_space), intent(inout), target :: self
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_transition) :: transition
    procedure(emuq_predictor) :: predict
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_info) :: raw
    type(emuq_request) :: request
    integer :: outcome
    call attach_discrepancy(c, self, raw, EMUQ_SITE_OBSERVATION)
    do while (next_request(c, request))
      outcome = answer(c, request, [0.0_dp], initialise, step, predict=predict, &
          transition=transition)
      call tell_all(c, request, outcome)
    end do
    call warn_at_end(c, self)
    call c%finish("emuq_gp_state_space%run_observed", stat, errmsg)
  end subroutine discrepancy_run_observed

  !> The discrepancy's posterior mean and sd at each point, with a row for each output.
  subroutine discrepancy_predict(self, x, mean, sd, stat, errmsg)
    class(emuq_gp_state_space), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: mean(:, :), sd(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call need_extent(c, "mean", "columns", size(mean, 2), size(x, 2))
    call need_shape(c, "sd", sd, size(mean, 1), size(x, 2))
    if (c%ok()) c%status = emuq_c_gpss_predict(c%h, size(x, 1, i64), size(mean, 1, i64), size(x, &
        2, i64), x, mean, sd)
    call c%finish("emuq_gp_state_space%predict", stat, errmsg)
  end subroutine discrepancy_predict

  !> The posterior mean and sd of the state at each time.
  subroutine discrepancy_states(self, mean, sd, stat, errmsg)
    class(emuq_gp_state_space), intent(in), target :: self
    real(dp), allocatable, intent(out) :: mean(:, :), sd(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_info) :: raw
    call attach_discrepancy(c, self, raw)
    allocate (mean(raw%states, raw%times), sd(raw%states, raw%times))
    if (c%ok()) c%status = emuq_c_gpss_states(c%h, raw%states, raw%times, mean, sd)
    call c%finish("emuq_gp_state_space%states", stat, errmsg)
  end subroutine discrepancy_states

  !> For each output, the noise's variance, and the discrepancy's scale and column of lengthscales.
  !> Then each input's limits.
  subroutine discrepancy_scales(self, noise, scale, lengthscale, lower, upper, stat, errmsg)
    class(emuq_gp_state_space), intent(in), target :: self
    real(dp), allocatable, intent(out) :: noise(:)
    real(dp), allocatable, intent(out), optional :: scale(:), lengthscale(:, :), lower(:), upper(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_info) :: raw
    real(dp), allocatable :: sizes(:), lengths(:, :), box(:, :)
    call attach_discrepancy(c, self, raw)
    allocate (noise(raw%outputs), sizes(raw%outputs), lengths(raw%inputs, raw%outputs), &
        box(raw%inputs, 2))
    if (c%ok()) c%status = emuq_c_gpss_scales(c%h, raw%inputs, raw%outputs, noise, sizes, lengths, &
        box(:, 1), box(:, 2))
    if (present(scale)) call move_alloc(sizes, scale)
    if (present(lengthscale)) call move_alloc(lengths, lengthscale)
    if (present(lower)) call keep_copy(box(:, 1), lower)
    if (present(upper)) call keep_copy(box(:, 2), upper)
    call c%finish("emuq_gp_state_space%scales", stat, errmsg)
  end subroutine discrepancy_scales

  !> The verdict on the run in plain words.
  function discrepancy_message(self, stat, errmsg) result(message)
    class(emuq_gp_state_space), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    call read_message(self, message, stat, errmsg)
  end function discrepancy_message

  !> Where the run has got to: its counts, and whether it has converged.
  type(emuq_gpss_info) function gp_state_space_info(self, stat, errmsg) result(info)
    class(emuq_gp_state_space), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gpss_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_gpss_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_gp_state_space%info", stat, errmsg)
  end function gp_state_space_info
