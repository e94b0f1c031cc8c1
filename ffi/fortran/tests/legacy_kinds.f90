!> The subroutines for FORTRAN 77 that fit and read each other kind of emulator, and expansions.
program test_legacy_kinds
  use checks
  use emuq
  implicit none

  integer, parameter :: n = 16, length = 60000, automatic = EMUQ_TRANSFORMS_AUTOMATIC
  integer, parameter :: se = EMUQ_KERNEL_SE, constant = EMUQ_TREND_CONSTANT
  real(dp), parameter :: free = EMUQ_ESTIMATE, at(1) = 0.4_dp, truth(2) = [0.16_dp, -0.32_dp]
  real(dp), save :: block(length), part(length), field(length), x(n), y(2, n), none(n)
  integer :: ierr, used, k

  x = [((k - 0.5_dp)/n, k=1, n)]
  y(1, :) = x**2
  y(2, :) = -2*x**2
  call expansions_follow_their_definitions()
  call many_outputs_are_emulated()
  call a_field_is_joined_from_its_parts()
  call regimes_are_described()
  call replicates_give_their_noise()
  call knowledge_is_used()

contains

  subroutine predicts_the_outputs(promise)
    character(len=*), intent(in) :: promise
    real(dp) :: mean(2)
    call emuqf_emulator_mean(block, used, 1, 2, 1, at, mean, ierr)
    call near(mean, truth, promise, 1e-3_dp)
  end subroutine predicts_the_outputs

  subroutine expansions_follow_their_definitions()
    real(dp) :: share, total, mean(2), basis(2, 2), variances(2), rest(2), z(2), back(2)
    integer :: modes, values
    call emuqf_expansion_defaults(share, modes, ierr)
    call emuqf_expansion_size(share, 2, 2, used, ierr)
    call emuqf_expansion_of_matrix(block, used, share, 2, 2, real([2, 1, 1, 2], dp), .true., &
        truth, .false., none, ierr)
    call emuqf_expansion_read(block, used, 2, 2, .true., mean, .true., basis, .true., variances, &
        .true., rest, ierr)
    call near([mean, variances], [truth, 3.0_dp, 1.0_dp], "the mean and eigenvalues")
    call emuqf_expansion_coefficients(block, used, 2, 2, 1, y, z, ierr)
    call emuqf_expansion_fields(block, used, 2, 2, 1, z, back, ierr)
    call near(back, y(:, 1), "a field and back")
    call emuqf_expansion_of_kernel(block, used, share, 2, EMUQ_CORRELATION_SE, 3.0_dp, 1, 2, x, &
        at, .false., none, .false., none, ierr)
    call emuqf_expansion_describe(block, used, values, modes, total, share, ierr)
    call near([real([values, modes], dp), total, share], real([2, 2, 6, 1], dp), "a kernel's")
  end subroutine expansions_follow_their_definitions

  subroutine many_outputs_are_emulated()
    real(dp) :: nugget, variances(2)
    integer :: kernel, trend
    call emuqf_independent_size(se, constant, free, free, 0, 0, automatic, 1, 2, n, "depth", "", &
        used, ierr)
    call emuqf_independent_fit(block, used, se, constant, free, free, 0, 0, automatic, 1, 2, n, x, &
        y, .false., none, "depth", "", ierr)
    call predicts_the_outputs("independent outputs")
    call emuqf_emulator_input_names(block, used, errmsg, ierr)
    call check(errmsg == "depth", "their input's name")
    call names_can_be_changed()
    call emuqf_shared_defaults(kernel, trend, nugget, ierr)
    call emuqf_shared_size(kernel, trend, nugget, 1, 2, n, used, ierr)
    call emuqf_shared_fit(block, used, kernel, trend, nugget, 1, 2, n, x, y, .false., none, ierr)
    call predicts_the_outputs("a shared factor")
    call emuqf_shared_variances(block, used, 2, variances, ierr)
    call near(variances(2)/variances(1), 4.0_dp, "its variances", 1e-4_dp)
    call emuqf_components_size(se, constant, free, free, 0, 0, automatic, 0.99_dp, 1, 1, 2, n, &
        used, ierr)
    call emuqf_components_fit(block, used, se, constant, free, free, 0, 0, automatic, 0.99_dp, 1, &
        1, 2, n, x, y, .false., none, .false., none, ierr)
    call predicts_the_outputs("principal components")
  end subroutine many_outputs_are_emulated

  subroutine a_field_is_joined_from_its_parts()
    real(dp) :: z(n)
    integer :: own, each
    call emuqf_expansion_samples_size(0.99_dp, 1, 2, n, own, ierr)
    call emuqf_expansion_of_samples(field, own, 0.99_dp, 1, 2, n, y, .false., none, ierr)
    call emuqf_expansion_coefficients(field, own, 2, 1, n, y, z, ierr)
    call emuqf_gp_size(se, constant, free, free, 0, 0, automatic, 1, n, each, ierr)
    call emuqf_gp_fit(part, each, se, constant, free, free, 0, 0, automatic, 1, n, x, z, .false., &
        none, ierr)
    call emuqf_independent_join_size(each, part, "", "", used, ierr)
    call check(used > each, "a whole is larger than its part")
    call emuqf_components_join_size(own, field, each, part, used, ierr)
    call emuqf_components_join(block, used, own, field, each, part, ierr)
    call predicts_the_outputs("a joined field")
  end subroutine a_field_is_joined_from_its_parts

  subroutine regimes_are_described()
    real(dp) :: variance, constants(2)
    integer :: labels(n), found(n), most, regimes, runs(2)
    labels = merge(7, 3, x > 0.25_dp)
    call emuqf_classifier_defaults(variance, ierr)
    call emuqf_classifier_size(1, n, labels, used, ierr)
    call emuqf_classifier_fit(block, used, variance, 1, n, x, labels, .false., none, ierr)
    call emuqf_regimes_labels(block, used, n, found, ierr)
    call check(all(found == labels), "a classifier's labels")
    call emuqf_regimes_defaults(most, ierr)
    call emuqf_regimes_size(most, se, constant, free, free, 0, 0, automatic, 1, n, .true., labels, &
        used, ierr)
    call emuqf_regimes_fit(block, used, most, se, constant, free, free, 0, 0, automatic, 1, n, x, &
        real(2*labels, dp), .true., labels, ierr)
    call emuqf_regimes_count(block, used, regimes, ierr)
    call emuqf_regimes_describe(block, used, regimes, found, runs, constants, ierr)
    call check(all([found(:2), runs] == [3, 7, 4, 12]), "the regimes")
    call near(constants, [6.0_dp, 14.0_dp], "their constants")
  end subroutine regimes_are_described

  subroutine replicates_give_their_noise()
    real(dp) :: noise(1)
    integer :: kernel, distinct
    call emuqf_stochastic_defaults(kernel, ierr)
    call emuqf_stochastic_size(1, 2*n, [x, x], used, ierr)
    call emuqf_stochastic_fit(block, used, kernel, 1, 2*n, [x, x], [x + 0.1_dp, x - 0.1_dp], ierr)
    call emuqf_stochastic_distinct(block, used, distinct, ierr)
    call emuqf_stochastic_noise(block, used, 1, 1, at, noise, ierr)
    call check(distinct == n .and. noise(1) > 0.005 .and. noise(1) < 0.025, "about 0.1 squared")
  end subroutine replicates_give_their_noise

  !> The quantity asked for is the slope of x^2 at 0.4.
  subroutine knowledge_is_used()
    real(dp) :: variance, nugget, mean(2), spreads(2), r(4), rng(3)
    integer :: kernel, trend, restarts, i(9), flags(n)
    flags = 1
    call emuqf_informed_defaults(kernel, trend, variance, nugget, restarts, ierr)
    call emuqf_informed_size(se, trend, 1.0_dp, 1e-8_dp, restarts, 1, n, n, 0, n, 0, used, ierr)
    call emuqf_informed_fit(block, used, se, trend, 1.0_dp, 1e-8_dp, restarts, 1, n, n, 0, &
        .false., flags, .false., none, .false., flags, x, .false., none, .false., none, none, n, &
        0, x**2, .false., none, .false., none, .true., at, ierr)
    call emuqf_informed_predict(block, used, 1, 1, 1, 0, .false., flags, .false., none, .true., &
        flags, at, .false., none, .false., none, none, mean, .true., spreads, ierr)
    call emuqf_informed_covariance(block, used, 1, 1, 1, 0, .false., flags, .false., none, .true., &
        flags, at, .false., none, .false., none, none, mean(2:), spreads(2:), ierr)
    call near([mean, spreads(1)], [0.8_dp, 0.8_dp, spreads(2)], "a slope", 1e-3_dp)
    call emuqf_rng_init(1, 0, rng, ierr)
    call emuqf_informed_draw(block, used, rng, 1, 1, 1, 0, .false., flags, .false., none, .true., &
        flags, at, .false., none, .false., none, none, 1, r, ierr)
    call within(r(1), mean(1), 5*sqrt(spreads(1)) + 1e-3_dp, "a draw of it")
    call emuqf_informed_describe(block, used, i(1), i(2), i(3), i(4), i(5), i(6), i(7), i(8), &
        i(9), r(1), r(2), r(3), r(4), ierr)
    call check(i(1) == se .and. all(i(5:9) == [1, n, n, 0, 1]), "its sizes")
    call emuqf_informed_estimates(block, used, 1, 1, n, mean, spreads, flags, ierr)
    call near([mean(1), r(1)], [at, 1.0_dp], "what was stated")
  end subroutine knowledge_is_used

  subroutine names_can_be_changed()
    real(dp), allocatable :: copy(:)
    integer :: needed
    call emuqf_emulator_name_size(block, used, "height", "", needed, ierr)
    allocate (copy(needed))
    call emuqf_emulator_name(block, used, "height", "", needed, copy, ierr)
    call emuqf_emulator_input_names(copy, needed, errmsg, ierr)
    call check(errmsg == "height", "a copy has the new name")
  end subroutine names_can_be_changed

end program test_legacy_kinds
