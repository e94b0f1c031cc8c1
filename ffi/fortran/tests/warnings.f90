!> Results that cannot be trusted say so unasked. run.sh compares what is printed with what each
!> call wrote to the error unit.
program test_warnings
  use checks
  use dynamics, only: bent_series, first_normal, halve, sharp_noise
  use emuq
  use likelihoods
  use models, only: crash, cubic
  implicit none

  type(emuq_mcmc), target :: chains
  type(emuq_smc) :: smc
  type(emuq_nested) :: nested
  type(emuq_waves) :: study
  type(emuq_gp) :: gp
  type(emuq_abc_smc) :: abc
  type(emuq_abc_table) :: table
  type(emuq_abc_check) :: verdict
  type(emuq_density) :: density
  type(emuq_gp_state_space) :: discrepancy
  type(emuq_request) :: request
  type(emuq_diagnosis) :: found
  type(emuq_reweighed) :: other
  type(emuq_prediction), allocatable :: predictions(:)
  type(emuq_dist) :: box(2)
  real(dp) :: x(2, 20)

  box = emuq_uniform(-5.0_dp, 5.0_dp)
  call chains%init(box, "walk", draws=40, warmup=10)
  do while (chains%ask(request))
    call bells(request%input, request%output(1, :))
    call chains%tell(request)
  end do
  call expect(chains%message())
  call chains%diagnose(found)
  call expect(found%message)

  call nested%init(box, live=50)
  call nested%run_each(half_bell)
  call expect(nested%message())
  call nested%prior_sensitivity(box, emuq_normal([4.0_dp, 4.0_dp], 0.1_dp), other)
  call expect(other%message)

  call study%init(box, [emuq_target(1.0_dp, 0.1_dp)], particles=400)
  call study%run(crash)
  call expect(study%message())

  call emuq_latin_hypercube(x, box)
  call gp%fit(x, sum(x, 1))
  call smc%init(box)
  call smc%calibrate(gp, [emuq_target(15.0_dp, 1.0_dp)])
  smc%warn = .false.
  call smc%predict(gp, predictions, [emuq_target(15.0_dp, 1.0_dp)])
  call check(predictions(1)%verdict == EMUQ_PREDICTION_CONFLICTS, "a target is out of reach")
  call expect("output 1: "//predictions(1)%message)

  call abc%init(box(:1), [2.0_dp], tolerance=1e-6_dp, budget=20000)
  call abc%run(cubic)
  call expect(abc%message())
  call table%init([99.0_dp, 99.0_dp], box)
  call table%fit(x, x)
  call expect(table%message())
  call table%check_fit(verdict)
  call expect(verdict%message)
  call density%fit(x)
  call expect(density%message())
  call discrepancy%init(50, sweeps=40)
  call discrepancy%run(bent_series(50), first_normal, halve, sharp_noise)
  call expect(discrepancy%message())

contains

  subroutine expect(message)
    character(len=*), intent(in) :: message
    print "(2a)", "emuq warning: ", trim(message)
  end subroutine expect

end program test_warnings
