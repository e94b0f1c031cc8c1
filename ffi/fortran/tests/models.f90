!> The simulators that the tests use.
module models
  use emuq, only: dp => emuq_dp, emuq_nan, emuq_rng, emuq_runs
  implicit none
  public

  real(dp), parameter :: pi = 4*atan(1.0_dp)
  !> The local-level model, which starts as the Nile's.
  real(dp) :: first_mean = 1000, first_variance = 40000, step_variance = 1469.1_dp, noise = 15099

contains

  subroutine ishigami(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    y(1, :) = sin(theta(1, :))*(1 + 0.1_dp*theta(3, :)**4) + 7*sin(theta(2, :))**2
  end subroutine ishigami

  subroutine crash(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    y = emuq_nan()
  end subroutine crash

  subroutine sum_and_difference(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    y(1, :) = theta(1, :) + theta(2, :)
    y(2, :) = theta(1, :) - theta(2, :)
  end subroutine sum_and_difference

  !> Two linear outputs of three inputs.
  subroutine planes(rng, theta, y)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: y(:)
    y = [theta(1) - 2*theta(2), 3*theta(3)]
  end subroutine planes

  subroutine cubic(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    call runs%normal(y)
    y = 2*(theta + 2)*theta*(theta - 2) + sqrt(0.1_dp + theta**2)*y
  end subroutine cubic

  subroutine cubic_distance(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    call cubic(runs, theta, y)
    y = (y - 2)**2/2
  end subroutine cubic_distance

  subroutine identity(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    y = theta
  end subroutine identity

  subroutine binomial(rng, theta, y)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: y(:)
    real(dp) :: trials(10)
    call rng%uniform(trials)
    y = count(trials < theta(1))
  end subroutine binomial

  subroutine root(rng, theta, y)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: y(:)
    y = emuq_nan()
    if (theta(1) >= 0) y = sqrt(theta)
  end subroutine root

  subroutine first_level(runs, x)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(out) :: x(:, :)
    call runs%normal(x)
    x = first_mean + sqrt(first_variance)*x
  end subroutine first_level

  subroutine next_level(runs, x, next)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: next(:, :)
    call runs%normal(next)
    next = x + sqrt(step_variance)*next
  end subroutine next_level

  subroutine normal_noise(time, y, x, log_density)
    integer, intent(in) :: time
    real(dp), intent(in) :: y(:), x(:, :)
    real(dp), intent(out) :: log_density(:)
    log_density = -((y(1) - x(1, :))**2/noise + log(2*pi*noise))/2
  end subroutine normal_noise

  subroutine uniform_noise(time, y, x, log_density)
    use emuq, only: emuq_dist, emuq_uniform
    integer, intent(in) :: time
    real(dp), intent(in) :: y(:), x(:, :)
    real(dp), intent(out) :: log_density(:)
    type(emuq_dist) :: error
    error = emuq_uniform(-1.0_dp, 1.0_dp)
    log_density = error%log_density(y(1) - x(1, :))
  end subroutine uniform_noise

  !> A smooth function of any number of inputs, which differs with k.
  pure function waves(k, x) result(y)
    integer, intent(in) :: k
    real(dp), intent(in) :: x(:, :)
    real(dp) :: y(size(x, 2))
    y = sum(sin(k*x), 1) + x(1, :)**2
  end function waves

end module models
