!> Stochastic simulators with known posteriors.
module simulators
  use emuq, only: dp => emuq_dp, emuq_beta, emuq_dist, EMUQ_GAVE_UP, emuq_rng, emuq_runs
  implicit none
  public

contains

  !> Each parameter plus unit noise. Under a standard normal prior, the posterior is N(y/2, 1/2).
  subroutine shifted(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    call runs%normal(y)
    y = theta + y
  end subroutine shifted

  !> The same for an observation of 1, giving up where the first summary is already too far.
  subroutine impatient(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    call shifted(runs, theta, y)
    where (abs(y(1, :) - 1)/runs%scale(1) > runs%threshold) y(1, :) = EMUQ_GAVE_UP
  end subroutine impatient

  real(dp) function heads(rng, tosses, chance)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(in) :: tosses, chance
    real(dp) :: u(16)
    call rng%uniform(u)
    heads = count(u(:nint(tosses)) < chance)
  end function heads

  !> Ten tosses of a coin, whose chance is the last parameter.
  subroutine toss(rng, theta, y)
    type(emuq_rng), intent(inout) :: rng
    real(dp), intent(in) :: theta(:)
    real(dp), intent(out) :: y(:)
    y = heads(rng, 10.0_dp, theta(size(theta)))
  end subroutine toss

  !> N of 12 species live, with the first chance, and some of those are found, with the second.
  subroutine survey(runs, theta, y)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: theta(:, :)
    real(dp), intent(out) :: y(:, :)
    type(emuq_rng) :: rng
    integer :: i
    do i = 1, runs%n
      rng = runs%rng(i)
      y(2, i) = heads(rng, 12.0_dp, theta(1, i))
      y(1, i) = heads(rng, y(2, i), theta(2, i))
      if (y(2, i) < 3) y(1, i) = EMUQ_GAVE_UP
    end do
  end subroutine survey

  !> The chance of being found, given that 3 of N were.
  subroutine chance_found(runs, given, theta)
    type(emuq_runs), intent(in) :: runs
    real(dp), intent(in) :: given(:, :)
    real(dp), intent(out) :: theta(:, :)
    type(emuq_dist) :: posterior
    type(emuq_rng) :: rng
    integer :: i
    do i = 1, runs%n
      rng = runs%rng(i)
      posterior = emuq_beta(4.0_dp, given(3, i) - 2)
      call posterior%sample(rng, theta(2, i))
    end do
  end subroutine chance_found

end module simulators
