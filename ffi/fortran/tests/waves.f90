!> History matching in waves, and calibration.
program test_waves
  use checks
  use emuq
  use models
  implicit none

  type(emuq_waves), target :: study, other
  type(emuq_waves_info) :: info
  type(emuq_waves_run), allocatable :: runs(:)
  type(emuq_dist) :: square(2)
  type(emuq_target) :: targets(2)
  real(dp), allocatable :: x(:, :), y(:, :)

  square = emuq_uniform(0.0_dp, 1.0_dp)
  targets = [emuq_target(1.0_dp, 0.03_dp, discrepancy=0.04_dp), emuq_target(lower=0.0_dp)]
  other%warn = .false.
  call half_of_a_strip_is_found()
  call points_are_screened()
  call each_wave_is_described()
  call a_saved_loop_equals_one_call()
  call old_runs_are_reused()
  call replicates_are_run_together()
  call an_empty_study_names_the_conflict()
  call calibration_has_its_closed_form()
  call mistakes_are_named()

contains

  subroutine half_of_a_strip_is_found()
    real(dp), allocatable :: matching(:, :)
    call study%init(square, targets, waves=2, particles=400)
    call study%run(sum_and_difference)
    info = study%info()
    call check(info%ending == EMUQ_STOP_BUDGET .and. info%runs == 40, "both waves are run")
    call within(info%volume, (1 - 0.85_dp**2)/2, 4.5*info%volume_error, "the volume")
    call study%runs(x, y, runs)
    call check(all(runs%match .eqv. (abs(y(1, :) - 1) <= 0.15_dp .and. y(2, :) >= 0)), "matches")
    call study%matches(matching)
    call check(size(matching, 2) >= 20, "the second wave matches")
    call same([matching], pack(x, spread((runs%match), 1, 2)), "their inputs")
    call check(index(study%message(), "40 runs") > 0, "the message")
  end subroutine half_of_a_strip_is_found

  subroutine points_are_screened()
    real(dp), parameter :: points(2, 2) = reshape([0.7_dp, 0.3_dp, 0.3_dp, 0.2_dp], [2, 2])
    real(dp) :: worst(2), p_match(2), p_crash(2), scores(2, 2)
    real(dp), allocatable :: left(:, :)
    logical :: nroy(2)
    call study%predict(points, worst, nroy, p_match, p_crash, scores)
    call check(nroy(1) .and. .not. nroy(2), "one point is ruled out")
    call near([worst(2), scores(:, 2)], [10.0_dp, 10.0_dp, 0.0_dp], "by the first target", 0.01_dp)
    call near([p_match, p_crash], [1, 0, 0, 0]*1.0_dp, "the chances", 0.01_dp)
    call study%draws(left)
    call check(size(left, 2) == 400 .and. all(abs(sum(left, 1) - 1) < 0.16_dp), "its own draws")
    call study%draws(left, 50, seed=1)
    call check(size(left, 2) == 50 .and. all(abs(sum(left, 1) - 1) < 0.16_dp), "new draws")
  end subroutine points_are_screened

  subroutine each_wave_is_described()
    type(emuq_wave), allocatable :: history(:)
    type(emuq_waves_check), allocatable :: reports(:)
    type(emuq_waves_point), allocatable :: points(:)
    type(emuq_target), allocatable :: stated(:)
    real(dp), allocatable :: lowest(:), highest(:)
    real(dp) :: least(2, 2), depth(2, 2), edges(3)
    call study%waves(history)
    call check(all(history%wave == [1, 2] .and. history%runs == 20), "the waves")
    call near(history(2)%volume, info%volume, "the last one's volume")
    call study%checks(reports, wave=1)
    call within(reports(2)%cuts, 0.5_dp, 4.5_dp*0.5/20, "the bound cuts half")
    call check(index(reports(2)%message, "20 points") > 0, "an emulator's message")
    call study%leave_one_out(2, points)
    call same((points%observed), y(2, points%run), "runs count from 1")
    call near((points%predicted), (points%observed), "a plane is predicted", 0.01_dp)
    call study%targets(stated, lowest, highest)
    call near([stated(1)%discrepancy, lowest, highest(1)], [4, 85, 0, 115]/100.0_dp, "the bands")
    call study%pair_grid(1, 2, least, depth, edges)
    call near(edges, [0.0_dp, 0.5_dp, 1.0_dp], "the grid")
    call within(depth(2, 1), 1 - 0.7_dp**2, 0.15_dp, "rows follow the first input")
    call check(depth(1, 2) < 0.01_dp .and. least(2, 1) < 3, "and columns the second")
  end subroutine each_wave_is_described

  subroutine a_saved_loop_equals_one_call()
    type(emuq_request) :: request
    real(dp), allocatable :: again(:, :), outputs(:, :)
    integer :: wave
    call other%init(square, targets, waves=2, particles=400)
    do wave = 1, 2
      call check(other%ask(request), "a wave is asked for")
      call check(request%time == wave, "a request has its wave's number")
      call sum_and_difference(request%emuq_runs, request%input, request%output)
      call other%tell(request, last=5)
      call other%save("waves.emuq")
      call other%load("waves.emuq")
      call check(other%ask(request) .and. request%n == 15, "the other runs are asked for again")
      call sum_and_difference(request%emuq_runs, request%input, request%output)
      call other%tell(request)
    end do
    call check(.not. other%ask(request), "the study ends")
    call other%runs(again, outputs)
    call same([again], [x], "the same runs")
  end subroutine a_saved_loop_equals_one_call

  subroutine old_runs_are_reused()
    real(dp), allocatable :: inputs(:, :), outputs(:, :)
    call other%init(square, [targets(1), emuq_target()], old=study, particles=400)
    call other%run(crash)
    info = other%info()
    call check(info%runs == 40 .and. info%last_wave == 2, "a changed target needs no runs")
    call within(info%volume, 1 - 0.85_dp**2, 4.5*info%volume_error + 0.01_dp, "the whole strip")
    call other%init(square, targets, waves=1, old=study, particles=400)
    call other%run(crash)
    call other%runs(inputs, outputs, runs)
    call check(size(runs) == 60 .and. all(runs%failed .eqv. runs%wave == 3), "a third wave fails")
    call other%init(square, targets, waves=1, runs_per_wave=5, old=study, particles=400)
    call other%run(sum_and_difference)
    call other%runs(inputs, outputs, runs)
    call check(size(runs) == 45 .and. count(runs%wave == 0) == 40, "one smaller wave follows")
    y(2, 1) = emuq_nan()
    call other%init(square, targets, waves=0, x=x, y=y, particles=400)
    call other%run(crash)
    info = other%info()
    call check(info%runs == 40 .and. info%failed == 1 .and. info%volume < 0.2_dp, "imported runs")
  end subroutine old_runs_are_reused

  subroutine replicates_are_run_together()
    real(dp), allocatable :: inputs(:, :), outputs(:, :)
    call other%init([square, square(1)], targets, 1, 30, replicates=2, design="Space_Filling", &
        scoring="classical", particles=400)
    call other%run_each(planes)
    call other%runs(inputs, outputs)
    call same([inputs(:, 1:29:2)], [inputs(:, 2:30:2)], "each point is run twice")
  end subroutine replicates_are_run_together

  subroutine an_empty_study_names_the_conflict()
    type(emuq_request) :: request
    real(dp), allocatable :: closest(:), predicted(:), discrepancy(:)
    call other%init([emuq_uniform(-1.0_dp, 1.0_dp)], [emuq_target(-1.0_dp, 0.1_dp)], particles=400)
    do while (other%ask(request))
      request%output = request%input**2
      call other%tell(request)
    end do
    info = other%info()
    call check(info%ending == EMUQ_STOP_EMPTY .and. info%draws == 0, "nothing is left")
    call within(info%least_implausibility, 10.0_dp, 1.0_dp, "the least implausibility")
    call other%conflicts(closest, predicted, discrepancy)
    call near([closest, predicted, discrepancy], [0.0_dp, 0.0_dp, sqrt(1/9.0_dp - 0.01_dp)], &
        "the discrepancy that reconciles it", 0.05_dp)
  end subroutine an_empty_study_names_the_conflict

  !> With the sum and the difference both observed, each input is normal with sd 0.05 / sqrt(2).
  subroutine calibration_has_its_closed_form()
    type(emuq_emulator) :: emulator
    type(emuq_smc) :: smc
    type(emuq_smc_info) :: tempered
    type(emuq_mcmc) :: nuts
    type(emuq_diagnosis) :: found
    type(emuq_prediction), allocatable :: predictions(:)
    type(emuq_target) :: observed(2)
    real(dp) :: values(1), gradients(2, 1)
    observed = emuq_target([1.0_dp, 0.2_dp], sd=0.05_dp)
    call emulator%fit(x(:, :20), y(:, :20))
    call emuq_emulated_log_lik(emulator, reshape([0.65_dp, 0.4_dp], [2, 1]), values, observed, &
        gradients)
    call near([values, gradients], [-1 - log(2*pi*0.0025_dp), -40.0_dp, 0.0_dp], "a point", 0.05_dp)
    call nuts%init(square, gradient=.true., draws=2000, warmup=200)
    call nuts%calibrate(emulator, observed, requests=10)
    call nuts%calibrate(emulator, observed)
    call nuts%diagnose(found)
    call within(found%parameters(1)%mean, 0.6_dp, 4.5*found%parameters(1)%mcse_mean, "a mean")
    call within(found%parameters(2)%sd, sqrt(0.00125_dp), 4.5*found%parameters(2)%mcse_sd, "an sd")
    call nuts%predict(emulator, predictions, observed, level=0.5_dp)
    call within(predictions(2)%upper, 0.2_dp + 0.6745_dp*0.05_dp, 0.01_dp, "a predicted quartile")
    call check(all(predictions%verdict == EMUQ_PREDICTION_FITS), predictions(1)%message)
    call smc%init(square, draws=1000)
    smc%warn = .false.
    call smc%calibrate(study)
    tempered = smc%info()
    call within(tempered%log_evidence, log((1 - 0.05_dp*sqrt(2/pi))/2), 4.5*tempered%error, &
        "the evidence for a study's own targets")
    call smc%calibrate(emulator, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "an emulator needs targets")
    call smc%calibrate(emulator, observed(:1), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "targets has 1 values, but needs 2")
    call smc%calibrate(nuts, observed, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "source must be an emulator or an emuq_waves")
  end subroutine calibration_has_its_closed_form

  subroutine mistakes_are_named()
    type(emuq_waves_point), allocatable :: points(:)
    real(dp) :: short(1)
    call study%init(square, [emuq_target(1.0_dp, upper=2.0_dp)], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "target 1 has both a value and a limit")
    call study%init(square, targets, x=x, y=y(:, :3), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y has 3 columns, but needs 40")
    call study%init(square, targets, x=x, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "x and y go together")
    call study%predict(x, p_match=short, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "p_match has 1 values, but needs 40")
    call study%leave_one_out(3, points, stat=stat, errmsg=errmsg)
    call check(stat < 0 .and. index(errmsg, "output") > 0, "an output that is not there: "//errmsg)
  end subroutine mistakes_are_named

end program test_waves
