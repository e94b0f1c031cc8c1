  ! ABC-MCMC and ABC-within-Gibbs.

  !> Starts chains, which keep `draws` in all; 1,000 for each of 4 chains by default.
  !>
  !> - By default all the parameters walk together, within `tolerance`. For ABC-within-Gibbs give
  !>   `blocks` instead, and in `membership` the position of each parameter's block.
  !> - The simulator writes `latents` more outputs after its summaries, which the chains keep.
  !> - Without `observed`, each block compares the one output at its `first`, which is its distance.
  !> - starts has one column, or one for each chain.
  !> - The other options are those of emuq_abc_chains_options in emuq.h.
  subroutine abc_chains_init(self, priors, observed, draws, tolerance, budget, distance, scale, &
      blocks, membership, latents, chains, warmup, moves, ahead, starts, seed, stat, errmsg)
    class(emuq_abc_chains), intent(inout) :: self
    type(emuq_dist), intent(in) :: priors(:)
    real(dp), intent(in), optional :: observed(:), tolerance, scale(:), moves, starts(:, :)
    integer, intent(in), optional :: draws, budget, membership(:), latents, chains, warmup, ahead
    integer, intent(in), optional :: seed
    character(len=*), intent(in), optional :: distance
    type(emuq_abc_block), intent(in), optional :: blocks(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_chains_options) :: options
    type(abc_problem), target :: p
    type(emuq_c_abc_block), allocatable :: plan(:)
    integer(i32), allocatable, target :: members(:)
    real(dp), allocatable, target :: first(:, :), summaries(:)
    integer(i64) :: block_size, scratch_size
    type(c_ptr) :: observed_address, members_address
    c%status = emuq_c_abc_chains_defaults(options)
    options%budget = given_or(budget, options%budget)
    options%latents = given_or(latents, options%latents)
    options%warmup = given_or(warmup, options%warmup)
    options%ahead = given_or(ahead, options%ahead)
    options%seed = given_or(seed, options%seed)
    if (present(moves)) options%moves = moves
    call share_draws(c, draws, chains, options%draws, options%chains)
    call pose(c, p, priors, observed, scale, distance, options%distance)
    call keep_columns(c, "starts", starts, p%dim, first)
    if (present(blocks)) then
      if (present(tolerance)) call refuse(c, EMUQ_ERROR_VALUE, &
          "give tolerance or blocks, but not both")
      call plan_blocks(c, blocks, plan)
    else
      call plan_blocks(c, [emuq_abc_block()], plan)
      if (present(tolerance)) plan%tolerance = tolerance
    end if
    if (.not. present(observed)) p%summaries = 1 + max(0_i64, maxval(plan%skip))
    observed_address = address_of_copy(observed, summaries)
    members_address = address_of_positions(c, "membership", membership, int(p%dim), members)
    if (c%ok()) c%status = emuq_c_abc_chains_size(c%h, options, p%dim, p%summaries, size(plan, &
        kind=i64), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_abc_chains_init(c%h, options, p%dim, p%priors, p%summaries, &
        observed_address, p%scale, size(plan, kind=i64), plan, members_address, size(first, 2, &
        i64), first)
    call commit(c, self)
    call c%finish("emuq_abc_chains%init", stat, errmsg)
  end subroutine abc_chains_init

  subroutine plan_blocks(c, blocks, plan)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_abc_block), intent(in) :: blocks(:)
    type(emuq_c_abc_block), allocatable, intent(out) :: plan(:)
    integer :: k
    allocate (plan(size(blocks)))
    do k = 1, size(blocks)
      plan(k) = emuq_c_abc_block(0, blocks(k)%first - 1, blocks(k)%summaries, blocks(k)%tolerance)
      call need_positive(c, "a block's first", blocks(k)%first)
      call choose(c, "update", blocks(k)%update, [character(len=8) :: "walk", "prior", "proposed", &
          "exact"], plan(k)%update)
    end do
  end subroutine plan_blocks

  !> Runs to the end. In both procedures runs%time is the block. `conditional` reads the parameters
  !> and then the latent values, and writes the block's parameters in their own rows.
  recursive subroutine abc_chains_run_gibbs(self, simulate, conditional, stat, errmsg)
    class(emuq_abc_chains), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate, conditional
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive(self, simulate, "emuq_abc_chains%run_gibbs", stat, errmsg, conditional)
  end subroutine abc_chains_run_gibbs

  !> As for ABC-SMC.
  subroutine abc_chains_threshold(self, threshold, scale, stat, errmsg)
    class(emuq_abc_chains), intent(inout), target :: self
    real(dp), intent(out) :: threshold, scale(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call read_threshold(self, threshold, scale, stat, errmsg)
  end subroutine abc_chains_threshold

  !> Each block's tolerance in force, and the share of its simulations that were accepted at it.
  subroutine abc_chains_blocks(self, tolerance, acceptance, stat, errmsg)
    class(emuq_abc_chains), intent(in), target :: self
    real(dp), allocatable, intent(out) :: tolerance(:), acceptance(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_chains_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_chains_describe(c%h, raw)
    allocate (tolerance(raw%blocks), acceptance(raw%blocks))
    if (c%ok()) c%status = emuq_c_abc_chains_blocks(c%h, raw%blocks, tolerance, acceptance)
    call c%finish("emuq_abc_chains%blocks", stat, errmsg)
  end subroutine abc_chains_blocks

  !> The latent values that go with each draw.
  subroutine abc_chains_latents(self, values, stat, errmsg)
    class(emuq_abc_chains), intent(in), target :: self
    real(dp), allocatable, intent(out) :: values(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_chains_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_chains_describe(c%h, raw)
    allocate (values(raw%latents, raw%draws))
    if (c%ok()) c%status = emuq_c_abc_chains_latents(c%h, raw%latents, raw%draws, values)
    call c%finish("emuq_abc_chains%latents", stat, errmsg)
  end subroutine abc_chains_latents

  !> Where the chains have got to. It works out their diagnostics, so keep it out of a tight loop.
  type(emuq_abc_chains_info) function abc_chains_info(self, stat, errmsg) result(info)
    class(emuq_abc_chains), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_abc_chains_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_abc_chains_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_abc_chains%info", stat, errmsg)
  end function abc_chains_info
