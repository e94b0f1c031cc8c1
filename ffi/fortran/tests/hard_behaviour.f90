!> Switches, stochastic simulators and physical knowledge.
program test_hard_behaviour
  use checks
  use emuq
  implicit none

  type(emuq_emulator) :: emulator
  type(emuq_rng) :: rng
  real(dp) :: x(1, 40), points(1, 2), mean(2), variance(2), nowhere(1, 0), nothing(0)
  integer :: i

  x(1, :) = [((i - 0.5_dp)/40, i=1, 40)]
  points(1, :) = [0.2_dp, 0.8_dp]
  rng = emuq_rng(5)
  call a_switch_is_found()
  call changing_noise_is_found()
  call quantities_have_their_closed_forms()
  call a_mean_function_and_basis_extrapolate()
  call a_bound_gives_a_half_normal()

contains

  subroutine a_switch_is_found()
    integer, allocatable :: labels(:), run_labels(:)
    real(dp), allocatable :: constant(:)
    real(dp) :: y(40), p(2, 2)
    call emulator%fit_classifier(x, merge(7, -1, x(1, :) < 0.5_dp))
    call emulator%regimes(labels)
    call emulator%probabilities(points, p)
    call check(all(labels == [-1, 7]) .and. p(2, 1) > 0.9_dp .and. p(1, 2) > 0.9_dp, "classes")
    y = merge(0.0_dp, 2 + x(1, :), x(1, :) < 0.5_dp)
    call emulator%fit_regimes(x, y)
    call emulator%regimes(labels, constant, run_labels)
    call check(all((run_labels == run_labels(1)) .eqv. (x(1, :) < 0.5_dp)), "the runs' regimes")
    call same([constant(run_labels(1))], [0.0_dp], "the atom")
    call emulator%fit_regimes(x, y, labels=merge(3, 4, x(1, :) < 0.5_dp))
    call emulator%regimes(labels)
    call check(all(labels == [3, 4]), "given labels are kept")
    call emulator%quantile(points, 0.5_dp, mean)
    call near(mean, [0.0_dp, 2.8_dp], "the medians", 1e-3_dp)
  end subroutine a_switch_is_found

  subroutine changing_noise_is_found()
    real(dp) :: runs(1, 800), y(800), sd(2)
    runs(1, :) = [(x, i=1, 20)]
    call rng%normal(y)
    y = runs(1, :) + 0.05_dp*exp(2*runs(1, :))*y
    call emulator%fit_stochastic(runs, y)
    call check(emulator%distinct() == 40, "replicates are found")
    call emulator%noise(points, variance)
    call emulator%predict(points, mean)
    sd = 0.05_dp*exp(2*points(1, :))
    ! At least 100 runs bear on each point.
    do i = 1, 2
      call within(log(variance(i)), 2*log(sd(i)), 4*sqrt(2/100.0_dp), "the noise")
      call within(mean(i), points(1, i), 4*sd(i)/10, "the simulator's mean")
    end do
  end subroutine changing_noise_is_found

  !> With this kernel, a slope of 1 at 0 gives the mean x exp(-x**2 / 2).
  subroutine quantities_have_their_closed_forms()
    type(emuq_quantity) :: slope(1), asked(3)
    real(dp) :: means(3), variances(3), covariance(3, 3), at_1
    at_1 = exp(-0.5_dp)
    slope(1) = emuq_derivative_at([0.0_dp], [1])
    call emulator%fit_informed(nowhere, nothing, slope, [1.0_dp], kernel="se", trend="zero", &
        variance=1.0_dp, lengthscale=[1.0_dp], nugget=0.0_dp)
    asked(1) = emuq_value_at([1.0_dp])
    asked(2) = emuq_integral_over([0.0_dp], [1.0_dp])
    asked(3) = 3.0_dp*asked(1) - asked(2) + slope(1)
    call emulator%predict_quantities(asked, means, variances)
    call near(means, [at_1, 1 - at_1, 4*at_1], "a value, an integral and a sum", 1e-7_dp)
    call near(variances(1), 1 - at_1**2, "the value's variance", 1e-7_dp)
    asked(2) = emuq_value_at([-1.0_dp])
    call emulator%covariance_quantities(asked, means, covariance)
    call near(covariance(1, 2), exp(-2.0_dp) + at_1**2, "a covariance", 1e-7_dp)
    asked(2) = emuq_value_at([0.0_dp, 1.0_dp])
    call emulator%predict_quantities(asked, means, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "quantity 2 has 2 inputs, but needs 1")
    asked(2) = asked(1) + asked(2)
    call emulator%predict_quantities(asked, means, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "arrays of different sizes")
    call emulator%fit_informed(nowhere, nothing, slope, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "known needs lower")
  end subroutine quantities_have_their_closed_forms

  subroutine a_mean_function_and_basis_extrapolate()
    type(emuq_quantity) :: far(1)
    type(emuq_informed_info) :: info
    real(dp), allocatable :: lengthscale(:), coefficients(:)
    logical, allocatable :: redundant(:)
    call emulator%fit_informed(x, exp(x(1, :)) + 3*x(1, :)**2, offset=exp(x(1, :)), basis=x**2, &
        kernel="matern32", trend="zero", variance=0.01_dp, lengthscale=[0.1_dp], nugget=1e-6_dp)
    far(1) = emuq_value_at([4.0_dp])
    call emulator%predict_quantities(far, mean(:1), offset=[exp(4.0_dp)], &
        basis=reshape([16.0_dp], [1, 1]))
    call near(mean(1), exp(4.0_dp) + 48, "the user's functions", 1e-7_dp)
    call emulator%estimates(info, lengthscale, coefficients, redundant)
    call near([lengthscale, coefficients], [0.1_dp, 3.0_dp], "the estimates", 1e-7_dp)
    call check(info%kernel == "matern32" .and. count(.not. redundant) == 40, "what it holds")
  end subroutine a_mean_function_and_basis_extrapolate

  subroutine a_bound_gives_a_half_normal()
    type(emuq_quantity) :: origin(1)
    real(dp) :: values(1, 2000)
    origin(1) = emuq_value_at([0.0_dp])
    call emulator%fit_informed(nowhere, nothing, origin, [0.0_dp], [EMUQ_UNBOUNDED], kernel="se", &
        trend="zero", variance=1.0_dp, lengthscale=[1.0_dp], nugget=0.0_dp)
    call emulator%predict_quantities(origin, mean(:1))
    call near(mean(1), sqrt(0.5_dp/atan(1.0_dp)), "the mean above a bound", 1e-3_dp)
    call emulator%draw_quantities(origin, rng, values)
    call check(all(values > -1e-4_dp), "draws obey the bound")
    call within(sum(values)/2000, mean(1), 4*sqrt((1 - mean(1)**2)/2000), "their mean")
  end subroutine a_bound_gives_a_half_normal

end program test_hard_behaviour
