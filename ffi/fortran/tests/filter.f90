!> The particle filter, against the Kalman filter and the hard inputs.
program test_filter
  use checks
  use emuq
  use models
  implicit none

  integer, parameter :: repeats = 30
  type(emuq_filter), target :: filter
  type(emuq_filter_info) :: info
  character(len=60), allocatable :: kalman(:, :)
  real(dp), allocatable :: nile(:, :)
  real(dp) :: flow(100)

  call read_table("nile_kalman", kalman)
  call read_numbers("nile", nile)
  flow = nile(2, :)
  call the_nile_matches_the_kalman_filter(1, "systematic")
  call the_nile_matches_the_kalman_filter(2, "stratified")
  call the_nile_matches_the_kalman_filter(3, "residual")
  call the_nile_matches_the_kalman_filter(3, "multinomial")
  call states_can_stay_with_the_caller()
  call every_way_of_resampling_makes_the_same_copies()
  call ask_and_tell_agree_with_run()
  call extreme_and_impossible_observations_are_exact()

contains

  !> The mean of independent estimates is within 4.5 standard errors.
  subroutine unbiased(estimates, exact, promise)
    real(dp), intent(in) :: estimates(:), exact
    character(len=*), intent(in) :: promise
    real(dp) :: mean, error
    mean = sum(estimates)/repeats
    error = sqrt(sum((estimates - mean)**2)/(repeats - 1)/repeats)
    call within(mean, exact, 4.5_dp*error, promise)
    call check(error < 0.15_dp*abs(exact), promise//" is precise enough to test")
  end subroutine unbiased

  !> The series are the full one, that with gaps, and that without its ends.
  subroutine the_nile_matches_the_kalman_filter(series, scheme)
    integer, intent(in) :: series
    character(len=*), intent(in) :: scheme
    real(dp) :: y(100), mean(1, 100, repeats), variance(1, 100, repeats), ratio(repeats)
    integer :: seed, t, row
    y = flow
    if (series == 2) y([(t, t=21, 40), (t, t=61, 80)]) = emuq_nan()
    if (series == 3) y([1, 2, 3, 98, 99, 100]) = emuq_nan()
    do seed = 1, repeats
      call filter%init(dim=1, resampling=scheme, seed=seed)
      call filter%run(y, first_level, next_level, normal_noise, mean(:, :, seed), &
          variance(:, :, seed))
      ratio(seed) = exp(filter%log_likelihood() - number(kalman(3, 100*series)))
    end do
    call unbiased(ratio, 1.0_dp, scheme//" likelihood")
    do t = 2, 100, 49
      row = 100*(series - 1) + t
      call unbiased(mean(1, t, :), number(kalman(4, row)), scheme//" mean")
      call unbiased(variance(1, t, :), number(kalman(5, row)), scheme//" variance")
    end do
  end subroutine the_nile_matches_the_kalman_filter

  subroutine states_can_stay_with_the_caller()
    real(dp) :: x(1000), z(1000), mean(repeats), upper(1, repeats), ratio(repeats)
    type(emuq_rng) :: rng
    integer :: seed, t
    do seed = 1, repeats
      rng = emuq_rng(seed)
      call filter%init(seed=seed)
      x = first_mean
      do t = 1, 100
        call rng%normal(z)
        x = x + sqrt(merge(first_variance, step_variance, t == 1))*z
        if (t <= 3 .or. t >= 98) then
          call filter%skip()
        else
          call filter%update(-((flow(t) - x)**2/noise + log(2*pi*noise))/2)
        end if
        call filter%resample(x)
      end do
      call filter%moments(mean(seed), x=x)
      call filter%quantiles([0.8413447460685429_dp], upper(:, seed), x)
      ratio(seed) = exp(filter%log_likelihood() + 601.341823_dp)
    end do
    call unbiased(ratio, 1.0_dp, "the likelihood without the ends")
    call unbiased(mean, number(kalman(4, 300)), "the last mean")
    call unbiased(upper(1, :), number(kalman(4, 300)) + sqrt(number(kalman(5, 300))), "a quantile")
  end subroutine states_can_stay_with_the_caller

  subroutine every_way_of_resampling_makes_the_same_copies()
    real(dp) :: columns(2, 6), values(6), weights(6), mean(2), variance(2), median(2, 1)
    integer, allocatable :: from(:), to(:)
    integer :: ancestors(6), planned(6), i
    values = [(i, i=1, 6)]
    columns = reshape([(i, 10*i, i=1, 6)], [2, 6])
    call filter%init(6, resample_below=1.0_dp)
    call filter%update([emuq_nan(), log(2.0_dp), -1e3_dp, -1e3_dp, -1e3_dp, 0.0_dp])
    call filter%weights(weights)
    call near(weights, [0, 2, 0, 0, 0, 1]/3.0_dp, "the weights")
    call filter%moments(mean, variance, columns)
    call near([mean, variance], [10/3.0_dp, 100/3.0_dp, 32/9.0_dp, 3200/9.0_dp], &
        "each row's moments")
    call filter%quantiles([0.5_dp], median, columns)
    call near([median], [2.0_dp, 20.0_dp], "each row's median")
    call filter%resample(ancestors)
    call filter%resample(columns)
    call filter%resample(values)
    call filter%plan(from, to)
    planned = [(i, i=1, 6)]
    planned(to) = from
    call check(count(ancestors == 2) == 4 .and. count(ancestors == 6) == 2, &
        "ancestors count from 1")
    call check(all(planned == ancestors) .and. size(from) == 4, "the plan lists the copies")
    call same([values, columns(2, :)/10], real([ancestors, ancestors], dp), "states are copied")
    info = filter%info()
    call check(info%failed == 1 .and. info%resamplings == 1 .and. info%times == 1, "the counts")
  end subroutine every_way_of_resampling_makes_the_same_copies

  subroutine ask_and_tell_agree_with_run()
    type(emuq_request) :: request
    real(dp) :: y(1, 10), whole(2, 50), asked(2, 50), expected, z(50), both(2, 50)
    y(1, :) = flow(:10)
    y(1, 4) = emuq_nan()
    call filter%init(50, dim=2, seed=1)
    call filter%run(y(:, :6), first_level, next_level, normal_noise)
    call filter%run(y(:, 7:), first_level, next_level, normal_noise)
    call filter%particles(whole)
    expected = filter%log_likelihood()
    call filter%init(50, dim=2, times=10, seed=1)
    do while (filter%ask(request))
      select case (request%task)
      case (EMUQ_TASK_INITIALISE)
        call first_level(request%emuq_runs, request%output)
        call request%uniform(both, draw=4)
        call request%uniform(z, draw=5)
        call same(both(2, :), z, "rows take consecutive draw numbers")
      case (EMUQ_TASK_STEP)
        call next_level(request%emuq_runs, request%input, request%output)
      case default
        if (request%time == 4) then
          call filter%tell(request, EMUQ_RUN_MISSING)
          cycle
        end if
        call normal_noise(request%time, y(:, request%time), request%input, request%output(1, :))
      end select
      call filter%tell(request)
    end do
    call filter%particles(asked)
    call same([asked, filter%log_likelihood()], [whole, expected], "ask and tell agree with run")
  end subroutine ask_and_tell_agree_with_run

  subroutine extreme_and_impossible_observations_are_exact()
    real(dp), parameter :: inside = 0.6826894921370859_dp
    real(dp) :: mean(1, 3)
    call filter%init(dim=1)
    call filter%run(spread(emuq_nan(), 1, 100), first_level, next_level, normal_noise)
    call same([filter%log_likelihood()], [0.0_dp], "no data have a likelihood of 1")
    first_mean = 0
    first_variance = 0
    noise = 1
    call filter%init(dim=1)
    call filter%run([50.0_dp], first_level, next_level, normal_noise)
    call near(filter%log_likelihood(), -1250.918939_dp, "an extreme observation")
    first_variance = 1
    step_variance = 1
    call filter%init(10000, dim=1)
    call filter%run([0.0_dp], first_level, next_level, uniform_noise)
    call within(filter%log_likelihood(), -1.074862_dp, 4.5_dp*sqrt((1 - inside)/inside/10000), &
        "a third of the weights are zero")
    call filter%run([50.0_dp, 0.0_dp], first_level, next_level, uniform_noise)
    info = filter%info()
    call check(info%ending == EMUQ_ENDING_DIED .and. info%times == 1, "it dies at the second time")
    call check(info%log_likelihood < -huge(noise), "with a likelihood of zero")
    call filter%init(dim=1)
    call filter%run([0.0_dp, 50.0_dp, 0.0_dp], first_level, next_level, uniform_noise, mean, &
        stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "time 2")
  end subroutine extreme_and_impossible_observations_are_exact

end program test_filter
