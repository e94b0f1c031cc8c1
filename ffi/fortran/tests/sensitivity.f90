!> Sensitivity studies, against known indices.
program test_sensitivity
  use checks
  use emuq
  use models, only: crash, ishigami, pi, planes
  implicit none

  type(emuq_sensitivity), target :: study
  type(emuq_sensitivity_result), allocatable :: results(:)
  type(emuq_dist) :: angles(3), unit(3)

  angles = emuq_uniform(-pi, pi)
  unit = emuq_uniform(0.0_dp, 1.0_dp)
  call indices_match_the_reference()
  call planes_have_known_effects()
  call an_emulator_answers_a_study()
  call a_failed_batch_can_be_run_again()

contains

  subroutine agree(found, expected, promise)
    type(emuq_interval), intent(in) :: found(:)
    real(dp), intent(in) :: expected(:)
    character(len=*), intent(in) :: promise
    integer :: j
    call check(size(found) == size(expected), promise//": the sizes differ")
    do j = 1, size(found)
      call check(found(j)%upper - found(j)%lower < 0.2_dp, promise//": the interval is narrow")
      call within(found(j)%value, expected(j), &
          4*(found(j)%sampling_sd + found(j)%emulator_sd) + 1e-6_dp, promise)
    end do
  end subroutine agree

  subroutine indices_match_the_reference()
    character(len=60), allocatable :: rows(:, :)
    type(emuq_request) :: request
    type(emuq_sensitivity_info) :: info
    logical :: groups(3, 2)
    real(dp) :: second
    call read_table("sobol", rows)
    call study%init(angles)
    call study%run(ishigami)
    call study%results(results)
    call agree(results(1)%first_order, number(rows(5, :3)), "first-order indices")
    call agree(results(1)%total, number(rows(6, :3)), "total indices")
    call check(results(1)%best == 2 .and. results(1)%clear, "the second input is worth most")
    groups(:, 1) = [.true., .false., .true.]
    groups(:, 2) = .not. groups(:, 1)
    call study%init(angles, groups=groups)
    do while (study%ask(request))
      call ishigami(request%emuq_runs, request%input, request%output)
      call study%tell(request)
      call study%save("study.emuq")
      call study%load("study.emuq")
    end do
    call study%results(results)
    second = number(rows(5, 2))
    call agree(results(1)%first_order, [1 - second, second], "groups, by ask and tell")
    info = study%info()
    call check(info%simulations == 4*4096, "two groups take four runs a row")
  end subroutine indices_match_the_reference

  subroutine planes_have_known_effects()
    call study%init(unit, "morris", outputs=2)
    call study%run_each(planes)
    call study%results(results)
    call agree(results(1)%mu, [1.0_dp, -2.0_dp, 0.0_dp], "mu")
    call agree(results(1)%mu_star, [1.0_dp, 2.0_dp, 0.0_dp], "mu*")
    call agree(results(2)%sigma, [0.0_dp, 0.0_dp, 0.0_dp], "sigma")
    call check(results(2)%best == 3, "each output has its own best input")
    call study%init(unit, "main_effects", outputs=2, rows=4096, points=5)
    call study%run_each(planes)
    call study%results(results)
    call agree(results(1)%main_effect(:, 2), 1 - 2*results(1)%grid(:, 2), "a main effect")
    call agree(results(2)%main_effect(:, 3), 3*results(2)%grid(:, 3) - 1.5_dp, "another")
    call study%init(unit, "fast", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "sobol, main_effects, morris")
  end subroutine planes_have_known_effects

  subroutine an_emulator_answers_a_study()
    type(emuq_emulator) :: emulator
    real(dp) :: x(3, 30)
    call study%init(unit, realisations=20, joint_points=160)
    call study%emulate(emulator, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "is empty")
    call emuq_latin_hypercube(x)
    call emulator%fit(x, x(1, :) - 2*x(2, :))
    call study%emulate(emulator)
    call study%results(results)
    call agree(results(1)%total, [0.2_dp, 0.8_dp, 0.0_dp], "indices from an emulator")
  end subroutine an_emulator_answers_a_study

  subroutine a_failed_batch_can_be_run_again()
    call study%init(angles, "morris")
    call study%run(crash, stat, errmsg)
    call refused(EMUQ_ERROR_VALUE, "emuq_sensitivity%run")
    call study%run(ishigami)
    call study%results(results)
    call check(results(1)%variance > 1, "the study goes on")
  end subroutine a_failed_batch_can_be_run_again

end program test_sensitivity
