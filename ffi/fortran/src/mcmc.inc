  ! Markov chains.

  !> Starts chains under the independent priors, which may be flat unless there is tempering.
  !>
  !> - method is "nuts", the default, "slice", "differential" or "walk".
  !> - gradient says that the model gives NUTS its gradient. By default it uses finite differences.
  !> - draws is the number kept in all; 1,000 for each of 4 chains by default. Each chain makes
  !>   `thin` draws for each that it keeps.
  !> - temperatures above 1 turn on parallel tempering, for several modes. Try 12.
  !> - The chains begin at draws from the priors, at one `start`, or at their columns of `starts`.
  !> - metric is "low_rank", the default, "diagonal", "dense" or "unit".
  !> - The other options are those of emuq_mcmc_options in emuq.h.
  subroutine mcmc_init(self, priors, method, gradient, draws, warmup, chains, temperatures, thin, &
      start, starts, metric, acceptance, step, max_depth, power, skip_chains, seed, stat, errmsg)
    class(emuq_mcmc), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    character(len=*), intent(in), optional :: method, metric
    logical, intent(in), optional :: gradient
    integer, intent(in), optional :: draws, warmup, chains, temperatures, thin, max_depth
    integer, intent(in), optional :: skip_chains, seed
    real(dp), intent(in), optional :: start(:), starts(:, :), acceptance, step, power
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    character(len=12) :: moves(4), metrics(4)
    integer(i64) :: dim, block_size, scratch_size
    moves([EMUQ_MOVE_NUTS, EMUQ_MOVE_WALK, EMUQ_MOVE_DIFFERENTIAL, EMUQ_MOVE_SLICE]) = &
        [character(len=12) :: "nuts", "walk", "differential", "slice"]
    metrics([EMUQ_METRIC_UNIT, EMUQ_METRIC_DIAGONAL, EMUQ_METRIC_LOW_RANK, EMUQ_METRIC_DENSE]) = &
        [character(len=12) :: "unit", "diagonal", "low_rank", "dense"]
    c%status = emuq_c_mcmc_defaults(options)
    call choose(c, "method", method, moves, options%method)
    call choose(c, "metric", metric, metrics, options%metric)
    call need_positive(c, "thin", thin)
    options%keep = options%draws
    call share_draws(c, draws, chains, options%keep, options%chains)
    options%draws = options%keep*given_or(thin, 1_i64)
    options%warmup = given_or(warmup, options%warmup)
    options%temperatures = given_or(temperatures, options%temperatures)
    options%max_depth = given_or(max_depth, options%max_depth)
    options%skip_chains = given_or(skip_chains, options%skip_chains)
    options%seed = given_or(seed, options%seed)
    options%gradient = flag_or(gradient, options%gradient)
    if (present(acceptance)) options%acceptance = acceptance
    if (present(step)) options%step = step
    if (present(power)) options%power = power
    call need_size(c, "start", start, emuq_prior_dim(priors))
    call need_shape(c, "starts", starts, emuq_prior_dim(priors), int(options%chains))
    if (present(start) .and. present(starts)) call refuse(c, EMUQ_ERROR_VALUE, &
        "give start or starts, but not both")
    call gather(c, priors, raw)
    dim = emuq_prior_dim(priors)
    if (c%ok()) c%status = emuq_c_mcmc_size(c%h, options, dim, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (present(start)) then
      if (c%ok()) c%status = emuq_c_mcmc_init(c%h, options, dim, raw, 1_i64, start)
    else if (present(starts)) then
      if (c%ok()) c%status = emuq_c_mcmc_init(c%h, options, dim, raw, options%chains, starts)
    else
      if (c%ok()) c%status = emuq_c_mcmc_init(c%h, options, dim, raw, 0_i64, [0.0_dp])
    end if
    call commit(c, self)
    call c%finish("emuq_mcmc%init", stat, errmsg)
  end subroutine mcmc_init

  !> Runs NUTS to the end, with a model that gives its gradient.
  recursive subroutine mcmc_run_with_gradient(self, model, stat, errmsg)
    class(emuq_mcmc), intent(inout), target :: self
    procedure(emuq_likelihood_and_gradient) :: model
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call sample(self, "emuq_mcmc%run_with_gradient", stat, errmsg, with_gradient=model)
  end subroutine mcmc_run_with_gradient

  subroutine attach_chains(c, chains, raw)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_mcmc), intent(in), target :: chains
    type(emuq_c_mcmc_info), intent(out) :: raw
    call c%attach(chains)
    if (c%ok()) c%status = emuq_c_mcmc_describe(c%h, raw)
  end subroutine attach_chains

  !> Where the chains have got to: their counts, and whether they have converged.
  type(emuq_mcmc_info) function mcmc_info(self, stat, errmsg) result(info)
    class(emuq_mcmc), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_info) :: raw
    call attach_chains(c, self, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_mcmc%info", stat, errmsg)
  end function mcmc_info

  !> emuq_diagnose on the draws that were kept.
  subroutine mcmc_diagnose(self, diagnosis, probabilities, stat, errmsg)
    class(emuq_mcmc), intent(in), target :: self
    type(emuq_diagnosis), intent(out) :: diagnosis
    real(dp), intent(in), optional :: probabilities(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_info) :: raw
    real(dp), allocatable :: x(:, :)
    call attach_chains(c, self, raw)
    allocate (x(raw%parameters, raw%kept))
    if (c%ok()) c%status = emuq_c_draws(c%h, raw%parameters, raw%kept, x)
    call diagnose(c, raw%parameters, raw%kept, raw%chains, x, diagnosis, probabilities, self%warn)
    call c%finish("emuq_mcmc%diagnose", stat, errmsg)
  end subroutine mcmc_diagnose

  !> Each parameter's figures over every draw so far, kept or not. An undefined one is NaN.
  subroutine mcmc_moments(self, mean, sd, mcse_mean, rhat, ess, stat, errmsg)
    class(emuq_mcmc), intent(in), target :: self
    real(dp), intent(out), optional :: mean(:), sd(:), mcse_mean(:), rhat(:), ess(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_info) :: raw
    real(dp), allocatable :: found(:, :)
    call attach_chains(c, self, raw)
    allocate (found(raw%parameters, 5))
    if (c%ok()) c%status = emuq_c_mcmc_moments(c%h, raw%parameters, found(:, 1), found(:, 2), &
        found(:, 3), found(:, 4), found(:, 5))
    call hand_over(c, "mean", found(:, 1), mean)
    call hand_over(c, "sd", found(:, 2), sd)
    call hand_over(c, "mcse_mean", found(:, 3), mcse_mean)
    call hand_over(c, "rhat", found(:, 4), rhat)
    call hand_over(c, "ess", found(:, 5), ess)
    call c%finish("emuq_mcmc%moments", stat, errmsg)
  end subroutine mcmc_moments

  !> For each kept draw: its log-likelihood, the mean chance of acceptance and the steps in its
  !> iteration, and whether its trajectory diverged.
  subroutine mcmc_trace(self, log_likelihood, acceptance, steps, divergent, stat, errmsg)
    class(emuq_mcmc), intent(in), target :: self
    real(dp), allocatable, intent(out), optional :: log_likelihood(:), acceptance(:)
    integer, allocatable, intent(out), optional :: steps(:)
    logical, allocatable, intent(out), optional :: divergent(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_info) :: raw
    real(dp), allocatable :: values(:), chances(:)
    integer(i32), allocatable :: lengths(:), flags(:)
    call attach_chains(c, self, raw)
    allocate (values(raw%kept), chances(raw%kept), lengths(raw%kept), flags(raw%kept))
    if (c%ok()) c%status = emuq_c_mcmc_trace(c%h, raw%kept, values, chances, lengths, flags)
    if (present(log_likelihood)) call move_alloc(values, log_likelihood)
    if (present(acceptance)) call move_alloc(chances, acceptance)
    if (present(steps)) then
      allocate (steps(raw%kept))
      steps(:) = lengths
    end if
    if (present(divergent)) then
      allocate (divergent(raw%kept))
      divergent(:) = flags /= 0
    end if
    call c%finish("emuq_mcmc%trace", stat, errmsg)
  end subroutine mcmc_trace

  !> For each temperature of a chain, the first by default: the power of the likelihood, the step,
  !> and the rate of swaps with the next. The prior's step and the last rate are NaN.
  subroutine mcmc_ladder(self, power, step, swaps, chain, stat, errmsg)
    class(emuq_mcmc), intent(in), target :: self
    real(dp), allocatable, intent(out) :: power(:), step(:), swaps(:)
    integer, intent(in), optional :: chain
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_mcmc_info) :: raw
    call attach_chains(c, self, raw)
    allocate (power(raw%temperatures), step(raw%temperatures), swaps(raw%temperatures))
    if (c%ok()) c%status = emuq_c_mcmc_ladder(c%h, given_or(chain, 1_i64), raw%temperatures, &
        power, step, swaps)
    call c%finish("emuq_mcmc%ladder", stat, errmsg)
  end subroutine mcmc_ladder

  !> The n draws that the latest tell finished, kept or not, and the chain that each is from.
  !> theta has a column for each chain, of which the first n are written.
  subroutine mcmc_fresh(self, theta, chain, n, stat, errmsg)
    class(emuq_mcmc), intent(in), target :: self
    real(dp), intent(inout) :: theta(:, :)
    integer, intent(inout) :: chain(:)
    integer, intent(out) :: n
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32) :: from(EMUQ_MCMC_MAX_CHAINS)
    integer(i64) :: found
    found = 0
    call c%attach(self)
    call need_extent(c, "chain", "values", size(chain), size(theta, 2))
    if (c%ok()) c%status = emuq_c_mcmc_fresh(c%h, size(theta, 1, i64), size(theta, 2, i64), theta, &
        from, found)
    n = int(found)
    chain(:n) = from(:n)
    call c%finish("emuq_mcmc%fresh", stat, errmsg)
  end subroutine mcmc_fresh

  !> Compares a model's gradient at one point with finite differences.
  recursive subroutine emuq_check_gradient(model, at, check, stat, errmsg)
    procedure(emuq_likelihood_and_gradient) :: model
    real(dp), intent(in) :: at(:)
    type(emuq_gradient_check), intent(out) :: check
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_gradient_report) :: raw
    real(dp), allocatable :: points(:, :), values(:)
    real(dp) :: unused
    integer(i64) :: dim, n, i
    dim = size(at)
    n = EMUQ_GRADIENT_POINTS*dim
    allocate (points(dim, n), values(n), check%gradient(dim), check%estimate(dim))
    c%status = emuq_c_gradient_points(c%h, dim, at, n, points)
    if (c%ok()) then
      do i = 1, n
        call model(points(:, i), values(i), check%gradient)
      end do
      call model(at, unused, check%gradient)
      c%status = emuq_c_gradient_check(c%h, dim, at, check%gradient, n, values, check%estimate, raw)
    end if
    check%agrees = raw%agrees /= 0
    check%error = raw%error
    check%worst = int(raw%worst)
    call c%finish("emuq_check_gradient", stat, errmsg)
  end subroutine emuq_check_gradient
