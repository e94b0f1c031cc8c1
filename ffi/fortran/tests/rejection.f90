!> Rejection ABC, against the cubic toy and the hard inputs.
program test_rejection
  use checks
  use emuq
  use models
  implicit none

  integer, parameter :: n = 2000
  type(emuq_rejection), target :: abc
  type(emuq_rejection_info) :: info
  type(emuq_dist) :: wide(1), unit(1)
  real(dp), allocatable :: theta(:, :), y(:, :), distances(:)

  wide = emuq_uniform(-10.0_dp, 10.0_dp)
  unit = emuq_uniform(0.0_dp, 1.0_dp)
  call the_cubic_toy_has_its_known_posteriors()
  call a_tolerance_of_zero_means_an_exact_match()
  call failures_are_counted_and_rejected()
  call the_closest_are_kept_by_the_stated_distance()
  call pieces_in_any_order_give_the_same_draws()

contains

  subroutine collect()
    call abc%draws(theta, y, distances)
    info = abc%info()
  end subroutine collect

  subroutine expect(acceptance, mean, sd, name)
    real(dp), intent(in) :: acceptance, mean, sd
    character(len=*), intent(in) :: name
    call collect()
    call check(info%ending == EMUQ_ENDING_COMPLETE .and. size(theta) == n, name//" completes")
    call within(info%acceptance, acceptance, &
        4.5_dp*sqrt(acceptance*(1 - acceptance)/real(info%simulations, dp)), name//" acceptance")
    call within(sum(theta)/n, mean, 4.5_dp*sd/sqrt(real(n, dp)), name//" mean")
  end subroutine expect

  !> Compares the draws with a row of the summary table, and with that case's distribution function.
  subroutine expect_case(row)
    integer, intent(in) :: row
    character(len=60), allocatable :: summary(:, :)
    real(dp), allocatable :: cdf(:, :)
    integer :: i
    call read_table("abc_summary", summary)
    call read_numbers("abc_cdf", cdf)
    call expect(number(summary(2, row)), number(summary(4, row)), number(summary(5, row)), &
        trim(summary(1, row)))
    ! By Kolmogorov's law, a gap this large has a chance below 1e-5.
    do i = 1, size(cdf, 2)
      call within(count(theta <= cdf(1, i))/real(n, dp), cdf(row + 1, i), &
          2.5_dp/sqrt(real(n, dp)), &
          trim(summary(1, row))//" cdf")
    end do
  end subroutine expect_case

  subroutine the_cubic_toy_has_its_known_posteriors()
    real(dp), parameter :: tolerances(5) = [10.0_dp, 7.5_dp, 5.0_dp, 2.5_dp, 1.0_dp]
    integer :: row
    do row = 1, 5
      call abc%init(wide, [2.0_dp], n, tolerances(row), seed=row)
      call abc%run(cubic)
      call expect_case(row)
    end do
    call abc%init(wide, [2.0_dp], n, errors=[emuq_normal(0.0_dp, 1.0_dp)], seed=6)
    call abc%run(cubic)
    call expect_case(7)
    call abc%init(wide, draws=n, probabilistic=.true., seed=7)
    call abc%run(cubic_distance)
    call expect_case(7)
  end subroutine the_cubic_toy_has_its_known_posteriors

  subroutine a_tolerance_of_zero_means_an_exact_match()
    call abc%init(unit, [3.0_dp], n, tolerance=0.0_dp)
    call abc%run_each(binomial)
    call expect(1/11.0_dp, 1/3.0_dp, 0.130744_dp, "an exact match")
    call abc%init(unit, [3.5_dp], n, tolerance=0.0_dp, budget=5000)
    call abc%run_each(binomial)
    call collect()
    call check(info%ending == EMUQ_ENDING_BUDGET .and. info%simulations == 5000, &
        "the budget ends it")
    call check(all(shape(theta) == [1, 0]) .and. size(distances) == 0, "with no draws")
  end subroutine a_tolerance_of_zero_means_an_exact_match

  subroutine failures_are_counted_and_rejected()
    real(dp) :: runs
    call abc%init([emuq_uniform(-1.0_dp, 1.0_dp)], [0.5_dp], n, 0.1_dp)
    call abc%run_each(root)
    call expect(0.1_dp, 0.26_dp, 0.2_dp/sqrt(12.0_dp), "a failing simulator")
    runs = real(info%simulations, dp)
    call within(real(info%failed, dp), runs/2, 4.5_dp*sqrt(runs)/2, "half the runs fail")
    call check(all(abs(theta - 0.26_dp) <= 0.1_dp + 1e-12_dp), "the draws are in the support")
  end subroutine failures_are_counted_and_rejected

  subroutine the_closest_are_kept_by_the_stated_distance()
    real(dp), parameter :: scale(2) = [1.0_dp, 4.0_dp]
    call abc%init([unit, wide], [0.5_dp, 0.0_dp], 50, budget=4000, distance="maximum", scale=scale)
    call abc%run(identity)
    call collect()
    call same([y], [theta], "each draw comes with its output")
    call near(distances, max(abs(y(1, :) - 0.5_dp), abs(y(2, :))/4), "the scaled maximum")
    call near(info%tolerance, maxval(distances), "the tolerance is the largest distance")
    call check(info%simulations == 4000 .and. all(shape(theta) == [2, 50]), "the budget is spent")
  end subroutine the_closest_are_kept_by_the_stated_distance

  subroutine pieces_in_any_order_give_the_same_draws()
    type(emuq_request) :: request
    real(dp), allocatable :: whole(:, :)
    real(dp) :: z(1), t
    integer :: i, seeds(64), last(1)
    call abc%init(wide, [2.0_dp], 20, 5.0_dp, seed=8)
    call abc%run(cubic)
    call abc%draws(whole)
    call abc%init(wide, [2.0_dp], 20, 5.0_dp, batch=64, seed=8)
    do while (abc%ask(request))
      call request%seeds(seeds(:request%n))
      call request%seeds(last, first=request%n)
      call check(last(1) == seeds(request%n) .and. last(1) > 0, "a piece has the same seeds")
      do i = request%n, 1, -1
        t = request%input(1, i)
        call request%normal(z, first=i)
        request%output(:, i) = 2*(t + 2)*t*(t - 2) + sqrt(0.1_dp + t**2)*z
        call abc%tell(request, first=i, last=i)
      end do
    end do
    call collect()
    call same([theta], [whole], "ask and tell agree with run")
    call abc%init(wide, [2.0_dp], 20, 5.0_dp, budget=100)
    do while (abc%ask(request))
      call abc%tell(request, EMUQ_RUN_FAILED)
    end do
    call collect()
    call check(info%failed == 100 .and. info%kept == 0, "runs can be told to have failed")
  end subroutine pieces_in_any_order_give_the_same_draws

end program test_rejection
