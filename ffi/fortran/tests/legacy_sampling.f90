!> The subroutines for FORTRAN 77 that need no emulator, each against a closed form.
program test_legacy_sampling
  use checks
  use emuq
  implicit none

  integer, parameter :: length = 20000
  real(dp), parameter :: bounds(4) = [1, 5, 0, 0]
  real(dp) :: block(length), rng(3), runs(2)
  integer :: ierr

  block = 0
  call emuqf_rng_init(1, 0, rng, ierr)
  call a_uniform_has_its_closed_forms()
  call resampling_follows_the_weights()
  call scores_follow_their_definitions()
  call a_filter_keeps_what_it_is_told()
  call rejection_keeps_what_it_is_told()

contains

  subroutine a_uniform_has_its_closed_forms()
    real(dp) :: a(1), b(1), slope(1), lower, upper, many(4000)
    integer :: level
    call emuqf_simd(level, ierr)
    call check(level >= EMUQ_SIMD_SCALAR .and. level <= EMUQ_SIMD_AVX512, "an instruction set")
    call emuqf_dist_support(EMUQ_DIST_UNIFORM, bounds, lower, upper, ierr)
    call same([lower, upper], bounds(:2), "the support")
    call emuqf_dist_log_density(EMUQ_DIST_UNIFORM, bounds, 1, [2.0_dp], a, ierr)
    call near(a(1), -log(4.0_dp), "the density")
    call emuqf_dist_cdf(EMUQ_DIST_UNIFORM, bounds, 1, [2.0_dp], a, ierr)
    call emuqf_dist_quantile(EMUQ_DIST_UNIFORM, bounds, 1, a, b, ierr)
    call near([a, b], [0.25_dp, 2.0_dp], "the distribution function and its inverse")
    call emuqf_design_map(1, [EMUQ_DIST_UNIFORM], bounds, 1, a, b, ierr)
    call near(b(1), 2.0_dp, "a design through its prior")
    call emuqf_dist_to_real(EMUQ_DIST_UNIFORM, bounds, 1, [2.0_dp], a, ierr)
    call emuqf_dist_from_real(EMUQ_DIST_UNIFORM, bounds, 1, a, b, slope, ierr)
    call near(b(1), 2.0_dp, "to the real line and back")
    call emuqf_dist_sample(EMUQ_DIST_UNIFORM, bounds, rng, 4000, many, ierr)
    call within(sum(many)/4000, 3.0_dp, 5*sqrt(16/12.0_dp/4000), "the mean of uniforms")
    call emuqf_rng_exponentials(rng, 4000, many, ierr)
    call within(sum(many)/4000, 1.0_dp, 5/sqrt(4000.0_dp), "the mean of exponentials")
  end subroutine a_uniform_has_its_closed_forms

  subroutine resampling_follows_the_weights()
    real(dp), parameter :: weights(4) = [0, 3, 0, 1]
    integer :: ancestors(4)
    call emuqf_resample(EMUQ_RESAMPLING_RESIDUAL, rng, 4, weights, ancestors, ierr)
    call check(count(ancestors == 2) == 3 .and. count(ancestors == 4) == 1, "residual")
    call emuqf_resample_systematic(0.5_dp, 4, weights, ancestors, ierr)
    call check(count(ancestors == 2) == 3 .and. count(ancestors == 4) == 1, "systematic")
  end subroutine resampling_follows_the_weights

  subroutine scores_follow_their_definitions()
    real(dp), parameter :: observed(2) = [6, 3], ones(2) = 1, variance(2) = [2, 7], zeros(2) = 0
    real(dp) :: scores(2), one(1), cutoff
    integer :: nth
    call emuqf_screen_defaults(cutoff, nth, ierr)
    call near(cutoff, 3.0_dp, "the usual cutoff")
    call emuqf_implausibility(2, observed, ones, .true., ones, 1, zeros, variance, scores, ierr)
    call near(scores, [3.0_dp, 1.0_dp], "implausibility")
    call emuqf_nth_largest(2, 2, 1, scores, one, ierr)
    call near(one(1), 1.0_dp, "the second largest")
    call emuqf_multivariate_implausibility(2, observed, [2.0_dp, 0.0_dp, 0.0_dp, 2.0_dp], 1, &
        zeros, 1, variance, one, ierr)
    call near(one(1), 10.0_dp, "the sum of their squares")
  end subroutine scores_follow_their_definitions

  subroutine a_filter_keeps_what_it_is_told()
    real(dp), parameter :: states(4) = [4, 1, 3, 2]
    real(dp) :: below, found(4), top(1)
    integer :: particles, times, seed, scheme, needed
    integer :: method, guided, ahead, observed
    call emuqf_filter_defaults(particles, times, seed, below, scheme, method, guided, ahead, &
        observed, ierr)
    call emuqf_filter_size(4, 2, seed, below, scheme, method, guided, ahead, observed, 1, needed, &
        ierr)
    call emuqf_filter_init(block, needed, 4, 2, seed, below, scheme, method, guided, ahead, &
        observed, 1, ierr)
    call emuqf_answer(block, needed, 1, 4, states, ierr)
    call emuqf_answer(block, needed, 1, 4, log(states), ierr)
    call emuqf_filter_particles(block, needed, 1, 4, found, ierr)
    call same(found, states, "the particles")
    call emuqf_filter_weights(block, needed, 4, found, ierr)
    call near(found, states/10, "the weights")
    call emuqf_filter_quantiles(block, needed, 1, 4, .false., found, 1, [0.45_dp], top, ierr)
    call near(top(1), 3.0_dp, "a quantile")
    call emuqf_filter_init(block, length, 4, 2, seed, below, scheme, method, guided, ahead, &
        observed, 0, ierr)
    call emuqf_filter_skip(block, length, ierr)
    call emuqf_filter_weights(block, length, 4, found, ierr)
    call near(found, spread(0.25_dp, 1, 4), "a missing observation leaves the weights")
  end subroutine a_filter_keeps_what_it_is_told

  subroutine rejection_keeps_what_it_is_told()
    real(dp) :: tolerance, ticket, y(3), distances(2), uniforms(3), acceptance
    integer :: draws, budget, batch, seed, distance, chance, needed, task, time, n, dims(2)
    integer :: seeds(3), kept, simulations, failed, ending
    call emuqf_rejection_defaults(draws, tolerance, budget, batch, seed, distance, chance, ierr)
    call emuqf_rejection_size(2, tolerance, 3, 3, seed, distance, chance, 1, 1, needed, ierr)
    call emuqf_rejection_init(block, needed, 2, tolerance, 3, 3, seed, distance, chance, 1, &
        [EMUQ_DIST_UNIFORM], bounds, 1, [1.0_dp], .false., y, .false., [0], bounds, ierr)
    call emuqf_ask(block, needed, ticket, task, time, n, dims(1), dims(2), runs, ierr)
    call emuqf_runs_uniforms(runs, 0, 3, uniforms, ierr)
    call emuqf_runs_seeds(runs, 3, seeds, ierr)
    call check(all(uniforms > 0 .and. uniforms < 1), "each run has a uniform")
    call check(all(seeds > 0) .and. seeds(1) /= seeds(2), "and a seed of its own")
    call emuqf_answer(block, needed, 1, 3, [3.0_dp, 9.0_dp, 0.0_dp], ierr)
    call emuqf_rejection_describe(block, needed, dims(1), dims(2), draws, kept, simulations, &
        failed, acceptance, tolerance, ending, ierr)
    call check(kept == 2 .and. simulations == 3 .and. ending == EMUQ_ENDING_COMPLETE, "the counts")
    call emuqf_rejection_outputs(block, needed, 1, 2, y, distances, ierr)
    call near([y(:2), distances], [3.0_dp, 0.0_dp, 2.0_dp, 1.0_dp], "the closest runs")
  end subroutine rejection_keeps_what_it_is_told

end program test_legacy_sampling
