  ! Stochastic differential equations.

  !> Moves each state x across an interval of dX = drift dt + sigma dW, by Euler-Maruyama.
  !>
  !> - interval has one length, or one for each particle. Give each interval its own runs.
  !> - scale gives factors of sigma, for noise that depends on the state.
  !> - A component whose `target` is not NaN is steered towards it, as an observation at the end
  !>   with error `sd`. log_weight undoes the steering, and is the last row of a guided step.
  !> - antithetic gives neighbouring particles opposite noise.
  recursive subroutine emuq_sde(runs, x, next, drift, sigma, interval, step, scale, target, sd, &
      log_weight, antithetic, stat, errmsg)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :), sigma(:), interval(:), step
    real(dp), intent(out) :: next(:, :)
    procedure(emuq_sde_term) :: drift
    procedure(emuq_sde_term), optional :: scale
    real(dp), intent(in), optional :: target(:), sd(:)
    real(dp), intent(out), optional :: log_weight(:)
    logical, intent(in), optional :: antithetic
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_sde_options) :: options
    real(dp), allocatable, target :: aim(:), error(:), factors(:, :), increment(:)
    real(dp), allocatable :: states(:, :, :), slopes(:, :)
    type(c_ptr) :: aim_address, error_address, factors_address, increment_address
    integer(i64) :: dim, n, steps, taken, bytes
    integer :: now
    dim = size(x, 1)
    n = size(x, 2)
    c%status = emuq_c_sde_defaults(options)
    options%step = step
    options%antithetic = flag_or(antithetic, options%antithetic)
    call need_extent(c, "x", "columns", int(n), runs%n)
    call need_shape(c, "next", next, int(dim), int(n))
    call need_size(c, "sigma", sigma, int(dim))
    call need_size(c, "target", target, int(dim))
    call need_size(c, "sd", sd, int(dim))
    call need_size(c, "log_weight", log_weight, int(n))
    if (present(target) .and. .not. (present(sd) .and. present(log_weight))) then
      call refuse(c, EMUQ_ERROR_VALUE, "a target needs sd and log_weight")
    end if
    aim_address = address_of_copy(target, aim)
    error_address = address_of_copy(sd, error)
    factors_address = c_null_ptr
    increment_address = c_null_ptr
    if (present(scale)) factors_address = new_matrix(factors, dim, n)
    if (present(target)) increment_address = new_vector(increment, n)
    if (present(log_weight)) log_weight = 0
    steps = 0
    if (c%ok()) c%status = emuq_c_sde_count(c%h, options, size(interval, kind=i64), interval, steps)
    if (c%ok()) c%status = emuq_c_sde_step_size(c%h, dim, bytes)
    call c%reserve(bytes)
    allocate (states(dim, n, 2), slopes(dim, n))
    now = 1
    states(:, :, now) = x
    do taken = 0, steps - 1
      if (.not. c%ok()) exit
      call drift(real(taken, dp)*step, states(:, :, now), slopes)
      if (present(scale)) call scale(real(taken, dp)*step, states(:, :, now), factors)
      c%status = emuq_c_sde_step(c%h, options, runs%key, taken, dim, sigma, size(interval, &
          kind=i64), interval, aim_address, error_address, n, states(:, :, now), slopes, &
          factors_address, states(:, :, 3 - now), increment_address)
      if (c%ok() .and. present(target)) log_weight = log_weight + increment
      now = 3 - now
    end do
    if (c%ok()) next = states(:, :, now)
    call c%finish("emuq_sde", stat, errmsg)
  end subroutine emuq_sde
