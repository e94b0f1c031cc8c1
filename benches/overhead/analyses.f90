!> The jobs of analyses.c, through the Fortran module.
program analyses
  use emuq
  implicit none

  integer, parameter :: dp = emuq_dp
  character(len=11), parameter :: jobs(7) = [character(len=11) :: "fit", "outputs", "field", &
      "validate", "sensitivity", "uncertainty", "next-runs"]

  call time_jobs("small", 30, 2, 20, 20, 256, 1)
  call time_jobs("large", 200, 40, 5000, 20000, 16384, 20)

contains

  subroutine simulate(x, count, y)
    real(dp), intent(in) :: x(:, :)
    integer, intent(in) :: count
    real(dp), allocatable, intent(out) :: y(:, :)
    integer :: k
    allocate (y(count, size(x, 2)))
    do k = 1, count
      y(k, :) = sin(3*x(1, :)) + x(2, :)*x(3, :)*k/count
    end do
  end subroutine simulate

  subroutine time_jobs(label, runs, outputs, values, held, rows, more)
    character(len=*), intent(in) :: label
    integer, intent(in) :: runs, outputs, values, held, rows, more
    real(dp), allocatable :: y(:, :), held_y(:, :), several(:, :), fields(:, :)
    real(dp) :: x(4, runs), held_x(4, held), next(4, more), times(2, 5)
    type(emuq_emulator) :: emulator, other
    type(emuq_sensitivity) :: study
    type(emuq_dist) :: priors(4)
    type(emuq_validation), allocatable :: reports(:)
    type(emuq_uncertainty), allocatable :: spreads(:)
    type(emuq_sensitivity_result), allocatable :: indices(:)
    integer :: job, repeat
    priors = emuq_uniform(0.0_dp, 1.0_dp)
    call emuq_sobol_points(x, seed=1)
    call emuq_sobol_points(held_x, seed=2)
    call simulate(x, 1, y)
    call simulate(held_x, 1, held_y)
    call simulate(x, outputs, several)
    call simulate(x, values, fields)
    do job = 1, size(jobs)
      do repeat = 1, size(times, 2)
        call cpu_time(times(1, repeat))
        select case (jobs(job))
        case ("fit")
          call emulator%fit(x, y(1, :))
        case ("outputs")
          call other%fit(x, several, "matern52")
        case ("field")
          call other%fit_components(x, fields, modes=2, kernel="matern52")
        case ("validate")
          call emulator%validate(held_x, held_y, reports, pivots=20)
        case ("sensitivity")
          call study%init(priors, rows=rows)
          call study%emulate(emulator)
          call study%results(indices)
        case ("uncertainty")
          call emulator%uncertainty(priors, spreads)
        case default
          call emulator%next_runs(next, priors)
        end select
        call cpu_time(times(2, repeat))
      end do
      print "(6a, es9.3)", trim(jobs(job)), "-", label, achar(9), "fortran", achar(9), &
          minval(times(2, :) - times(1, :))
    end do
  end subroutine time_jobs

end program analyses
