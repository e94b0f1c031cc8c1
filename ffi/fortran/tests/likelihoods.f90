!> The likelihoods that the tests of samplers use.
module likelihoods
  use emuq, only: dp => emuq_dp, emuq_nan
  implicit none
  public

  real(dp), parameter :: two_pi = 8*atan(1.0_dp)
  !> The log evidence of `bell` under Uniform(-5, 5) twice, but for 3e-5 that is outside the box.
  real(dp), parameter :: bell_evidence = log(two_pi/2/100)
  !> The log-likelihood of `strip`, inside and outside.
  real(dp) :: inside = 0, outside = 0

contains

  !> Its means are 1 and 0, and its standard deviations 1 and 0.5.
  real(dp) function bell(theta)
    real(dp), intent(in) :: theta(:)
    bell = -((theta(1) - 1)**2 + 4*theta(2)**2)/2
  end function bell

  subroutine bells(theta, values)
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: values(:)
    integer :: i
    do i = 1, size(values)
      values(i) = bell(theta(:, i))
    end do
  end subroutine bells

  subroutine sloped_bell(theta, log_likelihood, gradient)
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: log_likelihood, gradient(:)
    log_likelihood = bell(theta)
    gradient = [1 - theta(1), -4*theta(2)]
  end subroutine sloped_bell

  subroutine wrongly_sloped_bell(theta, log_likelihood, gradient)
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: log_likelihood, gradient(:)
    call sloped_bell(theta, log_likelihood, gradient)
    gradient(2) = gradient(2)/2
  end subroutine wrongly_sloped_bell

  !> Fails on the half of `bell` where the second parameter is negative.
  real(dp) function half_bell(theta)
    real(dp), intent(in) :: theta(:)
    half_bell = merge(emuq_nan(), bell(theta), theta(2) < 0)
  end function half_bell

  subroutine standard_normal(theta, log_likelihood, gradient)
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: log_likelihood, gradient(:)
    log_likelihood = -sum(theta**2)/2
    gradient = -theta
  end subroutine standard_normal

  real(dp) function gaussian_box(theta)
    real(dp), intent(in) :: theta(:)
    gaussian_box = -sum(theta**2 + log(two_pi))/2
  end function gaussian_box

  real(dp) function eggbox(theta)
    real(dp), intent(in) :: theta(:)
    eggbox = (2 + product(cos(theta/2)))**5
  end function eggbox

  real(dp) function two_modes(theta)
    real(dp), intent(in) :: theta(:)
    real(dp) :: modes(2)
    modes(1) = log(0.8_dp) + gaussian_box(theta + 5)
    modes(2) = log(0.2_dp) + gaussian_box(2*(theta - 5)) + size(theta)*log(2.0_dp)
    two_modes = maxval(modes) + log(1 + exp(max(minval(modes) - maxval(modes), -700.0_dp)))
  end function two_modes

  real(dp) function strip(theta)
    real(dp), intent(in) :: theta(:)
    strip = merge(inside, outside, theta(1) < 0.2_dp)
  end function strip

  real(dp) function radius(theta)
    real(dp), intent(in) :: theta(:)
    radius = sqrt(sum(theta**2))
  end function radius

end module likelihoods
