!> The ABC family through the subroutines for FORTRAN 77. The simulator adds unit noise to a
!> standard normal parameter, and 1 is observed, so the posterior is N(1/2, 1/2).
program test_legacy_abc
  use checks
  use emuq
  implicit none

  integer, parameter :: family(1) = EMUQ_DIST_NORMAL, n = 1000, runs = 20000
  real(dp), parameter :: prior(4) = [0, 1, 0, 0], one(1) = 1
  real(dp), allocatable :: b(:)
  real(dp) :: x(n), f(8), u(n, 4), rng(3), theta(runs), y(runs)
  character(len=1024) :: text
  integer :: k(14), ierr, length

  call emuqf_rng_init(1, 0, rng, ierr)
  call emuqf_rng_normals(rng, runs, theta, ierr)
  call emuqf_rng_normals(rng, runs, y, ierr)
  y = y + theta
  call abc_smc_finds_the_posterior()
  call a_fitted_prior_travels_with_its_tail()
  call chains_find_the_posterior()
  call synthetic_likelihood_finds_the_posterior()
  call gp_abc_finds_the_posterior()
  call a_table_is_adjusted_and_checked()
  call models_are_chosen()
  call summaries_are_mapped_and_samples_compared()

contains

  !> Any latent value is a copy of the parameter.
  subroutine simulate()
    real(dp), allocatable :: inputs(:), outputs(:, :)
    real(dp) :: ticket, key(2)
    integer :: task, time, count, rows, width
    do
      call emuqf_ask(b, length, ticket, task, time, count, rows, width, key, ierr)
      if (ierr /= EMUQ_EVALUATE) exit
      allocate (inputs(count), outputs(width, count))
      call emuqf_runs_normals(key, 0, count, inputs, ierr)
      outputs = 0
      outputs(1, :) = inputs
      call emuqf_inputs(b, length, rows, count, inputs, ierr)
      outputs = outputs + spread(inputs, 1, width)
      call emuqf_answer(b, length, width, count, outputs, ierr)
      deallocate (inputs, outputs)
    end do
  end subroutine simulate

  !> Every method's draws are worth at least 100 independent ones.
  subroutine has_mean(mean, promise)
    real(dp), intent(in) :: mean
    character(len=*), intent(in) :: promise
    call emuqf_draws(b, length, 1, n, x, ierr)
    call within(sum(x)/n, mean, 4.5_dp*sqrt(0.5_dp/100), promise)
    call check(len_trim(text) > 20, promise//" has a verdict")
    text = ""
  end subroutine has_mean

  subroutine run_abc_smc(families, parameters, observed)
    integer, intent(in) :: families(*)
    real(dp), intent(in) :: parameters(*), observed(1)
    call emuqf_abc_smc_defaults(k(1), f(1), k(2), k(3), k(4), f(2), k(5), k(6), ierr)
    call emuqf_abc_smc_size(u, 0, n, 0.2_dp, k(2), k(3), k(4), f(2), k(5), k(6), 1, 1, length, ierr)
    call make_room(b, length)
    call emuqf_abc_smc_init(b, length, n, 0.2_dp, k(2), k(3), k(4), f(2), k(5), k(6), 1, families, &
        parameters, 1, observed, .false., one, ierr)
    call simulate()
    call emuqf_abc_smc_sentence(b, length, text, ierr)
  end subroutine run_abc_smc

  subroutine abc_smc_finds_the_posterior()
    real(dp), allocatable :: population(:, :)
    call run_abc_smc(family, prior, one)
    call emuqf_abc_smc_resume(b, length, 0.1_dp, EMUQ_USUAL_BUDGET, ierr)
    call emuqf_abc_threshold(b, length, f(1), 1, x, ierr)
    call check(f(1) >= 0.1_dp .and. nint(x(1)) == 1, "the threshold and its scale")
    call simulate()
    call emuqf_abc_smc_describe(b, length, f(1), f(2), f(3), f(4), k(1), k(2), k(3), k(4), k(5), &
        k(6), k(7), k(8), k(9), ierr)
    call within(f(3), log(0.2_dp*0.2197_dp), 4.5_dp*f(4), "the chance of a match")
    allocate (population(k(4), 4))
    call emuqf_abc_smc_population(b, length, 1, 1, k(4), population(:, 1), population(:, 2), &
        population(:, 3), population(:, 4), x, ierr)
    call near(population(:, 3), abs(population(:, 2) - 1), "the distances")
    call emuqf_abc_smc_history(b, length, k(5), x, u(:, 1), u(:, 2), u(:, 3), u(:, 4), ierr)
    call same([x(k(5)), u(k(5), 4)], [0.1_dp, f(3)], "the last generation")
    call has_mean(0.5_dp, "ABC-SMC")
  end subroutine abc_smc_finds_the_posterior

  !> N(3, 1) and then an observation of 1 give N(2, 1/2).
  subroutine a_fitted_prior_travels_with_its_tail()
    integer :: families(1 + EMUQ_MAX_TAIL)
    real(dp) :: parameters(4*size(families))
    x = theta(:n) + 3
    call emuqf_density_size(1, n, length, ierr)
    call make_room(b, length)
    call emuqf_density_fit(b, length, 1, n, x, .false., one, .false., one, .false., one, ierr)
    call emuqf_density_describe(b, length, k(1), k(2), f(1), f(2), k(3), ierr)
    call emuqf_density_sentence(b, length, text, ierr)
    call check(k(3) == EMUQ_DENSITY_SOUND .and. index(text, "follows") > 0, "the fit is sound")
    call emuqf_density_priors(b, length, 1, .false., family, .false., family, prior, &
        size(families), families, parameters, ierr)
    call emuqf_prior_log_density(1, families, parameters, 1, 3*one, f, ierr)
    call within(f(1), -0.919_dp, 4.5_dp*sqrt(0.5_dp/n), "the density at the mode")
    call emuqf_prior_sample(1, families, parameters, rng, n, x, ierr)
    call within(sum(x)/n, 3.0_dp, 4.5_dp*sqrt(2.0_dp/n), "draws from it")
    call emuqf_design_map(1, families, parameters, 1, one/2, x, ierr)
    call within(x(1), 3.0_dp, 4.5_dp*1.25_dp/sqrt(real(n, dp)), "its median")
    call run_abc_smc(families, parameters, one)
    call has_mean(2.0_dp, "the second stage")
  end subroutine a_fitted_prior_travels_with_its_tail

  subroutine chains_find_the_posterior()
    call emuqf_abc_chains_defaults(k(1), k(2), k(3), k(4), k(5), k(6), f(1), k(7), k(8), ierr)
    call emuqf_abc_chains_size(u, 0, k(1), k(2), 1, k(4), k(5), k(6), f(1), k(7), k(8), 1, 1, 1, &
        length, ierr)
    call make_room(b, length)
    call emuqf_abc_chains_init(b, length, k(1), k(2), 1, k(4), k(5), k(6), f(1), k(7), k(8), 1, &
        family, prior, 1, .true., one, .false., one, 1, [EMUQ_UPDATE_WALK], [0], [0], [0.2_dp], &
        .true., [1], 0, one, ierr)
    call simulate()
    call emuqf_abc_chains_describe(b, length, k(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), &
        k(9), k(10), f(1), f(2), f(3), f(4), k(11), k(12), k(13), ierr)
    call emuqf_abc_chains_blocks(b, length, 1, u(:, 1), u(:, 2), ierr)
    call near(u(1, :2), [0.2_dp, f(1)], "the block's tolerance and acceptance")
    call emuqf_abc_chains_sentence(b, length, text, ierr)
    call has_mean(0.5_dp, "ABC-MCMC")
    call emuqf_abc_chains_latents(b, length, 1, n, u, ierr)
    call same(u(:, 1), x, "latent values go with their draws")
  end subroutine chains_find_the_posterior

  subroutine synthetic_likelihood_finds_the_posterior()
    call emuqf_synthetic_defaults(k(1), k(2), k(3), k(4), k(5), k(6), f(1), f(2), k(7), k(8), ierr)
    call emuqf_synthetic_size(k(1), k(2), k(3), k(4), 50, k(6), f(1), f(2), k(7), k(8), 1, 1, &
        length, ierr)
    call make_room(b, length)
    call emuqf_synthetic_init(b, length, k(1), k(2), k(3), k(4), 50, k(6), f(1), f(2), k(7), k(8), &
        1, family, prior, 1, one, .false., one, 1, one, ierr)
    call simulate()
    call emuqf_synthetic_describe(b, length, k(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), k(9), &
        ierr)
    call check(all(k([3, 4, 9]) == [50, 4000, EMUQ_ENDING_COMPLETE]), "the chains' counts")
    call emuqf_synthetic_sentence(b, length, text, ierr)
    call has_mean(0.5_dp, "synthetic likelihood")
  end subroutine synthetic_likelihood_finds_the_posterior

  subroutine gp_abc_finds_the_posterior()
    call emuqf_gpabc_defaults(k(1), k(2), k(3), k(4), k(5), f(1), f(2), f(3), f(4), k(6), k(7), &
        ierr)
    call emuqf_gpabc_size(n, 2, k(3), k(4), k(5), f(1), f(2), f(3), f(4), k(6), k(7), 1, 1, &
        length, ierr)
    call make_room(b, length)
    call emuqf_gpabc_init(b, length, n, 2, k(3), k(4), k(5), f(1), f(2), f(3), f(4), k(6), k(7), &
        1, family, prior, 1, one, .false., one, ierr)
    call simulate()
    call emuqf_gpabc_describe(b, length, k(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), f(1), &
        f(2), f(3), k(9), k(10), k(11), ierr)
    call emuqf_gpabc_wave(b, length, 1, k(12), k(13), k(14), f(4), f(5), f(6), f(7), f(8), ierr)
    call check(k(12) == 60 .and. k(7) == k(3)*k(6), "the points and their runs")
    call emuqf_gpabc_points(b, length, 1, 60, x, u(:, 1), u(:, 2), ierr)
    call check(abs(x(maxloc(u(:60, 1), 1)) - 1) < 1, "the best point is near the data")
    call emuqf_gpabc_predict(b, length, 1, 2, [1.0_dp, 0.0_dp], x, ierr)
    call within(x(1) - x(2), 0.5_dp, 4.5_dp*sqrt(2.0_dp)*f(3), "the emulated likelihood")
    call emuqf_gpabc_sentence(b, length, text, ierr)
    call has_mean(0.5_dp, "GP-ABC")
  end subroutine gp_abc_finds_the_posterior

  subroutine read_runs(models, adjustment, parameters)
    integer, intent(in) :: models, adjustment
    real(dp), intent(in) :: parameters(runs)
    integer :: again
    call emuqf_abc_table_defaults(k(1), f(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), k(9), ierr)
    call emuqf_abc_table_size(n, f(1), models, runs, k(4), k(5), k(6), k(7), k(8), adjustment, 1, &
        1, length, ierr)
    call make_room(b, length)
    call emuqf_abc_table_init(b, length, n, f(1), models, runs, k(4), k(5), k(6), k(7), k(8), &
        adjustment, 1, models == 1, family, prior, 1, one, .false., one, ierr)
    again = 1
    do while (again == 1)
      call emuqf_abc_table_add(b, length, 1, 1, runs, parameters, y, ierr)
      call emuqf_abc_table_end_pass(b, length, again, ierr)
    end do
  end subroutine read_runs

  !> The last check was this one, and passed.
  subroutine passed(test)
    integer, intent(in) :: test
    call emuqf_abc_check_sentence(k(1), k(2), k(3), f(1), f(2), k(4), k(5), text, ierr)
    call check(all(k(:2) == [test, EMUQ_ABC_PASSED]) .and. len_trim(text) > 20, text)
  end subroutine passed

  subroutine a_table_is_adjusted_and_checked()
    call read_runs(1, EMUQ_ADJUST_LINEAR, theta)
    call emuqf_abc_table_sentence(b, length, text, ierr)
    call has_mean(0.5_dp, "a table")
    call emuqf_abc_table_accepted(b, length, 1, 1, n, .true., u(:, 1), .true., u(:, 2), .false., &
        x, .true., u(:, 3), .false., f, ierr)
    call same(u(:, 2), y(nint(u(:, 3))), "the accepted runs")
    call emuqf_abc_adjust(EMUQ_ADJUST_LINEAR, 1, .true., family, prior, 1, one, n, u(:, 1), u(:, &
        2), .false., one, u(:, 4), k(1), k(2), k(3), f(1), f(2), k(4), k(5), ierr)
    call passed(EMUQ_ABC_TEST_ADJUSTMENT)
    call within(sum(u(:, 4))/n, 0.5_dp, 4.5_dp*sqrt(0.5_dp/n), "adjusted draws")
    call emuqf_abc_table_tolerance(b, length, 1, EMUQ_ABC_LEVELS, x, u(:, 1), u(:, 2), k(1), k(2), &
        k(3), f(1), f(2), k(4), k(5), ierr)
    call passed(EMUQ_ABC_TEST_TOLERANCE)
    call emuqf_abc_table_describe(b, length, k(1), k(2), k(3), k(4), k(5), k(6), k(7), f(1), f(2), &
        k(8), k(9), k(10), ierr)
    call emuqf_abc_table_coverage(b, length, 1, k(9), u, k(1), k(2), k(3), f(1), f(2), k(4), k(5), &
        ierr)
    call passed(EMUQ_ABC_TEST_COVERAGE)
    call emuqf_abc_table_goodness(b, length, 1, EMUQ_ABC_FIT_SETS, x, k(1), k(2), k(3), f(1), &
        f(2), k(4), k(5), ierr)
    call passed(EMUQ_ABC_TEST_FIT)
    call emuqf_abc_predictive(1, one, runs, y, .false., one, x(1:), x(2:), x(3:), x(4:), x(5:), &
        x(6:), k(1), k(2), k(3), f(1), f(2), k(4), k(5), ierr)
    call passed(EMUQ_ABC_TEST_PREDICTIVE)
    call within(x(6), 0.7602_dp, 4.5_dp*sqrt(0.19_dp/runs), "the share of runs below the data")
  end subroutine a_table_is_adjusted_and_checked

  !> The models are the parameter's two signs.
  subroutine models_are_chosen()
    integer :: counts(2, 3)
    call read_runs(2, EMUQ_ADJUST_NONE, merge(2.0_dp, 1.0_dp, theta > 0))
    call emuqf_abc_table_choose(b, length, 2, .false., one, counts(:, 1), counts(:, 2), counts(:, &
        3), x, u(:, 1), u(:, 2), u(:, 3), u(:, 4), k(1), k(2), k(3), f(1), f(2), k(4), k(5), ierr)
    call within(x(2), 0.7602_dp, 4.5_dp*sqrt(0.19_dp/n), "the chance of a positive parameter")
    call emuqf_abc_table_confusion(b, length, 2, .false., one, x, k(1), k(2), k(3), f(1), f(2), &
        k(4), k(5), ierr)
    call within(x(1), 0.75_dp, 4.5_dp*sqrt(0.19_dp/k(4)), "how often a sign is recognised")
  end subroutine models_are_chosen

  subroutine summaries_are_mapped_and_samples_compared()
    call emuqf_summary_map_size(EMUQ_MAP_LEARNED, 1, 1, runs, length, ierr)
    call make_room(b, length)
    call emuqf_summary_map_fit(b, length, EMUQ_MAP_LEARNED, 1, 1, runs, theta, y, ierr)
    call emuqf_summary_map_describe(b, length, k(6), k(7), k(8), ierr)
    call emuqf_summary_map_apply(b, length, k(6), k(7), 2, [1.0_dp, 0.0_dp], x, ierr)
    call emuqf_summary_map_read(b, length, 1, 1, .false., u(:, 1), .false., u(:, 2), .true., u(:, &
        3), k(1), k(2), k(3), f(1), f(2), k(4), k(5), ierr)
    call passed(EMUQ_ABC_TEST_SUMMARIES)
    call near([x(1) - x(2), u(1, 3)], [0.5_dp, 0.5_dp], "the slope and its share", 4.5_dp*0.005_dp)
    call emuqf_sample_distance_defaults(f(1), k(1), k(2), k(3), k(4), ierr)
    call emuqf_sample_distance(f(1), k(1), k(2), k(3), k(4), 1, n, y, n, 1, y(:n) + 2, x, ierr)
    call near(x(1), 2.0_dp, "the distance to a shifted sample")
  end subroutine summaries_are_mapped_and_samples_compared

end program test_legacy_abc
