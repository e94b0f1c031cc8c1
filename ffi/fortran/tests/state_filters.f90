!> Better filters, forecasts, smoothers and SDEs, against the Kalman filter's tables for the Nile.
program test_state_filters
  use checks
  use dynamics
  use models
  implicit none

  integer, parameter :: repeats = 20
  real(dp), parameter :: one(1, 1) = 1
  type(emuq_filter), target :: filter
  character(len=60), allocatable :: cells(:, :)
  real(dp), allocatable :: nile(:, :)
  real(dp) :: exact(5, 100), y(1, 100), mean(1, 100), variance(1, 100), normal_crps(100)

  call read_table("nile_kalman", cells)
  exact = number(cells(3:, :100))
  call read_numbers("nile", nile)
  flow = nile(2, :)
  y(1, :) = flow
  call the_kalman_filter_matches_its_table()
  call every_particle_method_is_unbiased_and_quasi_is_tighter()
  call an_ensemble_follows_the_kalman_filter()
  call forecasts_are_scored_and_leave_the_filter_alone()
  call smoothers_match_the_kalman_smoother()
  call an_sde_takes_eulers_steps()

contains

  subroutine the_kalman_filter_matches_its_table()
    real(dp), allocatable :: means(:, :), covariance(:, :, :), so_far(:), centre(:, :), sd(:, :)
    real(dp) :: log_likelihood, ranks(100), spaced
    type(emuq_forecast_info) :: info
    integer :: histogram(EMUQ_FORECAST_BINS), t
    call emuq_kalman(y, [first_mean], first_variance*one, one, step_variance*one, one, noise*one, &
        log_likelihood, means, covariance, "all", cumulative=so_far, forecast=centre, &
            forecast_sd=sd)
    call near([so_far, log_likelihood], [exact(1, :), exact(1, 100)], "the log-likelihood")
    call near([means, covariance], [exact(4, :), exact(5, :)], "the smoothed moments")
    call emuq_score_normals(flow, centre(1, :), sd(1, :), ranks, normal_crps)
    call emuq_judge_forecasts(ranks, normal_crps, info, histogram)
    call check(info%verdict == EMUQ_FORECAST_CALIBRATED .and. sum(histogram) == 100, "calibration")

    ! Half the noise over twice the time is the same model.
    call emuq_kalman(y, [first_mean], first_variance*one, planes_of(0.0_dp), &
        planes_of(step_variance/2), planes_of(1.0_dp), planes_of(noise), spaced, &
        at=[(2.0_dp*t, t=1, 100)])
    call near(spaced, log_likelihood, "observation times")
    call emuq_kalman(y, [0.0_dp], one, one, one, y, one, spaced, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "observation has 100 columns, but needs 1")
  end subroutine the_kalman_filter_matches_its_table

  function planes_of(value)
    real(dp), intent(in) :: value
    real(dp) :: planes_of(1, 1, 100)
    planes_of = value
  end function planes_of

  subroutine every_particle_method_is_unbiased_and_quasi_is_tighter()
    real(dp) :: ratio(repeats, 4), error(4)
    integer :: seed, k
    do seed = 1, repeats
      do k = 1, 4
        call filter%init(512, 1, seed=seed, method=merge("quasi   ", "particle", k == 2), &
            guided=k == 3, look_ahead=k == 4)
        if (k == 3) then
          call filter%run(y, first_unguided, bridged_level, normal_noise)
        else
          call filter%run(y, first_level, next_level, normal_noise, look_ahead=normal_noise)
        end if
        ratio(seed, k) = exp(filter%log_likelihood() - exact(1, 100))
      end do
    end do
    do k = 1, 4
      error(k) = sqrt(sum((ratio(:, k) - sum(ratio(:, k))/repeats)**2)/(repeats - 1)/repeats)
      call within(sum(ratio(:, k))/repeats, 1.0_dp, 4.5_dp*error(k), "an unbiased likelihood")
    end do
    call check(error(2) < error(1)/2 .and. all(error < 0.2_dp), "quasi-Monte Carlo is tighter")
    call filter%init(dim=1, look_ahead=.true.)
    call filter%run(y, first_level, next_level, normal_noise, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "look_ahead is needed")
  end subroutine every_particle_method_is_unbiased_and_quasi_is_tighter

  !> A second sensor never reports.
  subroutine an_ensemble_follows_the_kalman_filter()
    integer, parameter :: n = 4000
    real(dp) :: pairs(2, 100)
    pairs(1, :) = flow
    pairs(2, :) = emuq_nan()
    call filter%init(n, 1, method="ensemble", observed=2, inflation=1.0_dp)
    call filter%localise(1.0_dp, one, reshape([1.0_dp, 1.0_dp], [1, 2]))
    call filter%run_ensemble(pairs, first_level, next_level, same_level, [sqrt(noise), 1.0_dp], &
        mean)
    call check(all(abs(mean(1, :) - exact(2, :)) < 4.5_dp*sqrt(4*exact(3, :)/n)), "its means")
    call filter%run(y, first_level, next_level, normal_noise, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "run_ensemble")
  end subroutine an_ensemble_follows_the_kalman_filter

  subroutine forecasts_are_scored_and_leave_the_filter_alone()
    integer, parameter :: n = 4000
    type(emuq_request) :: request
    type(emuq_filter_info) :: info
    real(dp) :: ranks(1, 100), crps(1, 100), spreads(3)
    real(dp), allocatable :: x(:, :)
    call filter%init(n, 1, times=100)
    call filter%run(y, first_level, next_level, normal_noise, simulate=noisy_level, ranks=ranks, &
        crps=crps)
    call near(sum(crps), sum(normal_crps), "the total CRPS", 0.01_dp)
    call filter%forecast(next_level, mean(:, :3), variance(:, :3))
    spreads = exact(3, 100) + [1, 2, 3]*step_variance
    call check(all(abs(mean(1, :3) - exact(2, 100)) < 4.5_dp*sqrt(4*spreads/n)), "forecast means")
    call near(variance(1, :3), spreads, "forecast variances", 4.5_dp*sqrt(8.0_dp/n))
    info = filter%info()
    call check(info%times == 100, "a forecast leaves the filter alone")

    call filter%extend(1)
    call check(filter%ask(request), "an extended filter goes on")
    call next_level(request%emuq_runs, request%input, request%output)
    call filter%tell(request)
    allocate (x(1, n))
    x = 7
    call filter%score([10.0_dp], x, ranks(:, 1), crps(:, 1))
    call near(crps(1, 1), 3.0_dp, "a point forecast's CRPS is its error")
  end subroutine forecasts_are_scored_and_leave_the_filter_alone

  subroutine smoothers_match_the_kalman_smoother()
    type(emuq_smoother) :: smoother, lagged
    type(emuq_smoother_info) :: info
    real(dp), allocatable :: paths(:, :, :)
    real(dp) :: median(1, 1, 1), error(100)
    integer :: t
    call filter%init(4000, 1)
    call smoother%init(1, window=100, particles=4000)
    call lagged%init(1, window=5, particles=4000)
    do t = 1, 100
      call filter%run(y(:, t:t), first_level, next_level, normal_noise, smoother=smoother)
      call lagged%record(filter)
    end do
    call smoother%draw(level_transition)
    call smoother%moments(mean, variance)
    info = smoother%info()
    error = 4.5_dp*sqrt(2*exact(5, :)/info%effective_size)
    call check(info%sound .and. all(abs(mean(1, :) - exact(4, :)) < error), "backward sampling")
    call smoother%paths(paths)
    call near(sum(paths(1, :, :), 2)/size(paths, 3), mean(1, :), "the paths give the means")
    call lagged%quantiles([0.5_dp], median)
    info = lagged%info()
    call check(info%first == 96 .and. len(lagged%message()) > 20, "a window of five")
    call within(median(1, 1, 1), exact(4, 96), 4.5_dp*sqrt(4*exact(5, 96)/info%effective_size), &
        "a fixed lag")
    call smoother%init(1, window=5)
    call smoother%record(filter, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "smoother: ")
  end subroutine smoothers_match_the_kalman_smoother

  !> Steps of 0.5 and 0.25 take 1 to 1.5 and then 2. A scale of zero silences the noise.
  subroutine an_sde_takes_eulers_steps()
    type(emuq_request) :: request
    real(dp) :: x(1, 3), next(1, 3)
    call filter%init(3, 1)
    call check(filter%ask(request), "there are runs")
    x = 1
    call emuq_sde(request%emuq_runs, x, next, growing, [1.0_dp], [0.0_dp, 0.5_dp, 0.75_dp], &
        0.5_dp, no_drift)
    call near(next(1, :), [1.0_dp, 1.5_dp, 2.0_dp], "an interval for each particle")
    call emuq_sde(request%emuq_runs, x, next, growing, [1.0_dp], [1.0_dp], 0.5_dp, &
        target=[1.0_dp], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "a target needs sd and log_weight")
  end subroutine an_sde_takes_eulers_steps

end program test_state_filters
