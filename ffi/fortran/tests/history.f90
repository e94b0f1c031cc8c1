!> Implausibility and screening, against the formulae.
program test_history
  use checks
  use emuq
  use models, only: waves
  implicit none

  integer, parameter :: n = 400
  real(dp), parameter :: observed(3) = [1.2_dp, 1.9_dp, 2.0_dp]
  real(dp), parameter :: noise(3) = [0.01_dp, 0.02_dp, 0.005_dp], &
      gap(3) = [0.0_dp, 0.01_dp, 0.02_dp]
  type(emuq_gp) :: emulators(3)
  real(dp) :: x(2, n), mean(3, n), variance(3, n), exact(3, n), second(n)

  call predict_every_output()
  call scores_follow_the_formula()
  call screening_makes_the_decisions_of_the_scores()
  call the_multivariate_score_is_a_mahalanobis_distance()

contains

  subroutine predict_every_output()
    real(dp) :: runs(2, 12), m(n), v(n)
    integer :: k
    call emuq_latin_hypercube(runs)
    call emuq_sobol_points(x)
    do k = 1, 3
      call emulators(k)%fit(runs, waves(k, runs), variance=1.0_dp, lengthscale=[0.8_dp], &
          nugget=1e-8_dp)
      call emulators(k)%predict(x, m, v)
      mean(k, :) = m
      variance(k, :) = v
      exact(k, :) = abs(m - observed(k))/sqrt(v + noise(k) + gap(k))
    end do
    second = sum(exact, 1) - maxval(exact, 1) - minval(exact, 1)
  end subroutine predict_every_output

  subroutine scores_follow_the_formula()
    real(dp) :: each(3, n), one(n)
    call emuq_implausibility(emulators, x, observed, noise, each, gap)
    call near([each], [exact], "each output's score")
    call emuq_implausibility(emulators(2), x, observed(2), noise(2), one, gap(2))
    call near(one, exact(2, :), "one emulator's score")
    call emuq_implausibility(emulators, x, observed, noise + gap, one)
    call near(one, maxval(exact, 1), "the largest score")
    call emuq_implausibility(emulators, x, observed, noise, one, gap, nth=2)
    call near(one, second, "the second largest score")
    call emuq_implausibility(mean, variance, observed, noise, each, gap)
    call near([each], [exact], "scores of predictions")
    call emuq_implausibility(mean, variance, observed, noise + gap, one, nth=3)
    call near(one, minval(exact, 1), "the smallest score of predictions")
  end subroutine scores_follow_the_formula

  subroutine screening_makes_the_decisions_of_the_scores()
    logical :: keep(n)
    call emuq_screen(emulators, x, observed, noise, keep, gap)
    call check(all(keep .eqv. maxval(exact, 1) <= 3), "the usual rule")
    call check(any(keep) .and. .not. all(keep), "some points are kept and some are not")
    call emuq_screen(emulators, x, observed, noise + gap, keep, cutoff=1.5_dp, nth=2)
    call check(all(keep .eqv. second <= 1.5_dp), "another cutoff and rank")
  end subroutine screening_makes_the_decisions_of_the_scores

  subroutine the_multivariate_score_is_a_mahalanobis_distance()
    real(dp) :: errors(3, 3), scores(n), covariance(2, 2, 1)
    integer :: k
    errors = 0
    do k = 1, 3
      errors(k, k) = noise(k) + gap(k)
    end do
    call emuq_multivariate_implausibility(mean, variance, observed, errors, scores)
    call near(scores, sum(exact**2, 1), "independent outputs add their squares")
    ! The total covariance is [2 1; 1 2], whose inverse is [2 -1; -1 2] / 3.
    covariance = 1
    call emuq_multivariate_implausibility(reshape([1.0_dp, 3.0_dp], [2, 1]), covariance, &
        [0.0_dp, 0.0_dp], reshape(real([1, 0, 0, 1], dp), [2, 2]), scores(:1))
    call near(scores(1), 14/3.0_dp, "correlated outputs")
  end subroutine the_multivariate_score_is_a_mahalanobis_distance

end program test_history
