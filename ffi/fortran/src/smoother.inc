  ! Smoothing.

  !> Starts a smoother that keeps `dim` values of each of a filter's particles, at the latest
  !> `window` times: all of them, or one more than a fixed lag. The other options are those of
  !> emuq_smoother_options in emuq.h.
  subroutine smoother_init(self, dim, window, particles, paths, moves, seed, stat, errmsg)
    class(emuq_smoother), intent(inout) :: self
    integer, intent(in) :: dim, window
    integer, intent(in), optional :: particles, paths, moves, seed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smoother_options) :: options
    integer(i64) :: block_size, scratch_size
    c%status = emuq_c_smoother_defaults(options)
    options%window = window
    options%particles = given_or(particles, options%particles)
    options%paths = given_or(paths, options%paths)
    options%moves = given_or(moves, options%moves)
    options%seed = given_or(seed, options%seed)
    if (c%ok()) c%status = emuq_c_smoother_size(c%h, options, long(dim), block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_smoother_init(c%h, options, long(dim))
    call commit(c, self)
    call c%finish("emuq_smoother%init", stat, errmsg)
  end subroutine smoother_init

  !> Records the next time, just after the filter has taken its observation, missing or not. x has a
  !> column for each particle, and is by default the states in the filter.
  subroutine smoother_record(self, filter, x, stat, errmsg)
    class(emuq_smoother), intent(inout), target :: self
    class(emuq_filter), intent(in), target :: filter
    real(dp), intent(in), optional :: x(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_filter_info) :: info
    integer :: rows
    call attach_rows(c, filter, info, rows, x)
    call record_time(c, info, self, x)
    call c%finish("emuq_smoother%record", stat, errmsg)
  end subroutine smoother_record

  !> The call is attached to the filter, and stays so.
  subroutine record_time(c, info, smoother, x)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_filter_info), intent(in) :: info
    class(emuq_smoother), intent(inout), target :: smoother
    real(dp), intent(in), optional :: x(:, :)
    type(emuq_c_call), pointer :: own
    real(dp), allocatable :: states(:, :), weights(:)
    integer(i32), allocatable, target :: ancestors(:)
    integer(i64) :: n
    if (.not. c%ok()) return
    n = info%particles
    allocate (weights(n), ancestors(n))
    c%status = emuq_c_filter_weights(c%h, n, weights)
    if (c%ok()) c%status = emuq_c_filter_ancestors(c%h, n, ancestors)
    if (present(x)) then
      allocate (states(size(x, 1), n))
      states(:, :) = x
    else
      allocate (states(info%dim, n))
      if (c%ok()) c%status = emuq_c_filter_particles(c%h, long(info%dim), n, states)
    end if
    if (.not. c%ok()) return
    own => resumed(smoother)
    if (own%ok()) own%status = emuq_c_smoother_record(own%h, size(states, 1, i64), n, states, &
        weights, c_loc(ancestors(1)))
    if (.not. own%ok()) call refuse(c, own%status, "smoother: "//text_at(emuq_c_message(own%h)))
  end subroutine record_time

  !> Draws a new set of paths: by backward sampling if there is a transition density, and otherwise
  !> by ancestry. With method="backward" and no density, go on to ask and tell.
  recursive subroutine smoother_draw(self, transition, method, stat, errmsg)
    class(emuq_smoother), intent(inout), target :: self
    procedure(emuq_transition), optional :: transition
    character(len=*), intent(in), optional :: method
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_request) :: request
    integer(i32) :: code
    integer :: outcome
    code = merge(EMUQ_PATHS_BACKWARD, EMUQ_PATHS_ANCESTRY, present(transition))
    call choose(c, "method", method, [character(len=8) :: "ancestry", "backward"], code)
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_smoother_draw(c%h, code)
    do while (present(transition))
      if (.not. next_request(c, request)) exit
      outcome = answer(c, request, [0.0_dp], transition=transition)
      call tell_all(c, request, outcome)
    end do
    call c%finish("emuq_smoother%draw", stat, errmsg)
  end subroutine smoother_draw

  !> Finds the first time to read. Reading from the earliest one also checks the smoother, which
  !> visits every particle that it holds.
  subroutine attach_smoother(c, smoother, raw, first)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_smoother), intent(in), target :: smoother
    type(emuq_c_smoother_info), intent(out) :: raw
    integer, intent(in), optional :: first
    call c%attach(smoother)
    if (present(first)) then
      raw%first = first
    else
      if (c%ok()) c%status = emuq_c_smoother_describe(c%h, raw)
      if (raw%sound == 0) call warn_if_doubtful(c, smoother, smoother%warn)
    end if
  end subroutine attach_smoother

  !> The smoothed moments, with a column for each time from `first`; by default the earliest held.
  subroutine smoother_moments(self, mean, variance, first, stat, errmsg)
    class(emuq_smoother), intent(in), target :: self
    real(dp), intent(out) :: mean(:, :), variance(:, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smoother_info) :: raw
    call need_shape(c, "variance", variance, size(mean, 1), size(mean, 2))
    call attach_smoother(c, self, raw, first)
    if (c%ok()) c%status = emuq_c_smoother_moments(c%h, size(mean, 1, i64), raw%first, size(mean, &
        2, i64), mean, variance)
    call c%finish("emuq_smoother%moments", stat, errmsg)
  end subroutine smoother_moments

  !> The same for quantiles(:, k, t), which is at the kth probability.
  subroutine smoother_quantiles(self, probabilities, quantiles, first, stat, errmsg)
    class(emuq_smoother), intent(in), target :: self
    real(dp), intent(in) :: probabilities(:)
    real(dp), intent(out) :: quantiles(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smoother_info) :: raw
    call need_extent(c, "quantiles", "columns", size(quantiles, 2), size(probabilities))
    call attach_smoother(c, self, raw, first)
    if (c%ok()) c%status = emuq_c_smoother_quantiles(c%h, size(quantiles, 1, i64), raw%first, &
        size(quantiles, 3, i64), size(probabilities, kind=i64), probabilities, quantiles)
    call c%finish("emuq_smoother%quantiles", stat, errmsg)
  end subroutine smoother_quantiles

  !> The paths that were drawn. x(:, t, k) is path k at the tth time that is held.
  subroutine smoother_paths(self, x, stat, errmsg)
    class(emuq_smoother), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smoother_info) :: raw
    call attach_smoother(c, self, raw)
    if (raw%paths == 0) call refuse(c, EMUQ_ERROR_STATE, "there are no paths; draw them first")
    allocate (x(raw%dim, raw%times, raw%paths))
    if (c%ok()) c%status = emuq_c_smoother_paths(c%h, raw%dim, raw%times, raw%paths, x)
    call c%finish("emuq_smoother%paths", stat, errmsg)
  end subroutine smoother_paths

  !> How far to trust the smoother, in plain words.
  function smoother_message(self, stat, errmsg) result(message)
    class(emuq_smoother), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    call read_message(self, message, stat, errmsg)
  end function smoother_message

  !> The times that are held, and the effective number of particles behind them.
  type(emuq_smoother_info) function smoother_info(self, stat, errmsg) result(info)
    class(emuq_smoother), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_smoother_info) :: raw
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_smoother_describe(c%h, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_smoother%info", stat, errmsg)
  end function smoother_info
