!> State-space models with known answers.
module dynamics
  use emuq
  use models, only: dp, first_level, noise, pi, step_variance
  implicit none
  public

  !> The series that a guided step sees.
  real(dp) :: flow(100)

contains

  subroutine level_transition(time, x, next, log_density)
    integer, intent(in) :: time
    real(dp), intent(in) :: x(:, :), next(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -(next(1, :) - x(1, :))**2/(2*step_variance)
  end subroutine level_transition

  subroutine same_level(time, x, y)
    integer, intent(in) :: time
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    y = spread(x(1, :), 1, size(y, 1))
  end subroutine same_level

  subroutine noisy_level(runs, x, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    call runs%normal(y)
    y = x + sqrt(noise)*y
  end subroutine noisy_level

  subroutine first_unguided(runs, x)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(out) :: x(:, :)
    call first_level(runs, x)
    x(2, :) = 0
  end subroutine first_unguided

  !> The level as Brownian motion, steered towards the next flow.
  subroutine bridged_level(runs, x, next)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: next(:, :)
    call emuq_sde(runs, x, next(:1, :), no_drift, [sqrt(step_variance)], [1.0_dp], 0.4_dp, &
        target=[flow(runs%time)], sd=[sqrt(noise)], log_weight=next(2, :))
  end subroutine bridged_level

  subroutine no_drift(elapsed, x, term)
    real(dp), intent(in) :: elapsed
    real(dp), intent(inout) :: x(:, :)
    real(dp), intent(out) :: term(:, :)
    term = 0
  end subroutine no_drift

  subroutine growing(elapsed, x, term)
    real(dp), intent(in) :: elapsed
    real(dp), intent(inout) :: x(:, :)
    real(dp), intent(out) :: term(:, :)
    term = x + elapsed
  end subroutine growing

  !> These four are the Nile's model, whose parameters are its two variances.
  subroutine nile_start(runs, x, theta)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(out) :: x(:, :)
    real(dp), intent(in) :: theta(:, :)
    call first_level(runs, x)
  end subroutine nile_start

  subroutine nile_step(runs, x, next, theta)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :), theta(:, :)
    real(dp), intent(out) :: next(:, :)
    call runs%normal(next)
    next(1, :) = x(1, :) + sqrt(theta(2, :))*next(1, :)
  end subroutine nile_step

  subroutine nile_observe(time, y, x, log_density, theta)
    integer, intent(in) :: time
    real(dp), intent(in) :: y(:), x(:, :), theta(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -((y(1) - x(1, :))**2/theta(1, :) + log(2*pi*theta(1, :)))/2
  end subroutine nile_observe

  subroutine nile_transition(time, x, next, log_density, theta)
    integer, intent(in) :: time
    real(dp), intent(in) :: x(:, :), next(:, :), theta(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -((next(1, :) - x(1, :))**2/theta(2, :) + log(theta(2, :)))/2
  end subroutine nile_transition

  !> The variances' exact draws, given a path through the first ten years.
  subroutine nile_variances(runs, given, theta)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: given(:, :)
    real(dp), intent(out) :: theta(:, :)
    type(emuq_rng) :: rng
    integer :: i
    do i = 1, runs%n
      rng = runs%rng(i)
      call emuq_prior_sample(emuq_inverse_gamma([8.0_dp, 7.5_dp], [30000, 3000] + &
          [sum((flow(:10) - given(3:, i))**2), sum((given(4:, i) - given(3:11, i))**2)]/2), &
          rng, theta(:, i:i))
    end do
  end subroutine nile_variances

  !> These five are a state that halves, and is seen with an sd of 0.2.
  subroutine first_normal(runs, x)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(out) :: x(:, :)
    call runs%normal(x)
  end subroutine first_normal

  subroutine halve(runs, x, next)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: next(:, :)
    next = x/2
  end subroutine halve

  subroutine sharp_noise(time, y, x, log_density)
    integer, intent(in) :: time
    real(dp), intent(in) :: y(:), x(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -12.5_dp*(y(1) - x(1, :))**2
  end subroutine sharp_noise

  subroutine halve_with_noise(runs, x, next)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: next(:, :)
    call runs%normal(next)
    next = x/2 + next
  end subroutine halve_with_noise

  subroutine halving_density(time, x, next, log_density)
    integer, intent(in) :: time
    real(dp), intent(in) :: x(:, :), next(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -(next(1, :) - x(1, :)/2)**2/2
  end subroutine halving_density

  !> A series whose dynamics have a term -sin(2x) that `halve` lacks.
  function bent_series(n) result(y)
    integer, intent(in) :: n
    real(dp) :: y(1, n), z(2, n), x
    type(emuq_rng) :: rng
    integer :: t
    rng = emuq_rng(1)
    call rng%normal(z)
    x = 0
    do t = 1, n
      y(1, t) = x + 0.2_dp*z(1, t)
      x = x/2 - sin(2*x) + z(2, t)/2
    end do
  end function bent_series

end module dynamics
