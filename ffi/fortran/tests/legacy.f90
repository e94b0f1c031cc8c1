!> The subroutines for FORTRAN 77 give exactly the module's numbers.
program test_legacy
  use checks
  use emuq
  use models
  implicit none

  integer, parameter :: length = 2000
  real(dp) :: blocks(length, 2), x(2, 20), unused(4)
  type(emuq_gp) :: gp(2)
  integer :: ierr

  blocks = 0
  unused = 0
  call emulators_agree()
  call scores_agree()
  call rejection_agrees()
  call a_filter_can_be_copied_and_agrees()
  call errors_can_be_returned()

contains

  subroutine emulators_agree()
    real(dp) :: mean(20, 2), variance(20, 2), values(20, 2), rng(3), jitter, errors(4)
    real(dp) :: copy(length), design(2, 20)
    type(emuq_rng) :: stream
    integer :: k, needed
    call emuqf_latin_hypercube(1, 2, 20, x, ierr)
    call emuq_latin_hypercube(design, seed=1)
    call same([x], [design], "designs")
    do k = 1, 2
      call emuqf_gp_fit(blocks(:, k), length, EMUQ_KERNEL_MATERN32, EMUQ_TREND_LINEAR, &
          EMUQ_ESTIMATE, 1e-4_dp, 0, 0, EMUQ_TRANSFORMS_OFF, 2, 20, x, waves(k, x), k == 2, &
          [0.5_dp, 0.6_dp], ierr)
    end do
    call gp(1)%fit(x, waves(1, x), "matern32", "linear", nugget=1e-4_dp)
    call gp(2)%fit(x, waves(2, x), "matern32", "linear", lengthscale=[0.5_dp, 0.6_dp], &
        nugget=1e-4_dp)
    call emuqf_sobol_points(0, 0, 2, 20, x, ierr)
    call emuqf_save(blocks(:, 1), length, "legacy.emuq", ierr)
    call emuqf_load(copy, length, "legacy.emuq", ierr)
    call emuqf_gp_predict(copy, length, 2, 20, x, mean(:, 1), variance(:, 1), ierr)
    call gp(1)%predict(x, mean(:, 2), variance(:, 2))
    call same([mean(:, 1), variance(:, 1)], [mean(:, 2), variance(:, 2)], "predictions")
    call emuqf_emulator_summary(copy, length, errmsg, ierr)
    call check(errmsg /= "" .and. index(errmsg, achar(0)) == 0, "text is padded with blanks")
    stream = emuq_rng(3, 4)
    call emuqf_rng_init(3, 4, rng, ierr)
    do k = 1, 2
      call emuqf_gp_draw(copy, length, rng, 2, 20, x, 1, values(:, 1), jitter, ierr)
      call gp(1)%draw(x, stream, values(:, 2:2))
      call same(values(:, 1), values(:, 2), "draws, from a stream that moves on")
    end do
    call emuqf_gp_resize_size(blocks(:, 1), length, 21, needed, ierr)
    call emuqf_gp_resize(blocks(:, 1), length, 21, needed, copy, ierr)
    call emuqf_gp_add_run(copy, needed, 2, [2.0_dp, 2.0_dp], 5.0_dp, ierr)
    call emuqf_gp_mean(copy, needed, 2, 1, [2.0_dp, 2.0_dp], mean(:, 1), ierr)
    call near(mean(1, 1), 5.0_dp, "a resized emulator takes a run", 1e-3_dp)
    call emuqf_gp_export_size(blocks(:, 1), length, 64, EMUQ_CONTENTS_MEAN_ONLY, 0.01_dp, needed, &
        ierr)
    call emuqf_gp_export(blocks(:, 1), length, 64, EMUQ_CONTENTS_MEAN_ONLY, 0.01_dp, needed, copy, &
        errors(1), errors(2), errors(3), errors(4), ierr)
    call emuqf_gp_mean(copy, needed, 2, 20, x, mean(:, 1), ierr)
    call near(mean(:, 1), mean(:, 2), "an export of exactly the length asked for")
    call emuqf_embed(copy, needed, EMUQ_LANGUAGE_C, "legacy", "legacy.c", ierr)
  end subroutine emulators_agree

  subroutine scores_agree()
    real(dp), parameter :: observed(2) = [1.2_dp, 1.9_dp], noise(2) = 0.01_dp, gap(2) = 0.02_dp
    real(dp) :: scores(2, 20, 2)
    integer :: keep(20), kept
    call emuqf_match_scores(2, blocks, length, observed, noise, gap, 2, 20, x, scores(:, :, 1), &
        ierr)
    call emuq_implausibility(gp, x, observed, noise, scores(:, :, 2), gap)
    call same([scores(:, :, 1)], [scores(:, :, 2)], "scores")
    call emuqf_screen(2.0_dp, 1, 2, blocks, length, observed, noise, gap, 2, 20, x, keep, kept, &
        ierr)
    call check(all(keep == merge(1, 0, maxval(scores(:, :, 1), 1) <= 2)), "screening")
    call check(kept == sum(keep) .and. kept > 0, "the number kept")
  end subroutine scores_agree

  subroutine rejection_agrees()
    type(emuq_rejection) :: abc
    real(dp), allocatable :: expected(:, :)
    real(dp) :: ticket, runs(2), theta(50), y(50)
    integer :: task, time, n, in_dim, out_dim
    call abc%init([emuq_uniform(-10.0_dp, 10.0_dp)], [2.0_dp], 10, seed=5, &
        errors=[emuq_normal(0.0_dp, 3.0_dp)])
    call abc%run(cubic)
    call abc%draws(expected)
    call emuqf_rejection_init(blocks, length, 10, EMUQ_CLOSEST, EMUQ_USUAL_BUDGET, 50, 5, &
        EMUQ_DISTANCE_EUCLIDEAN, 0, 1, [EMUQ_DIST_UNIFORM], real([-10, 10, 0, 0], dp), 1, &
        [2.0_dp], &
        .false., unused, .true., [EMUQ_DIST_NORMAL], real([0, 3, 0, 0], dp), ierr)
    do
      call emuqf_ask(blocks, length, ticket, task, time, n, in_dim, out_dim, runs, ierr)
      if (ierr /= EMUQ_EVALUATE) exit
      call emuqf_inputs(blocks, length, in_dim, n, theta, ierr)
      call emuqf_runs_normals(runs, 0, n, y, ierr)
      y(:n) = 2*(theta(:n) + 2)*theta(:n)*(theta(:n) - 2) + sqrt(0.1_dp + theta(:n)**2)*y(:n)
      call emuqf_answer(blocks, length, out_dim, n, y, ierr)
    end do
    call emuqf_draws(blocks, length, 1, 10, theta, ierr)
    call same(theta(:10), [expected], "rejection draws")
  end subroutine rejection_agrees

  subroutine a_filter_can_be_copied_and_agrees()
    type(emuq_filter) :: filter
    real(dp) :: log_density(20), ticket, runs(2), likelihood, effective
    integer :: ancestors(20, 2), dim, particles, times, resamplings, failed, ending, task, n
    log_density = -10*x(1, :)
    call emuqf_nan(log_density(3))
    call filter%init(20, resampling="residual", seed=6)
    call filter%update(log_density)
    call filter%resample(ancestors(:, 2))
    call emuqf_filter_init(blocks(:, 1), length, 20, 0, 6, 0.5_dp, EMUQ_RESAMPLING_RESIDUAL, &
        EMUQ_FILTER_PARTICLE, 0, 0, 0, 0, ierr)
    call emuqf_filter_update(blocks(:, 1), length, 20, log_density, ierr)
    blocks(:, 2) = blocks(:, 1)
    blocks(:, 1) = 0
    call emuqf_filter_resample(blocks(:, 2), length, 20, ancestors(:, 1), ierr)
    call check(all(ancestors(:, 1) == ancestors(:, 2)), "ancestors")
    call emuqf_ask(blocks(:, 2), length, ticket, task, times, n, dim, particles, runs, ierr)
    call check(task == EMUQ_TASK_WEIGH .and. times == 2, "times count from 1")
    call emuqf_tell(blocks(:, 2), length, ticket, 1, n, EMUQ_RUN_MISSING, ierr)
    call emuqf_filter_describe(blocks(:, 2), length, dim, particles, times, resamplings, failed, &
        likelihood, effective, ending, ierr)
    call check(all([particles, times, resamplings, failed] == [20, 2, 1, 1]), "the counts")
    call same([likelihood], [filter%log_likelihood()], "the likelihood")
  end subroutine a_filter_can_be_copied_and_agrees

  subroutine errors_can_be_returned()
    call emuqf_stop_on_error(.false.)
    call emuqf_filter_init(blocks(:, 1), 10, 20, 0, 6, 0.5_dp, EMUQ_RESAMPLING_RESIDUAL, &
        EMUQ_FILTER_PARTICLE, 0, 0, 0, 0, stat)
    call emuqf_message(errmsg)
    call refused(EMUQ_ERROR_MEMORY, "emuqf_filter_init: ")
    call emuqf_load(blocks(:, 1), length, "absent.emuq", stat)
    call emuqf_message(errmsg)
    call refused(EMUQ_ERROR_FILE, "absent.emuq")
  end subroutine errors_can_be_returned

end program test_legacy
