  ! Starting a particle filter, and moving it on.

  !> Starts a filter, with 1,000 particles by default.
  !>
  !> - With `dim`, it holds states of that many values; use run, or ask and tell. Without it the
  !>   states stay with the caller, who uses update and resample.
  !> - `times` ends it after that many observations, missing ones included.
  !> - It resamples when the effective sample size is below the share `resample_below` of the
  !>   particles; 0.5 by default. `resampling` is "systematic", the default, "stratified",
  !>   "residual" or "multinomial".
  subroutine filter_init(self, particles, dim, times, resample_below, resampling, seed, stat, &
      errmsg)
    class(emuq_filter), intent(inout) :: self
    integer, intent(in), optional :: particles, dim, times, seed
    real(dp), intent(in), optional :: resample_below
    character(len=*), intent(in), optional :: resampling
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
    call choose(c, "resampling", resampling, resampling_names, options%resampling)
    if (c%ok()) c%status = emuq_c_filter_size(c%h, options, given_or(dim, 0_i64), block_size, &
        scratch_size)
    call prepare(c, block_size)
    if (c%ok()) c%status = emuq_c_filter_init(c%h, options, given_or(dim, 0_i64))
    call commit(c, self)
    call c%finish("emuq_filter%init", stat, errmsg)
  end subroutine filter_init

  !> Filters the next observations y(:, t), so a later call carries on from this one. A column that
  !> is all NaN is missing. mean(:, t) and variance(:, t) are those of the state given y(:, :t).
  !>
  !> If no particle can explain an observation, the filter ends with a log-likelihood of minus
  !> infinity. That is an error only if moments were asked for, since from then on there are none.
  !> After that error, or if y goes past init's `times`, the filter keeps what it has done.
  recursive subroutine filter_run(self, y, initialise, step, observe, mean, variance, stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: y(:, :)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    real(dp), intent(out), optional :: mean(:, :), variance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    type(emuq_request) :: request
    real(dp), allocatable :: means(:), variances(:)
    integer :: t, before
    call attach_filter(c, self, info)
    if (info%dim == 0) call refuse(c, EMUQ_ERROR_STATE, &
        "the filter holds no states; give init a dim")
    call need_shape(c, "mean", mean, info%dim, size(y, 2))
    call need_shape(c, "variance", variance, info%dim, size(y, 2))
    allocate (means(info%dim), variances(info%dim))
    before = info%times
    do t = 1, size(y, 2)
      if (info%ending == EMUQ_ENDING_COMPLETE) call refuse(c, EMUQ_ERROR_SHAPE, &
          "y goes past time "//trim(decimal(long(info%times)))//", where the filter ends")
      do while (info%times < before + t)
        if (.not. next_request(c, request)) exit
        call tell_all(c, request, answer(request, y(:, t), initialise, step, observe))
        call describe_filter(c, info)
      end do
      if (present(mean) .or. present(variance)) then
        call moments_of(c, info, info%dim, mean=means, variance=variances)
        if (c%ok() .and. present(mean)) mean(:, t) = means
        if (c%ok() .and. present(variance)) variance(:, t) = variances
      end if
      if (.not. c%ok()) exit
    end do
    call c%finish("emuq_filter%run", stat, errmsg)
  end subroutine filter_run

  !> The same, for one value at each time.
  recursive subroutine filter_run_series(self, y, initialise, step, observe, mean, variance, &
      stat, errmsg)
    class(emuq_filter), intent(inout), target :: self
    real(dp), intent(in) :: y(:)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    real(dp), intent(out), optional :: mean(:, :), variance(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call filter_run(self, reshape(y, [1, size(y)]), initialise, step, observe, mean, variance, &
        stat, errmsg)
  end subroutine filter_run_series

  recursive integer function answer(request, y, initialise, step, observe) result(outcome)
    type(emuq_request), intent(in) :: request
    real(dp), intent(in) :: y(:)
    procedure(emuq_initialiser) :: initialise
    procedure(emuq_stepper) :: step
    procedure(emuq_observer) :: observe
    outcome = EMUQ_RUN_OK
    if (request%task == EMUQ_TASK_INITIALISE) then
      call initialise(request%emuq_runs, request%output)
    else if (request%task == EMUQ_TASK_STEP) then
      call step(request%emuq_runs, request%input, request%output)
    else if (all(emuq_is_nan(y))) then
      outcome = EMUQ_RUN_MISSING
    else
      call observe(request%time, y, request%input, request%output(1, :))
    end if
  end function answer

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
