!> The subroutines for FORTRAN 77 that read or analyse one emulator, against the module's numbers.
program test_legacy_emulators
  use checks
  use emuq
  implicit none

  integer, parameter :: n = 12, length = 400000
  integer, parameter :: families(2) = EMUQ_DIST_UNIFORM
  real(dp), parameter :: ranges(4, 2) = reshape([0, 1, 0, 0, 0, 1, 0, 0], [4, 2])
  real(dp), parameter :: at(2, 2) = reshape([0.5_dp, 0.5_dp, 2.0_dp, 0.5_dp], [2, 2])
  real(dp), save :: block(length), other(length), x(2, n), y(n), means(2), covariance(2, 2)
  type(emuq_gp), save :: gp
  integer :: ierr, used

  call fit_both()
  call the_fit_is_described()
  call predictions_agree()
  call validation_agrees()
  call a_study_is_described()
  call next_runs_agree()

contains

  subroutine fit_both()
    real(dp) :: variance, nugget
    integer :: kernel, trend, restarts, capacity, transforms
    call emuq_latin_hypercube(x)
    y = sin(3*x(1, :)) + x(2, :)/10
    call emuqf_gp_defaults(kernel, trend, variance, nugget, restarts, capacity, transforms, ierr)
    call emuqf_gp_size(EMUQ_KERNEL_MATERN32, trend, 2.0_dp, 0.01_dp, restarts, capacity, &
        transforms, 2, n, used, ierr)
    call emuqf_gp_fit(block, used, EMUQ_KERNEL_MATERN32, trend, 2.0_dp, 0.01_dp, restarts, &
        capacity, transforms, 2, n, x, y, .true., [0.5_dp, 0.7_dp], ierr)
    call gp%fit(x, y, "matern32", variance=2.0_dp, lengthscale=[0.5_dp, 0.7_dp], nugget=0.01_dp)
    call gp%covariance(at, means, covariance)
  end subroutine fit_both

  subroutine the_fit_is_described()
    real(dp) :: r(4), a(2, 3), inputs(2, n), outputs(n), tolerance
    integer :: i(9)
    call emuqf_gp_describe(block, used, i(1), i(2), i(3), i(4), i(5), i(6), i(7), i(8), i(9), &
        r(1), r(2), r(3), r(4), ierr)
    call check(all(i(:5) == [2, n, n, 1, EMUQ_KERNEL_MATERN32]), "the sizes and kernel")
    call near(r(:2), [2.0_dp, 0.01_dp], "the variances")
    call emuqf_gp_choices(block, used, r(1), i(1), i(2), i(3), r(2), ierr)
    call same([r(:2), real(i(:3), dp)], real([0, 1, 0, 0, 0], dp), "a plain model")
    call emuqf_gp_activity(block, used, 2, r, i, ierr)
    call same(r(:2), gp%activity(), "the activity")
    call emuqf_gp_inputs(block, used, 2, a(:, 1), a(:, 2), a(:, 3), ierr)
    call same([a], [0.5_dp, 0.7_dp, minval(x, 2), maxval(x, 2)], "the inputs")
    call emuqf_emulator_range(block, used, 2, r(:2), r(3:), ierr)
    call same(r, [a(:, 2:)], "their range")
    call emuqf_gp_coefficients(block, used, 1, r, ierr)
    call emuqf_gp_log_marginal(block, used, r(2), ierr)
    call same(r(:2), [gp%coefficients(), gp%log_marginal()], "the trend and likelihood")
    call emuqf_gp_log_marginal_gradient(block, used, 4, r, ierr)
    call same(r, gp%log_marginal_gradient(), "its gradient")
    call emuqf_gp_training(block, used, 2, n, inputs, outputs, ierr)
    call same([inputs, outputs], [x, y], "the runs")
    call emuqf_emulator_describe(block, used, i(1), i(2), i(3), i(4), i(5), i(6), i(7), ierr)
    call check(all(i(:4) == [2, 1, n, 0]), "the sizes of any emulator")
    call emuqf_gp_export_defaults(i(1), i(2), tolerance, ierr)
    call check(i(1) == 32 .and. i(2) == EMUQ_CONTENTS_FULL, "the usual export")
  end subroutine the_fit_is_described

  subroutine predictions_agree()
    real(dp) :: mean(2), joint(2, 2), slopes(2, 2, 4), rng(3), draws(2, 2), left(n, 6)
    type(emuq_rng) :: stream
    integer :: outside(2)
    call emuqf_gp_outside(block, used, 2, 2, at, outside, ierr)
    call check(all(outside == [0, 1]), "a point outside the runs")
    call emuqf_gp_gradient(block, used, 2, 2, at, slopes(:, :, 1), .true., slopes(:, :, 2), ierr)
    call gp%gradient(at, slopes(:, :, 3), slopes(:, :, 4))
    call same([slopes(:, :, :2)], [slopes(:, :, 3:)], "gradients")
    call emuqf_gp_covariance(block, used, 2, 2, at, mean, joint, ierr)
    call same([mean, joint], [means, covariance], "the joint posterior")
    call emuqf_emulator_covariance(block, used, 2, 2, at, mean, joint, ierr)
    call near([mean, joint], [means, covariance], "that of any emulator")
    call emuqf_emulator_mean(block, used, 2, 1, 2, at, mean, ierr)
    call near(mean, means, "its mean")
    call emuqf_emulator_normal_scores(block, used, 2, 1, 1, at, means + 1, mean, ierr)
    call near(mean(1), 1/sqrt(covariance(1, 1) + 0.01_dp), "a score")
    call emuqf_rng_init(3, 4, rng, ierr)
    stream = emuq_rng(3, 4)
    call emuqf_emulator_draw(block, used, rng, 2, 1, 2, at, 1, draws(:, 1), ierr)
    call gp%draw(at, stream, draws(:, 2:2))
    call near(draws(:, 1), draws(:, 2), "a draw")
    call gp%leave_one_out(left(:, 1), left(:, 2))
    call emuqf_gp_leave_one_out(block, used, n, left(:, 3), left(:, 4), ierr)
    call same([left(:, :2)], [left(:, 3:4)], "leaving one out")
    call emuqf_emulator_leave_one_out(block, used, 1, n, left(:, 3), left(:, 4), left(:, 5), &
        left(:, 6), ierr)
    call near([left(:, 3:4)], [y, left(:, 1)], "that of any emulator")
  end subroutine predictions_agree

  subroutine validation_agrees()
    type(emuq_validation), allocatable :: reports(:)
    real(dp) :: level, significance, each(2, 5), r(1, 10)
    integer :: estimated, order(2), i(1, 3)
    call emuqf_validation_defaults(level, significance, estimated, ierr)
    call emuqf_validation_hold_out(block, used, level, significance, estimated, 2, 1, 2, at, &
        means + 1, each(:, 1), .true., each(:, 2), .true., each(:, 3), each(:, 4), 2, each(:, 5), &
        order, i(:, 1), r(:, 1), r(:, 2), r(:, 3), r(:, 4), r(:, 5), r(:, 6), i(:, 2), r(:, 7), &
        r(:, 8), r(:, 9), r(:, 10), i(:, 3), ierr)
    call gp%validate(at, means + 1, reports)
    call same([each(:, 4), r(1, 7)], [reports(1)%scores, reports(1)%mahalanobis], "held-out runs")
    call emuqf_validation_sentence(i(1, 1), r(1, 1), r(1, 2), r(1, 3), r(1, 4), r(1, 5), r(1, 6), &
        i(1, 2), r(1, 7), r(1, 8), r(1, 9), r(1, 10), i(1, 3), errmsg, ierr)
    call check(errmsg == reports(1)%sentence, "the verdict in words")
  end subroutine validation_agrees

  subroutine a_study_is_described()
    real(dp) :: level, cuts(3), grid(4, 2), mean(1), variance(1)
    integer :: rows, points, resamples, draws, joint, batch, seed, method, sampling, needed, of
    integer :: i(8), best(1), clear(1)
    call emuqf_uncertainty_defaults(points, draws, level, seed, of, ierr)
    call check(of == EMUQ_OF_FUNCTION .and. points > 0, "the usual uncertainty analysis")
    call emuqf_uncertainty_thresholds(block, used, 2, families, ranges, 1, 3, cuts, ierr)
    call check(cuts(1) < 0.5 .and. cuts(1) < cuts(2) .and. cuts(3) > 0.9, "thresholds span y")
    call emuqf_sensitivity_defaults(rows, points, resamples, level, draws, joint, batch, seed, &
        method, sampling, ierr)
    method = EMUQ_METHOD_MAIN_EFFECTS
    call emuqf_sensitivity_size(64, 4, resamples, level, 0, joint, batch, seed, method, sampling, &
        2, 1, 0, needed, ierr)
    call check(needed <= length, "the study fits")
    call emuqf_sensitivity_init(other, needed, 64, 4, resamples, level, 0, joint, batch, seed, &
        method, sampling, 2, families, ranges, 1, 0, i, ierr)
    call emuqf_sensitivity_emulate(other, needed, used, block, ierr)
    call emuqf_sensitivity_describe(other, needed, i(1), i(2), i(3), i(4), i(5), i(6), i(7), i(8), &
        ierr)
    call check(all(i(:4) == [2, 1, 2, 4]) .and. i(6) == i(7) .and. i(8) == method, "its sizes")
    call emuqf_sensitivity_summary(other, needed, 1, mean, variance, best, clear, ierr)
    call within(mean(1), (1 - cos(3.0_dp))/3 + 0.05_dp, 0.05_dp, "the output's mean")
    call emuqf_sensitivity_grid(other, needed, 4, 2, grid, ierr)
    call check(all(grid(2:, :) > grid(:3, :)) .and. all(grid >= 0 .and. grid <= 1), "its grid")
  end subroutine a_study_is_described

  subroutine next_runs_agree()
    real(dp) :: next(2, 2), left(2)
    integer :: drawn, reference, seed
    call emuqf_design_next_defaults(drawn, reference, seed, ierr)
    call emuqf_design_next(block, used, 16, 32, seed, 2, families, ranges, 0, x, 1, next(:, 1), &
        left, ierr)
    call gp%next_runs(next(:, 2:), spread(emuq_uniform(0.0_dp, 1.0_dp), 1, 2), left(2:), &
        drawn=16, reference=32)
    call same([next(:, 1), left(1)], [next(:, 2), left(2)], "the next run")
  end subroutine next_runs_agree

end program test_legacy_emulators
