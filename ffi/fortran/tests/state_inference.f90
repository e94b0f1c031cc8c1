!> Parameters of the Nile's first ten years by three methods, and discrepancies that were planted.
program test_state_inference
  use checks
  use dynamics
  implicit none

  type(emuq_dist) :: priors(2)
  character(len=60), allocatable :: cells(:, :)
  real(dp), allocatable :: nile(:, :), theta(:, :)
  real(dp) :: exact(9), y(1, 10)

  call read_table("nile_posterior", cells)
  exact = number(cells(3:11, 1))
  call read_numbers("nile", nile)
  flow = nile(2, :)
  y(1, :) = flow(:10)
  priors = emuq_inverse_gamma(3.0_dp, [30000.0_dp, 3000.0_dp])
  call smc2_and_pmmh_match_the_table()
  call particle_gibbs_matches_the_table()
  call a_term_missing_from_the_dynamics_is_found()
  call a_bias_in_the_observations_is_found()

contains

  subroutine has_exact_means(effective, promise)
    real(dp), intent(in) :: effective
    character(len=*), intent(in) :: promise
    call check(effective > 100, promise//" is precise enough to test")
    call check(all(abs(sum(log(theta), 2)/size(theta, 2) - exact([6, 8])) < &
        4.5_dp*exact([7, 9])/sqrt(effective)), promise)
  end subroutine has_exact_means

  subroutine smc2_and_pmmh_match_the_table()
    type(emuq_ssm) :: fit, loaded
    type(emuq_ssm_info) :: info
    real(dp) :: gappy(1, 12)
    ! Missing observations at the end change nothing.
    gappy = emuq_nan()
    gappy(:, :10) = y
    call fit%init(priors, 12, most_particles=128)
    call fit%run(y, nile_start, nile_step, nile_observe, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y has fewer columns")
    call fit%save("smc2.emuq")
    call loaded%load("smc2.emuq")
    call loaded%run(gappy, nile_start, nile_step, nile_observe)
    call loaded%draws(theta)
    info = loaded%info()
    call within(info%log_evidence, exact(1), 4.5_dp*info%error, "the evidence")
    call has_exact_means(info%effective, "SMC^2")

    call fit%init(priors, 10, method="pmmh", draws=8000)
    call fit%run(y, nile_start, nile_step, nile_observe)
    call fit%draws(theta)
    info = fit%info()
    call check(info%converged .and. size(theta, 2) == 8000, fit%message())
    call has_exact_means(info%effective, "PMMH")
    call fit%run(gappy, nile_start, nile_step, nile_observe, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y has 12 columns, but needs 10")
  end subroutine smc2_and_pmmh_match_the_table

  subroutine particle_gibbs_matches_the_table()
    type(emuq_particle_gibbs) :: fit
    type(emuq_pgas_info) :: info
    real(dp), allocatable :: mean(:, :), sd(:, :), error(:, :), other(:, :), paths(:, :, :)
    call fit%init(priors, 10)
    call fit%run(y, nile_start, nile_step, nile_observe, nile_transition)
    call fit%draws(theta)
    call fit%states(other, sd)
    info = fit%info()
    call has_exact_means(info%ess, "particle Gibbs")

    call fit%init(priors, 10, update="conditional")
    call fit%run(y, nile_start, nile_step, nile_observe, nile_transition, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "conditional is needed")
    call fit%run(y, nile_start, nile_step, nile_observe, nile_transition, &
        conditional=nile_variances)
    call fit%draws(theta)
    call fit%states(mean, sd, error)
    call fit%paths(paths)
    info = fit%info()
    call has_exact_means(info%ess, "with exact draws")
    call check(all(abs(mean - other) < 4.5_dp*sqrt(2.0_dp)*error), "both give the same states")
    call check(all(abs(sum(paths, 3)/200 - mean) < 4.5_dp*sd/sqrt(200.0_dp)), "so do the paths")
    call fit%init(priors, 10, transition_density=.false., stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "transition density")
  end subroutine particle_gibbs_matches_the_table

  subroutine a_term_missing_from_the_dynamics_is_found()
    real(dp), parameter :: at(1, 2) = reshape([-0.5_dp, 0.5_dp], [1, 2])
    type(emuq_gp_state_space) :: fit
    real(dp), allocatable :: states(:, :), spreads(:, :), variance(:), upper(:)
    real(dp) :: series(1, 200), mean(1, 2), sd(1, 2)
    series = bent_series(200)
    call fit%init(200, method="variational", domain=reshape([-4.0_dp, 4.0_dp], [2, 1]))
    call fit%run(series, first_normal, halve, sharp_noise)
    call fit%predict(at, mean, sd)
    call check(all(abs(mean + sin(2*at)) < min(0.5_dp, 4.5_dp*sd)), fit%message())
    call fit%states(states, spreads)
    call check(all(abs(states - series) < 4.5_dp*0.2_dp), "the states follow the data")
    call fit%scales(variance, upper=upper)
    call within(log(variance(1)), log(0.25_dp), 4.5_dp*sqrt(2/200.0_dp), "the noise")
    call near(upper(1), 4.0_dp, "the domain")
    call fit%run_observed(first_normal, halve, halving_density, same_level, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "init's y")
  end subroutine a_term_missing_from_the_dynamics_is_found

  !> The sensor reads 2 too high.
  subroutine a_bias_in_the_observations_is_found()
    type(emuq_gp_state_space) :: fit
    type(emuq_gpss_info) :: info
    type(emuq_rng) :: rng
    real(dp) :: series(1, 200), z(1, 200), mean(1, 1), sd(1, 1)
    integer :: t
    rng = emuq_rng(2)
    call rng%normal(series)
    call rng%normal(z)
    do t = 2, 200
      series(1, t) = series(1, t - 1)/2 + series(1, t)
    end do
    series = series + 2 + 0.3_dp*z
    series(1, 7) = emuq_nan()
    call fit%init(y=series, method="variational")
    call fit%run_observed(first_normal, halve_with_noise, halving_density, same_level)
    call fit%predict(reshape([0.0_dp], [1, 1]), mean, sd)
    info = fit%info()
    call check(info%site == EMUQ_SITE_OBSERVATION .and. info%times == 200, "the site")
    call within(mean(1, 1), 2.0_dp, 4.5_dp*2/sqrt(200.0_dp), "the bias")
  end subroutine a_bias_in_the_observations_is_found

end program test_state_inference
