!> Validation, uncertainty analysis and the choice of more runs.
program test_analyses
  use checks
  use emuq
  implicit none

  type(emuq_gp) :: gp
  type(emuq_dist) :: priors(2)
  real(dp) :: x(2, 30)

  priors = emuq_uniform(0.0_dp, 1.0_dp)
  call emuq_latin_hypercube(x)
  call validation_follows_its_definitions()
  call a_sum_of_uniforms_is_triangular()
  call new_runs_go_into_the_gap()

contains

  subroutine validation_follows_its_definitions()
    type(emuq_validation), allocatable :: reports(:)
    real(dp) :: points(2, 2), mean(2), covariance(2, 2), e(2), means(30), variances(30), y(30)
    real(dp) :: distance
    y = sin(4*x(1, :))*x(2, :)
    call gp%fit(x, y, "matern32", "constant", 1.0_dp, [0.5_dp], 0.0_dp)
    call gp%validate(reports)
    call gp%leave_one_out(means, variances)
    call near(reports(1)%rmse, sqrt(sum((y - means)**2)/30), "the error left out")
    call near(reports(1)%scores, (y - means)/sqrt(variances), "its scores", 1e-6_dp)
    call same(reports(1)%observed, y, "its runs")
    call check(reports(1)%verdict == EMUQ_VERDICT_UNDERCONFIDENT, "a variance of 1 is too much")
    points = reshape([0.4_dp, 0.5_dp, 0.45_dp, 0.55_dp], [2, 2])
    e = [0.1_dp, -0.05_dp]
    call gp%covariance(points, mean, covariance)
    call gp%validate(points, mean + e, reports, estimated=.false.)
    distance = (covariance(2, 2)*e(1)**2 - 2*covariance(1, 2)*e(1)*e(2) + covariance(1, 1)*e(2)**2)
    distance = distance/(covariance(1, 1)*covariance(2, 2) - covariance(1, 2)**2)
    call near([reports(1)%mahalanobis, sum(reports(1)%pivoted_errors**2)], [distance, distance], &
        "the Mahalanobis distance", 1e-6_dp)
    call near(reports(1)%mahalanobis_cdf, 1 - exp(-distance/2), "its chi-squared CDF", 1e-6_dp)
    call check(sum(reports(1)%pivoted_runs) == 3, "positions count from 1")
    call gp%validate(x/2, 5*cos(40*x(1, :)), reports)
    call check(reports(1)%verdict /= EMUQ_VERDICT_VALID .and. reports(1)%sentence /= "", "failure")
    call gp%validate(x, mean, reports, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y has 2 columns, but needs 30")
  end subroutine validation_follows_its_definitions

  subroutine agrees(found, expected, promise)
    type(emuq_interval), intent(in) :: found
    real(dp), intent(in) :: expected
    character(len=*), intent(in) :: promise
    call within(found%value, expected, 5*(found%sampling_sd + found%emulator_sd) + 1e-6_dp, promise)
    call check(found%lower <= found%upper .and. found%upper - found%lower < 0.1_dp, promise)
  end subroutine agrees

  subroutine a_sum_of_uniforms_is_triangular()
    type(emuq_uncertainty), allocatable :: results(:)
    call gp%fit(x, sum(x, 1))
    call gp%uncertainty(priors, results, [0.125_dp], [1.5_dp], points=128)
    call agrees(results(1)%mean, 1.0_dp, "the mean")
    call agrees(results(1)%variance, 1/6.0_dp, "the variance")
    call agrees(results(1)%quantiles(1), 0.5_dp, "a quantile")
    call agrees(results(1)%cdf(1), 0.875_dp, "the distribution function")
    call gp%uncertainty(priors, results, points=128)
    call agrees(results(1)%quantiles(2), 1.0_dp, "the median")
    call check(results(1)%cdf(1)%value < 0.05 .and. results(1)%cdf(21)%value > 0.95, "thresholds")
    call gp%uncertainty(priors(:1), results, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "priors has 1 values, but needs 2")
  end subroutine a_sum_of_uniforms_is_triangular

  subroutine new_runs_go_into_the_gap()
    real(dp) :: more(2, 10), next(2, 1), left(1), candidates(2, 2), points(2, 1024)
    real(dp) :: mean(1024), before(1024), after(1024)
    x(1, :) = x(1, :)/2
    call emuq_extend_design(more, x, priors)
    call check(all(more(1, :) > 0.5_dp .and. more(1, :) < 1), "a design is extended into its gap")
    call gp%fit(x, sum(x, 1), "se", "zero", 1.0_dp, [0.3_dp], 1e-6_dp)
    candidates = reshape([0.25_dp, 0.5_dp, 0.85_dp, 0.5_dp], [2, 2])
    call gp%next_runs(next, priors, left, candidates)
    call same([next], candidates(:, 2), "the next run is the candidate in the gap")
    call emuq_sobol_points(points, seed=7)
    call gp%predict(points, mean, before)
    call gp%add_run(next(:, 1), 0.0_dp)
    call gp%predict(points, mean, after)
    call near(left(1), sum(after)/sum(before), "the variance falls as promised", 0.01_dp)
    call gp%next_runs(next, priors, drawn=32, reference=128)
    call check(next(1, 1) > 0.5_dp, "so is one drawn from the priors")
  end subroutine new_runs_go_into_the_gap

end program test_analyses
