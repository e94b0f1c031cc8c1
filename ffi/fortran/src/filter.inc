  ! Starting a particle filter, and moving it on.

  !> Starts a filter, with 1,000 particles by default.
  !>
  !> - With `dim`, it holds states of that many values; use run, or ask and tell. Without it the
  !>   states stay with the caller, who uses update and resample.
  !> - `times` ends it after that many observations, missing ones included.
  !> - It resamples when the effective sample size is below the share `resample_below` of the
  !>   particles; 0.5 by default. `resampling` is "systematic", the default, "stratified",
  !>   "residual" or "multinomial".
  !> - method is "particle", the default, "quasi" or "ensemble". The last needs the number of values
  !>   that are `observed` at each time, and may spread its members by an `inflation` above 1.
  !> - A `guided` model writes one more row after each state: the log of the model's density over
  !>   its proposal's. `look_ahead` makes an auxiliary filter.
  subroutine filter_init(self, particles, dim, times, resample_below, resampling, seed, method, &
      guided, look_ahead, observed, inflation, stat, errmsg)
    class(emuq_filter), intent(inout) :: self
    integer, intent(in), optional :: particles, dim, times, seed, observed
    real(dp), intent(in), optional :: resample_below, inflation
    character(len=*), intent(in), optional :: resampling, method
    logical, intent(in), optional :: guided, look_ahead
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_filter_options) :: options
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_filter_defaults(options)
    options%particles = given_or(particles, options%particles)
    options%times = given_or(times, options%times)
    options%seed = given_or(seed, options%seed)
    if (present(resample_below)) options%resample_below = resample_below
    options%observed = given_or(observed, options%observed)
    options%guided = flag_or(guided, options%guided)
    options%look_ahead = flag_or(look_ahead, options%look_ahead)
    ! These codes count from 0.
    call choose(c, "method", method, [character(len=8) :: "particle", "quasi", "ensemble"], &
        options%method)
    if (present(method)) options%method = options%method - 1_i32
    call choose(c, "resampling", resampling, resampling_names, options%resampling)
    if (c%ok()) c%status = emuq_c_filter_size(c%h, options, given_or(dim, 0_i64), block_size, &
        scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_filter_init(c%h, options, given_or(dim, 0_i64))
    if (c%ok() .and. present(inflation)) c%status = emuq_c_filter_inflate(c%h, inflation)
    call commit(c, self)
    call c%finish("emuq_filter%init", stat, errmsg)
  end subroutine filter_init

  !> From now on, an observed value moves only the parts of an ensemble's state within `radius` of
  !> it. Each value's place is a column of 1 to 3 coordinates.
  subroutine filter_localise(self, radius, state_places, observed_places, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: radius, state_places(:, :), observed_places(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call need_extent(c, "observed_places", "rows", size(observed_places, 1), size(state_places, 1))
    if (c%ok()) c%status = emuq_c_filter_localise(c%h, radius, size(state_places, 1, i64), &
        size(state_places, 2, i64), state_places, size(observed_places, 2, i64), observed_places)
    call c%finish("emuq_filter%localise", stat, errmsg)
  end subroutine filter_localise

  !> Makes the filter end `more` observations from now, even if it is complete.
  subroutine filter_extend(self, more, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    integer, intent(in) :: more
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_filter_extend(c%h, long(more))
    call c%finish("emuq_filter%extend", stat, errmsg)
  end subroutine filter_extend

  !> Filters one observation, given its log density for each of the caller's particles. NaN marks a
  !> particle whose run failed. Resample before the next observation.
  subroutine filter_update(self, log_density, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: log_density(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    call attach_filter(c, self, info)
    call need_size(c, "log_density", log_density, info%particles)
    if (c%ok()) c%status = emuq_c_filter_update(c%h, long(info%particles), log_density)
    call c%finish("emuq_filter%update", stat, errmsg)
  end subroutine filter_update

  !> As update, for a time whose observation is missing.
  subroutine filter_skip(self, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_filter_skip(c%h)
    call c%finish("emuq_filter%skip", stat, errmsg)
  end subroutine filter_skip

  !> Resamples if the last observation left the weights too uneven, and copies the caller's states
  !> x(:, i) in place. If the states are spread over several arrays, call it on each.
  subroutine filter_resample_columns(self, x, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(inout) :: x(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32), allocatable :: from(:), to(:)
    integer :: k, copies
    call make_plan(c, self, from, to, copies, size(x, 2))
    do k = 1, copies
      x(:, to(k)) = x(:, from(k))
    end do
    call c%finish("emuq_filter%resample", stat, errmsg)
  end subroutine filter_resample_columns

  !> The same, for one value of each particle.
  subroutine filter_resample_values(self, x, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(inout) :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32), allocatable :: from(:), to(:)
    integer :: k, copies
    call make_plan(c, self, from, to, copies, size(x))
    do k = 1, copies
      x(to(k)) = x(from(k))
    end do
    call c%finish("emuq_filter%resample", stat, errmsg)
  end subroutine filter_resample_values

  !> The same, but gives each particle's ancestor and leaves the copying to the caller.
  subroutine filter_ancestors(self, ancestors, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    integer, intent(out) :: ancestors(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    integer(i32), allocatable :: drawn(:)
    call attach_filter(c, self, info)
    call need_extent(c, "ancestors", "values", size(ancestors), info%particles)
    allocate (drawn(info%particles))
    if (c%ok()) c%status = emuq_c_filter_resample(c%h, long(info%particles), drawn)
    if (c%ok()) ancestors = drawn
    call c%finish("emuq_filter%resample", stat, errmsg)
  end subroutine filter_ancestors

  !> The same, but lists the copies to make, in any order: particle from(k) over particle to(k).
  subroutine filter_plan(self, from, to, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    integer, allocatable, intent(out) :: from(:), to(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(i32), allocatable :: sources(:), places(:)
    integer :: copies
    call make_plan(c, self, sources, places, copies)
    allocate (from(copies), to(copies))
    from(:) = sources(:copies)
    to(:) = places(:copies)
    call c%finish("emuq_filter%plan", stat, errmsg)
  end subroutine filter_plan

  subroutine make_plan(c, filter, from, to, copies, particles)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_filter), intent(inout), target :: filter
    integer(i32), allocatable, intent(out) :: from(:), to(:)
    integer, intent(out) :: copies
    integer, intent(in), optional :: particles
    type(emuq_filter_info) :: info
    integer(i64) :: made
    call attach_filter(c, filter, info)
    if (present(particles)) call need_extent(c, "x", "particles", particles, info%particles)
    allocate (from(info%particles), to(info%particles))
    made = 0
    if (c%ok()) c%status = emuq_c_filter_plan(c%h, long(info%particles), from, to, made)
    copies = int(made)
  end subroutine make_plan
