!> State-space inference through the subroutines for FORTRAN 77. A unit random walk starts as a
!> standard normal, and is seen through unit noise as 1, -1 and 2. Its smoothed means are 5, 2 and
!> 14, over 13.
program test_legacy_state_space
  use checks
  use dynamics, only: bent_series
  use emuq
  implicit none

  integer, parameter :: n = 4000
  real(dp), parameter :: one(1) = 1, zero(1) = 0, smoothed(3) = [5, 2, 14]/13.0_dp
  real(dp), allocatable :: b(:), y(:)
  real(dp) :: x(n), w(n), f(12), key(2), log_likelihood, mean(3), variance(3)
  character(len=1024) :: text
  integer :: k(18), ierr, length, task
  logical :: halving = .false.

  allocate (y(3))
  y(:) = [1, -1, 2]
  call the_kalman_smoother_is_exact_and_scored()
  call a_resumed_filter_is_smoothed()
  call an_ensemble_is_inflated_and_localised()
  call smc2_gives_the_evidence()
  call particle_gibbs_gives_the_states()
  call an_sde_takes_its_steps()
  call a_missing_term_is_found()

contains

  !> Answers one request, or is false if there is none. Any parameter plays no part in the model.
  logical function answered(block)
    real(dp), intent(inout) :: block(:)
    real(dp), allocatable :: inputs(:, :), outputs(:, :), z(:)
    real(dp) :: ticket
    integer :: time, count, rows, width
    call emuqf_ask(block, size(block), ticket, task, time, count, rows, width, key, ierr)
    answered = ierr == EMUQ_EVALUATE
    if (.not. answered) return
    allocate (inputs(rows, count), outputs(width, count), z(count))
    call emuqf_inputs(block, size(block), rows, count, inputs, ierr)
    call emuqf_runs_normals(key, 0, count, z, ierr)
    select case (task)
    case (EMUQ_TASK_INITIALISE)
      outputs(1, :) = z
    case (EMUQ_TASK_STEP)
      outputs(1, :) = merge(inputs(1, :)/2, inputs(1, :) + z, halving)
    case (EMUQ_TASK_TRANSITION)
      outputs(1, :) = -(inputs(2, :) - inputs(1, :))**2/2
    case (EMUQ_TASK_OBSERVE)
      outputs(1, :) = y(time) - inputs(1, :)
      outputs(2, :) = 1
    case default
      outputs(1, :) = -merge(12.5_dp, 0.5_dp, halving)*(y(time) - inputs(1, :))**2 - 0.9189385332_dp
    end select
    call emuqf_answer(block, size(block), width, count, outputs, ierr)
  end function answered

  subroutine finish(block)
    real(dp), intent(inout) :: block(:)
    do while (answered(block))
    end do
  end subroutine finish

  subroutine the_kalman_smoother_is_exact_and_scored()
    real(dp) :: centre(3), sd(3), ranks(3), crps(3)
    integer :: histogram(EMUQ_FORECAST_BINS)
    call emuqf_kalman(1, 1, 3, EMUQ_GIVEN_ALL, zero, one, 1, one, .false., one, one, 1, one, one, &
        .false., one, y, .true., mean, .true., variance, .false., x, .true., centre, .true., sd, &
        k(1), log_likelihood, k(2), ierr)
    call near(mean, smoothed, "the Kalman smoother")
    call emuqf_forecast_normals(3, centre, sd, y, ranks, crps, ierr)
    call near(ranks(1), 0.760249938907_dp, "the first rank")
    call emuqf_forecast_judge(3, ranks, crps, k(1), f(1), f(2), f(3), f(4), f(5), k(2), &
        size(histogram), histogram, ierr)
    call emuqf_forecast_sentence(3, ranks, crps, text, ierr)
    call check(k(2) == EMUQ_FORECAST_TOO_FEW .and. sum(histogram) == 3, text)
  end subroutine the_kalman_smoother_is_exact_and_scored

  subroutine a_resumed_filter_is_smoothed()
    real(dp), allocatable :: smoother(:)
    integer :: ancestors(n)
    call emuqf_smoother_defaults(k(1), k(2), k(3), k(4), k(5), ierr)
    call emuqf_smoother_size(n, 3, k(3), k(4), k(5), 1, length, ierr)
    allocate (smoother(length))
    call emuqf_smoother_init(smoother, length, n, 3, k(3), k(4), k(5), 1, ierr)
    call start_filter(EMUQ_FILTER_PARTICLE, 0)
    ! The job is its slot, the times done and wanted, the particles and the seed.
    call emuqf_filter_resume(b, length, n, 0, 0, 0.5_dp, EMUQ_RESAMPLING_SYSTEMATIC, &
        EMUQ_FILTER_PARTICLE, 0, 0, 0, 1, EMUQ_JOB_TAIL, real([0, 0, 3, n, 7], dp), ierr)
    do while (answered(b))
      if (task /= EMUQ_TASK_WEIGH) cycle
      call emuqf_filter_particles(b, length, 1, n, x, ierr)
      call emuqf_filter_weights(b, length, n, w, ierr)
      call emuqf_filter_ancestors(b, length, n, ancestors, ierr)
      call emuqf_smoother_record(smoother, size(smoother), 1, n, x, w, .true., ancestors, ierr)
    end do
    call emuqf_smoother_draw(smoother, size(smoother), EMUQ_PATHS_BACKWARD, ierr)
    call finish(smoother)
    call emuqf_smoother_describe(smoother, size(smoother), k(1), k(2), k(3), k(4), k(5), k(6), &
        k(7), f(1), k(8), ierr)
    call emuqf_smoother_sentence(smoother, size(smoother), text, ierr)
    call check(all(k([3, 4, 8]) == [1, 3, 1]), text)
    call emuqf_smoother_moments(smoother, size(smoother), 1, 1, 3, mean, variance, ierr)
    call near(mean, smoothed, "the smoothed means", 4.5_dp/sqrt(f(1)))
    call emuqf_smoother_quantiles(smoother, size(smoother), 1, 1, 3, 1, one/2, x, ierr)
    call near(x(:3), smoothed, "the smoothed medians", 4.5_dp*1.25_dp/sqrt(f(1)))
    call emuqf_smoother_paths(smoother, size(smoother), 1, 3, 1000, x, ierr)
    call near(sum(reshape(x, [3, 1000]), 2)/1000, mean, "the paths")

    call emuqf_filter_extend(b, length, 1, ierr)
    call check(answered(b) .and. task == EMUQ_TASK_STEP, "an extended filter goes on")
    x = 7
    call emuqf_filter_score(b, length, 1, n, .true., x, one, w, f, ierr)
    call near(f(1), 6.0_dp, "a point forecast's CRPS is its error")
  end subroutine a_resumed_filter_is_smoothed

  subroutine start_filter(method, observed)
    integer, intent(in) :: method, observed
    call emuqf_filter_size(n, 3, 0, 0.5_dp, EMUQ_RESAMPLING_SYSTEMATIC, method, 0, 0, observed, 1, &
        length, ierr)
    call make_room(b, length)
    call emuqf_filter_init(b, length, n, 3, 0, 0.5_dp, EMUQ_RESAMPLING_SYSTEMATIC, method, 0, 0, &
        observed, 1, ierr)
  end subroutine start_filter

  !> Doubling the spread makes the first gain 4/5.
  subroutine an_ensemble_is_inflated_and_localised()
    call start_filter(EMUQ_FILTER_ENSEMBLE, 1)
    call emuqf_filter_inflate(b, length, 2.0_dp, ierr)
    call emuqf_filter_localise(b, length, 1.0_dp, 1, 1, one, 1, one, ierr)
    do while (answered(b))
      if (task == EMUQ_TASK_OBSERVE) exit
    end do
    call emuqf_filter_moments(b, length, 1, n, .false., x, mean, variance, ierr)
    call within(mean(1), 0.8_dp, 4.5_dp/sqrt(real(n, dp)), "the inflated update")
  end subroutine an_ensemble_is_inflated_and_localised

  subroutine smc2_gives_the_evidence()
    real(dp), parameter :: prior(4) = [0, 1, 0, 0]
    call emuqf_ssm_defaults(k(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), f(1), k(9), k(10), &
        k(11), ierr)
    call emuqf_ssm_size(3, 1, k(3), k(4), k(5), 128, k(7), k(8), f(1), k(9), k(10), k(11), 1, &
        length, ierr)
    call make_room(b, length)
    call emuqf_ssm_init(b, length, 3, 1, k(3), k(4), k(5), 128, k(7), k(8), f(1), k(9), k(10), &
        k(11), 1, [EMUQ_DIST_NORMAL], prior, ierr)
    call finish(b)
    call emuqf_ssm_describe(b, length, f(1), f(2), f(3), f(4), f(5), f(6), f(7), k(1), k(2), k(3), &
        k(4), k(5), k(6), k(7), k(8), k(9), k(10), k(11), k(12), k(13), k(14), k(15), k(16), ierr)
    call emuqf_ssm_sentence(b, length, text, ierr)
    call within(f(1), log_likelihood, 4.5_dp*f(2), trim(text))
  end subroutine smc2_gives_the_evidence

  subroutine particle_gibbs_gives_the_states()
    call emuqf_pgas_defaults(k(1), k(2), k(3), k(4), k(5), k(6), k(7), k(8), k(9), k(10), k(11), &
        k(12), k(13), ierr)
    call emuqf_pgas_size(3, k(2), k(3), k(4), k(5), k(6), k(7), k(8), k(9), 1, k(11), k(12), &
        k(13), 0, length, ierr)
    call make_room(b, length)
    call emuqf_pgas_init(b, length, 3, k(2), k(3), k(4), k(5), k(6), k(7), k(8), k(9), 1, k(11), &
        k(12), k(13), 0, [0], one, 0, one, ierr)
    call finish(b)
    call emuqf_pgas_states(b, length, 1, 3, mean, variance, w, ierr)
    call check(all(abs(mean - smoothed) < 4.5_dp*w(:3)), "the states' means")
    call emuqf_pgas_describe(b, length, f(1), f(2), f(3), f(4), k(1), k(2), k(3), k(4), k(5), &
        k(6), k(7), k(8), k(9), k(10), k(11), k(12), ierr)
    call emuqf_pgas_sentence(b, length, text, ierr)
    call check(all(k([6, 11]) == [200, 1]), text)
    call emuqf_pgas_paths(b, length, 3, 200, x, ierr)
    call near(sum(reshape(x, [3, 200]), 2)/200, smoothed, "the paths", 4.5_dp/sqrt(200.0_dp))
  end subroutine particle_gibbs_gives_the_states

  subroutine an_sde_takes_its_steps()
    call emuqf_sde_defaults(f(1), k(1), ierr)
    call emuqf_sde_count(0.4_dp, k(1), 1, one, k(2), ierr)
    call emuqf_sde_step(0.4_dp, k(1), key, k(2) - 1, 1, zero, 1, one, .false., one, .false., one, &
        1, one, 2*one, .false., one, x, .false., w, ierr)
    call near(x(1), 1.4_dp, "the last step is shortened")
  end subroutine an_sde_takes_its_steps

  subroutine a_missing_term_is_found()
    integer, parameter :: times = 200
    halving = .true.
    y = pack(bent_series(times), .true.)
    call emuqf_gpss_defaults(k(1), k(2), k(3), k(4), k(5), k(6), k(7), f(1), f(2), f(3), k(8), &
        k(9), ierr)
    call emuqf_gpss_size(k(1), k(2), k(3), k(4), k(5), k(6), k(7), f(1), f(2), f(3), k(8), &
        EMUQ_GPSS_VARIATIONAL, 0, times, length, ierr)
    call make_room(b, length)
    call emuqf_gpss_init(b, length, k(1), k(2), k(3), k(4), k(5), k(6), k(7), f(1), f(2), f(3), &
        k(8), EMUQ_GPSS_VARIATIONAL, 0, times, one, 0, one, ierr)
    call finish(b)
    call emuqf_gpss_describe(b, length, f(1), f(2), f(3), k(1), k(2), k(3), k(4), k(5), k(6), &
        k(7), k(8), k(9), k(10), k(11), ierr)
    call emuqf_gpss_sentence(b, length, text, ierr)
    call check(all(k([4, 11]) == [times, 1]), text)
    call emuqf_gpss_predict(b, length, 1, 1, 1, one/2, x, w, ierr)
    call within(x(1), -sin(1.0_dp), min(0.5_dp, 4.5_dp*w(1)), "the missing term")
    call emuqf_gpss_states(b, length, 1, times, x, w, ierr)
    call check(all(abs(x(:times) - y) < 4.5_dp*0.2_dp), "the states follow the data")
    call emuqf_gpss_scales(b, length, 1, 1, x, w, mean, variance, f, ierr)
    call within(log(x(1)), log(0.25_dp), 4.5_dp*sqrt(2.0_dp/times), "the noise")
  end subroutine a_missing_term_is_found

end program test_legacy_state_space
