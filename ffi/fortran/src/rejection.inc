  ! Rejection ABC.

  !> Starts a run that simulates at draws from the priors, and keeps `draws` of them;
  !> 1,000 by default.
  !>
  !> - With a tolerance, it keeps runs at most that far from `observed`, until it has enough or has
  !>   spent its budget of simulations. With none, it spends the budget and keeps the closest.
  !> - distance is "euclidean", the default, or "maximum", after each difference is divided by its
  !>   scale. Without `observed` it is "user": the simulator's one output is its own distance.
  !> - `errors` makes acceptance probabilistic, which is exact inference when each observation is
  !>   the simulator's output plus that error. For a user's distance, `probabilistic` keeps each run
  !>   with chance exp(-distance).
  !> - batch is the most runs in one request. The draws do not depend on it.
  subroutine rejection_init(self, priors, observed, draws, tolerance, budget, distance, scale, &
      errors, probabilistic, batch, seed, stat, errmsg)
    class(emuq_rejection), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), tolerance, scale(:)
    integer, intent(in), optional :: draws, budget, batch, seed
    character(len=*), intent(in), optional :: distance
    type(emuq_dist), intent(in), optional :: errors(:)
    logical, intent(in), optional :: probabilistic
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_rejection_options) :: options
    type(abc_problem), target :: p
    type(emuq_c_dist), allocatable, target :: raw_errors(:)
    type(c_ptr) :: errors_address
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_rejection_defaults(options)
    options%draws = given_or(draws, options%draws)
    options%budget = given_or(budget, options%budget)
    options%batch = given_or(batch, options%batch)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    options%probabilistic = flag_or(probabilistic, options%probabilistic)
    call pose(c, p, priors, observed, scale, distance, options%distance)
    if (present(errors)) call need_extent(c, "errors", "values", size(errors), size(p%observed))
    errors_address = address_of_dists(c, errors, raw_errors)
    if (c%ok()) c%status = emuq_c_rejection_size(c%h, options, p%dim, p%summaries, block_size, &
        scratch_size)
    if (c%ok() .and. size(p%priors) > p%dim) block_size = block_size + EMUQ_FITTED_ROOM
    call prepare(c, block_size)
    if (c%ok()) c%status = emuq_c_rejection_init(c%h, options, p%dim, p%priors, p%summaries, &
        p%observed, p%scale, errors_address)
    call commit(c, self)
    call c%finish("emuq_rejection%init", stat, errmsg)
  end subroutine rejection_init

  !> Runs to the end, with a simulator that takes a whole batch.
  recursive subroutine rejection_run(self, simulate, stat, errmsg)
    class(emuq_rejection), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive(self, simulate, "emuq_rejection%run", stat, errmsg)
  end subroutine rejection_run

  !> Runs to the end, one simulation a call. A cheap simulator is much faster in batches.
  recursive subroutine rejection_run_each(self, simulate, stat, errmsg)
    class(emuq_rejection), intent(inout), target :: self
    procedure(emuq_run_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive_each(self, simulate, "emuq_rejection%run_each", stat, errmsg)
  end subroutine rejection_run_each

  !> The draws kept so far, a column each, with their outputs and distances. There are fewer than
  !> were wanted if the budget ran out.
  subroutine rejection_draws(self, theta, y, distances, stat, errmsg)
    class(emuq_rejection), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :)
    real(dp), allocatable, intent(out), optional :: y(:, :), distances(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_rejection_info) :: raw
    real(dp), allocatable :: outputs(:, :), gaps(:)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_rejection_describe(c%h, raw)
    allocate (theta(raw%parameters, raw%kept))
    if (c%ok()) c%status = emuq_c_draws(c%h, raw%parameters, raw%kept, theta)
    if (present(y) .or. present(distances)) then
      allocate (outputs(raw%outputs, raw%kept), gaps(raw%kept))
      if (c%ok()) c%status = emuq_c_rejection_outputs(c%h, raw%outputs, raw%kept, outputs, gaps)
      if (present(y)) call move_alloc(outputs, y)
      if (present(distances)) call move_alloc(gaps, distances)
    end if
    call c%finish("emuq_rejection%draws", stat, errmsg)
  end subroutine rejection_draws

  !> Where the run has got to: its counts, its tolerance and how it ended.
  type(emuq_rejection_info) function rejection_info(self, stat, errmsg) result(info)
    class(emuq_rejection), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_rejection_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_rejection_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_rejection%info", stat, errmsg)
  end function rejection_info
