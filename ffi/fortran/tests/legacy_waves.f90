!> Waves and calibration through the subroutines for FORTRAN 77. The simulator is the sum of two
!> inputs on the unit square.
program test_legacy_waves
  use checks
  use emuq
  implicit none

  integer, parameter :: family(2) = EMUQ_DIST_UNIFORM, n = 20
  real(dp), parameter :: square(8) = [0, 1, 0, 0, 0, 1, 0, 0], one(1) = 1, sd(1) = 0.05_dp
  real(dp), parameter :: zero(1) = 0, points(4) = [0.7_dp, 0.3_dp, 0.3_dp, 0.2_dp]
  real(dp), allocatable :: study(:), other(:)
  real(dp) :: x(2, n), y(n), volume
  character(len=512) :: text
  integer :: ierr, runs, matches, ending

  call emuq_latin_hypercube(x)
  y = sum(x, 1)
  call start(study, one)
  call emuqf_waves_import(study, size(study), 1, 2, 1, n, x, y, ierr)
  call analyse(study)
  call the_runs_and_the_wave_are_described()
  call the_emulator_is_described()
  call points_are_screened()
  call a_target_out_of_reach_conflicts()
  call calibration_has_its_closed_form()

contains

  subroutine start(block, observed)
    real(dp), allocatable, intent(out) :: block(:)
    real(dp), intent(in) :: observed(1)
    real(dp) :: cutoff
    integer :: waves, each, replicates, imported, training, particles, nth, seed, scoring, design
    integer :: early, revise, length
    call emuqf_waves_defaults(waves, each, replicates, imported, training, particles, matches, &
        nth, seed, cutoff, scoring, design, early, revise, ierr)
    call emuqf_waves_size(1, n, replicates, imported, training, 400, matches, nth, seed, cutoff, &
        scoring, design, early, revise, 2, 1, length, ierr)
    allocate (block(length))
    block = 0
    call emuqf_waves_init(block, length, 1, n, replicates, imported, training, 400, matches, nth, &
        seed, cutoff, scoring, design, early, revise, 2, family, square, 1, observed, observed, &
        sd, zero, ierr)
  end subroutine start

  subroutine analyse(block)
    real(dp), intent(inout) :: block(:)
    real(dp) :: ticket, key(2), figures(4)
    integer :: k(6)
    call emuqf_ask(block, size(block), ticket, k(1), k(2), k(3), k(4), k(5), key, ierr)
    call check(ierr == EMUQ_OK, "the only wave has been run")
    call emuqf_waves_describe(block, size(block), k(1), k(2), k(3), k(4), runs, k(5), matches, &
        k(6), volume, figures(1), figures(2), figures(3), figures(4), ending, ierr)
    call check(runs == n, "the runs are all there")
  end subroutine analyse

  subroutine the_runs_and_the_wave_are_described()
    real(dp) :: inputs(2, n), outputs(n), scores(n), f(1, 6)
    integer :: flags(n, 4), k(1, 5)
    call emuqf_waves_runs(study, size(study), 2, 1, n, inputs, outputs, flags(:, 1), flags(:, 2), &
        scores, flags(:, 3), flags(:, 4), ierr)
    call near([inputs, outputs, scores], [x, y, abs(y - 1)/sd(1)], "the runs and their scores")
    call check(all(flags(:, 4) == 1 .eqv. scores <= 3) .and. sum(flags(:, 4)) == matches, "matches")
    call emuqf_waves_history(study, size(study), 1, k(:, 1), k(:, 2), k(:, 3), k(:, 4), k(:, 5), &
        f(:, 1), f(:, 2), f(:, 3), f(:, 4), f(:, 5), ierr)
    call check(all(k(1, :) == [1, n, 0, matches, 1]), "the wave's counts")
    call within(f(1, 1), 1 - 0.85_dp**2, 4.5*f(1, 2), "the volume of a strip")
    call emuqf_waves_goals(study, size(study), 1, f(:, 1), f(:, 2), f(:, 3), f(:, 4), f(:, 5), &
        f(:, 6), ierr)
    call near([f], [one, one, sd, zero, one - 3*sd, one + 3*sd], "the target and its band")
    call emuqf_waves_sentence(study, size(study), text, ierr)
    call check(index(text, "20 runs") > 0, "the study's sentence: "//text)
  end subroutine the_runs_and_the_wave_are_described

  subroutine the_emulator_is_described()
    real(dp) :: f(1, 5), left(n, 5)
    integer :: k(1, 4), run(n)
    call emuqf_waves_checks(study, size(study), 1, 1, k(:, 1), k(:, 2), f(:, 1), f(:, 2), f(:, 3), &
        f(:, 4), f(:, 5), k(:, 3), k(:, 4), ierr)
    call check(all(k(1, :2) == n), "its points")
    call within(f(1, 4), 0.85_dp**2, 0.1_dp, "what it cuts")
    call emuqf_waves_check_sentence(study, size(study), 1, 1, text, ierr)
    call check(index(text, "20 points") > 0, "its sentence: "//text)
    call emuqf_waves_left_out(study, size(study), 1, 1, n, run, left(:, 1), left(:, 2), &
        left(:, 3), left(:, 4), left(:, 5), ierr)
    call near(left(:, 2), y(run), "each run from the others", 0.01_dp)
  end subroutine the_emulator_is_described

  subroutine points_are_screened()
    real(dp) :: worst(2), scores(2), matching(2), crashing(2), draws(2, 30), edges(6), grid(4, 2)
    integer :: nroy(2)
    call emuqf_waves_screen(study, size(study), 2, 2, points, worst, nroy, ierr)
    call emuqf_waves_scores(study, size(study), 2, 1, 2, points, scores, ierr)
    call near([worst(2), scores(2)], [10.0_dp, 10.0_dp], "a point far out", 0.01_dp)
    call check(all(nroy == [1, 0]), "is ruled out")
    call emuqf_waves_chances(study, size(study), 2, 2, points, .true., matching, .true., crashing, &
        ierr)
    call near([matching, crashing], [1, 0, 0, 0]*1.0_dp, "the chances", 0.01_dp)
    call emuqf_waves_sample(study, size(study), 1, 2, 30, draws, ierr)
    call check(all(abs(sum(draws, 1) - 1) < 0.16_dp), "new draws are in the strip")
    call emuqf_waves_pair_grid(study, size(study), 1, 2, 0, 2, 6, edges, grid(:, 1), grid(:, 2), &
        ierr)
    call near(edges, [0, 1, 2, 0, 1, 2]/2.0_dp, "a grid")
    call near(grid(:, 2), [0.045_dp, 0.51_dp, 0.51_dp, 0.045_dp], "its depths", 0.15_dp)
  end subroutine points_are_screened

  subroutine a_target_out_of_reach_conflicts()
    real(dp) :: closest(2), predicted(1), discrepancy(1)
    call start(other, 5*one)
    call emuqf_waves_adopt(other, size(other), size(study), study, ierr)
    call analyse(other)
    call check(ending == EMUQ_STOP_EMPTY, "nothing is left")
    call emuqf_waves_conflicts(other, size(other), 2, 1, closest, predicted, discrepancy, ierr)
    call near([closest, predicted, discrepancy], [1, 1, 2, 1]*1.0_dp, "the conflict", 0.05_dp)
  end subroutine a_target_out_of_reach_conflicts

  subroutine calibration_has_its_closed_form()
    real(dp) :: level, keep, mixing, least, values(2), draws(2, 1000), p(1, 9)
    integer :: particles, chains, budget, seed, schedule, length, verdict(1), warning(1)
    call emuqf_calibration_log_likelihood(study, size(study), 1, one, one, sd, zero, 2, 2, points, &
        1, values, ierr)
    call near(values, [0, -50] - log(sqrt(8*atan(1.0_dp))*sd(1)), "the likelihood", 0.02_dp)
    call emuqf_smc_defaults(particles, chains, budget, seed, level, keep, mixing, least, schedule, &
        ierr)
    call emuqf_smc_size(1000, chains, budget, seed, level, keep, mixing, least, schedule, 2, &
        length, ierr)
    deallocate (other)
    allocate (other(length))
    other = 0
    call emuqf_smc_init(other, length, 1000, chains, budget, seed, level, keep, mixing, least, &
        schedule, 2, family, square, ierr)
    call emuqf_calibrate(other, length, size(study), study, 1, one, one, sd, zero, 0, ierr)
    call emuqf_draws(other, length, 2, 1000, draws, ierr)
    call emuqf_calibration_predict(study, size(study), 1, one, one, sd, zero, 0.95_dp, 2, 1000, &
        draws, p(:, 1), p(:, 2), p(:, 3), p(:, 4), p(:, 5), p(:, 6), p(:, 7), p(:, 8), p(:, 9), &
        verdict, warning, ierr)
    call near(p(1, :5), [1.0_dp, 0.05_dp, 0.902_dp, 1.0_dp, 1.098_dp], "the prediction", 0.025_dp)
    call check(verdict(1) == EMUQ_PREDICTION_FITS .and. warning(1) == 0, "it fits")
    call emuqf_calibration_sentence(p(1, 1), p(1, 2), p(1, 3), p(1, 4), p(1, 5), p(1, 6), p(1, 7), &
        p(1, 8), p(1, 9), verdict(1), warning(1), text, ierr)
    call check(index(text, "is reproduced") > 0, "its sentence: "//text)
  end subroutine calibration_has_its_closed_form

end program test_legacy_waves
