  ! ABC from a table of finished runs.

  !> Starts an empty table.
  !>
  !> - Give the `priors`, whose bounds adjustment respects, or else the number of `parameters`; 1 by
  !>   default. With several `models`, a run's one parameter is the position of its model.
  !> - scaling is "none", "robust", "mahalanobis" or "learned". The default is robust, unless there
  !>   is a tolerance or a scale.
  !> - adjustment is "none", the default, "linear" or "ridge".
  !> - The other options are those of emuq_abc_table_options in emuq.h.
  subroutine table_init(self, observed, priors, parameters, models, draws, tolerance, distance, &
      scale, scaling, adjustment, runs, pool, pilot, seed, stat, errmsg)
    class(emuq_abc_table), intent(inout) :: self
    real(dp), intent(in) :: observed(:)
    type(emuq_dist), intent(in), optional :: priors(:)
    integer, intent(in), optional :: parameters, models, draws, runs, pool, pilot, seed
    real(dp), intent(in), optional :: tolerance, scale(:)
    character(len=*), intent(in), optional :: distance, scaling, adjustment
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_options) :: options
    type(emuq_c_dist), allocatable, target :: raw(:)
    real(dp), allocatable, target :: scales(:)
    type(c_ptr) :: bounds
    integer(i64) :: dim, block_size, scratch_size
    c%status = emuq_c_abc_table_defaults(options)
    options%models = given_or(models, options%models)
    options%draws = given_or(draws, options%draws)
    options%runs = given_or(runs, options%runs)
    options%pool = given_or(pool, options%pool)
    options%pilot = given_or(pilot, options%pilot)
    options%seed = given_or(seed, options%seed)
    if (present(tolerance)) options%tolerance = tolerance
    call choose(c, "distance", distance, distance_names(:2), options%distance)
    call choose(c, "scaling", scaling, map_names, options%scaling)
    call choose(c, "adjustment", adjustment, adjustment_names, options%adjustment)
    call need_size(c, "scale", scale, size(observed))
    dim = 1
    if (present(priors)) dim = emuq_prior_dim(priors)
    dim = given_or(parameters, dim)
    call need_priors(c, priors, int(dim))
    bounds = address_of_dists(c, priors, raw)
    if (c%ok()) c%status = emuq_c_abc_table_size(c%h, options, dim, size(observed, kind=i64), &
        block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_abc_table_init(c%h, options, dim, bounds, size(observed, &
        kind=i64), observed, address_of_copy(scale, scales))
    call commit(c, self)
    call c%finish("emuq_abc_table%init", stat, errmsg)
  end subroutine table_init

  !> Makes every pass over a table that is all in memory. A run with a NaN summary has failed.
  subroutine table_fit(self, theta, y, stat, errmsg)
    class(emuq_abc_table), intent(inout), target :: self
    real(dp), intent(in) :: theta(:, :), y(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    do
      call add_runs(c, theta, y)
      if (.not. passes_again(c, self)) exit
    end do
    call c%finish("emuq_abc_table%fit", stat, errmsg)
  end subroutine table_fit

  !> Reads the next runs of this pass. No result depends on how the table is cut into calls.
  subroutine table_add(self, theta, y, stat, errmsg)
    class(emuq_abc_table), intent(inout), target :: self
    real(dp), intent(in) :: theta(:, :), y(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call add_runs(c, theta, y)
    call c%finish("emuq_abc_table%add", stat, errmsg)
  end subroutine table_add

  !> Ends a pass. If `again` is true, add the same runs once more.
  subroutine table_end_pass(self, again, stat, errmsg)
    class(emuq_abc_table), intent(inout), target :: self
    logical, intent(out) :: again
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    again = passes_again(c, self)
    call c%finish("emuq_abc_table%end_pass", stat, errmsg)
  end subroutine table_end_pass

  subroutine add_runs(c, theta, y)
    type(emuq_c_call), intent(inout) :: c
    real(dp), intent(in) :: theta(:, :), y(:, :)
    call need_extent(c, "y", "columns", size(y, 2), size(theta, 2))
    if (c%ok()) c%status = emuq_c_abc_table_add(c%h, size(theta, 1, i64), size(y, 1, i64), size(y, &
        2, i64), theta, y)
  end subroutine add_runs

  logical function passes_again(c, table)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_abc_table), intent(in) :: table
    integer(i32) :: again
    again = 0
    if (c%ok()) c%status = emuq_c_abc_table_end_pass(c%h, again)
    passes_again = c%ok() .and. again /= 0
    if (.not. passes_again) call warn_if_doubtful(c, table, table%warn)
  end function passes_again

  subroutine attach_table(c, table, raw)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_abc_table), intent(in), target :: table
    type(emuq_c_abc_table_info), intent(out) :: raw
    call c%attach(table)
    if (c%ok()) c%status = emuq_c_abc_table_describe(c%h, raw)
  end subroutine attach_table

  !> The draws, and the runs behind them: their summaries, their distances, their positions in the
  !> table and their parameters before adjustment. scale divides each summary's difference.
  subroutine table_draws(self, theta, y, distances, positions, unadjusted, scale, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    real(dp), allocatable, intent(out) :: theta(:, :)
    real(dp), allocatable, intent(out), optional, target :: y(:, :), distances(:), positions(:), &
        unadjusted(:, :), scale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    type(c_ptr) :: wanted(5)
    call attach_table(c, self, raw)
    allocate (theta(raw%parameters, raw%kept))
    if (c%ok()) c%status = emuq_c_draws(c%h, raw%parameters, raw%kept, theta)
    wanted = [new_matrix(unadjusted, raw%parameters, raw%kept), new_matrix(y, raw%summaries, &
        raw%kept), new_vector(distances, raw%kept), new_vector(positions, raw%kept), &
        new_vector(scale, raw%summaries)]
    if (c%ok()) c%status = emuq_c_abc_table_accepted(c%h, raw%parameters, raw%summaries, raw%kept, &
        wanted(1), wanted(2), wanted(3), wanted(4), wanted(5))
    call c%finish("emuq_abc_table%draws", stat, errmsg)
  end subroutine table_draws

  !> Each model's chance. weights are their prior probabilities up to a constant; equal by default.
  subroutine table_choose(self, chances, check, weights, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    type(emuq_c_abc_chance), allocatable, intent(out) :: chances(:)
    type(emuq_abc_check), intent(out), optional :: check
    real(dp), intent(in), optional :: weights(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    type(emuq_c_abc_check) :: found
    real(dp), allocatable, target :: odds(:)
    call attach_table(c, self, raw)
    call need_size(c, "weights", weights, int(raw%models))
    allocate (chances(raw%models))
    if (c%ok()) c%status = emuq_c_abc_table_choose(c%h, raw%models, address_of_copy(weights, &
        odds), chances, found)
    call report_check(c, found, check, self%warn)
    call c%finish("emuq_abc_table%choose", stat, errmsg)
  end subroutine table_choose

  !> matrix(i, j) is the share of model j's runs that were given to model i.
  subroutine table_confusion(self, matrix, check, weights, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    real(dp), allocatable, intent(out) :: matrix(:, :)
    type(emuq_abc_check), intent(out), optional :: check
    real(dp), intent(in), optional :: weights(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    type(emuq_c_abc_check) :: found
    real(dp), allocatable, target :: odds(:)
    call attach_table(c, self, raw)
    call need_size(c, "weights", weights, int(raw%models))
    allocate (matrix(raw%models, raw%models))
    if (c%ok()) c%status = emuq_c_abc_table_confusion(c%h, raw%models, address_of_copy(weights, &
        odds), matrix, found)
    call report_check(c, found, check, self%warn)
    call c%finish("emuq_abc_table%confusion", stat, errmsg)
  end subroutine table_confusion

  !> Whether the posterior changes with the tolerance. The columns are for all the draws, and then
  !> the closest half, quarter and eighth. With several models, the means are their probabilities.
  subroutine table_check_tolerance(self, check, tolerances, means, sds, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    type(emuq_abc_check), intent(out) :: check
    real(dp), allocatable, intent(out), optional :: tolerances(:), means(:, :), sds(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    type(emuq_c_abc_check) :: found
    real(dp), allocatable :: centres(:, :), spreads(:, :)
    real(dp) :: levels(EMUQ_ABC_LEVELS)
    integer(i64) :: dim
    call attach_table(c, self, raw)
    dim = max(raw%parameters, raw%models)
    allocate (centres(dim, size(levels)), spreads(dim, size(levels)))
    if (c%ok()) c%status = emuq_c_abc_table_tolerance(c%h, dim, size(levels, kind=i64), levels, &
        centres, spreads, found)
    if (present(tolerances)) call keep_copy(levels, tolerances)
    if (present(means)) call move_alloc(centres, means)
    if (present(sds)) call move_alloc(spreads, sds)
    call report_check(c, found, check, self%warn)
    call c%finish("emuq_abc_table%check_tolerance", stat, errmsg)
  end subroutine table_check_tolerance

  !> Repeats the analysis for runs near the data. The ranks of their true parameters, a column for
  !> each run, should be uniform.
  subroutine table_check_coverage(self, check, ranks, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    type(emuq_abc_check), intent(out) :: check
    real(dp), allocatable, intent(out), optional :: ranks(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    type(emuq_c_abc_check) :: found
    real(dp), allocatable :: shares(:, :)
    call attach_table(c, self, raw)
    allocate (shares(raw%parameters, raw%sets))
    if (c%ok()) c%status = emuq_c_abc_table_coverage(c%h, raw%parameters, raw%sets, shares, found)
    if (present(ranks)) call move_alloc(shares, ranks)
    call report_check(c, found, check, self%warn)
    call c%finish("emuq_abc_table%check_coverage", stat, errmsg)
  end subroutine table_check_coverage

  !> Whether a model, the first by default, can make the data. statistics are those of its own runs.
  subroutine table_check_fit(self, check, model, statistics, stat, errmsg)
    class(emuq_abc_table), intent(in), target :: self
    type(emuq_abc_check), intent(out) :: check
    integer, intent(in), optional :: model
    real(dp), allocatable, intent(out), optional :: statistics(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_check) :: found
    real(dp) :: sets(EMUQ_ABC_FIT_SETS)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_table_goodness(c%h, given_or(model, 1_i64), size(sets, &
        kind=i64), sets, found)
    if (present(statistics)) call keep_copy(sets(:found%count), statistics)
    call report_check(c, found, check, self%warn)
    call c%finish("emuq_abc_table%check_fit", stat, errmsg)
  end subroutine table_check_fit

  !> The verdict on the table in plain words.
  function table_message(self, stat, errmsg) result(message)
    class(emuq_abc_table), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    call read_message(self, message, stat, errmsg)
  end function table_message

  !> The table's counts, its tolerance and its verdict.
  type(emuq_abc_table_info) function abc_table_info(self, stat, errmsg) result(info)
    class(emuq_abc_table), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_table_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_table_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_abc_table%info", stat, errmsg)
  end function abc_table_info
