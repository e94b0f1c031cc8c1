!> The jobs of overhead.c, through the Fortran module.
module overhead_jobs
  use emuq
  implicit none
  private
  public :: fit_emulators, report, predict, screen, abc, filter, one_point, single_calls

  integer, parameter :: dp = emuq_dp, dim = 8, runs = 200, outputs = 4, batch = 100000
  integer, parameter :: batches = 20, draws = 1000, times = 50, single_calls = 1000, repeats = 7
  type(emuq_gp), save :: emulators(outputs)
  real(dp), save :: points(dim, batch), mean(batch), variance(batch)
  !> Seconds spent in the user's procedures.
  real(dp), save :: excluded

contains

  real(dp) function now()
    call cpu_time(now)
  end function now

  pure real(dp) function simulator(output, x)
    integer, intent(in) :: output
    real(dp), intent(in) :: x(:)
    integer :: j
    simulator = sum(sin([(output + j, j=1, dim)]*x/4))
  end function simulator

  subroutine fit_emulators()
    integer :: i, k
    call emuq_sobol_points(points(:, :runs), seed=1)
    do k = 1, outputs
      call emulators(k)%fit(points(:, :runs), [(simulator(k, points(:, i)), i=1, runs)], &
          variance=1.0_dp, lengthscale=[2.0_dp], nugget=1e-6_dp)
    end do
    call emuq_sobol_points(points, seed=2)
  end subroutine fit_emulators

  subroutine predict()
    call emulators(1)%predict(points, mean, variance)
  end subroutine predict

  subroutine screen()
    logical, save :: keep(batch)
    integer :: k
    call emuq_screen(emulators, points, [(simulator(k, spread(0.5_dp, 1, dim)), k=1, outputs)], &
        spread(0.01_dp, 1, outputs), keep)
  end subroutine screen

  subroutine abc()
    type(emuq_rejection) :: sampler
    real(dp), allocatable :: theta(:, :)
    call sampler%init([emuq_uniform(-10.0_dp, 10.0_dp)], [2.0_dp], draws, budget=batches*batch, &
        batch=batch)
    call sampler%run(add_noise)
    call sampler%draws(theta)
  end subroutine abc

  subroutine filter()
    type(emuq_filter) :: particles
    real(dp) :: means(1, times), variances(1, times)
    integer :: t
    call particles%init(batch, dim=1)
    call particles%run(sin([(real(t, dp), t=1, times)]), start, add_noise, observe, means, &
        variances)
  end subroutine filter

  subroutine one_point()
    integer :: i
    do i = 1, single_calls
      call emulators(1)%predict(points(:, 1), mean(1), variance(1))
    end do
  end subroutine one_point

  subroutine start(these, x)
    type(emuq_runs), intent(in) :: these
    real(dp), intent(out) :: x(:, :)
    excluded = excluded - now()
    call these%normal(x)
    excluded = excluded + now()
  end subroutine start

  subroutine add_noise(these, x, y)
    type(emuq_runs), intent(in) :: these
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    excluded = excluded - now()
    call these%normal(y)
    y(1, :) = y(1, :) + x(1, :)
    excluded = excluded + now()
  end subroutine add_noise

  subroutine observe(time, y, x, log_density)
    integer, intent(in) :: time
    real(dp), intent(in) :: y(:), x(:, :)
    real(dp), intent(out) :: log_density(:)
    excluded = excluded - now()
    log_density = -(y(1) - x(1, :))**2/2
    excluded = excluded + now()
  end subroutine observe

  subroutine report(name, job, calls)
    character(len=*), intent(in) :: name
    procedure(predict) :: job
    integer, intent(in) :: calls
    real(dp) :: best, started
    integer :: repeat
    best = huge(best)
    do repeat = 1, repeats
      started = now()
      excluded = 0
      call job()
      best = min(best, now() - started - excluded)
    end do
    print "(4a, es9.3)", name, achar(9), "fortran", achar(9), best/calls
  end subroutine report

end module overhead_jobs

program overhead
  use overhead_jobs
  implicit none
  call fit_emulators()
  call report("predict", predict, 1)
  call report("screen", screen, 1)
  call report("abc", abc, 1)
  call report("filter", filter, 1)
  call report("one-point", one_point, single_calls)
end program overhead
