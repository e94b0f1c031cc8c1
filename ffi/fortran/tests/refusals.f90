!> A wrong shape, name, value or order gets an error that names it, and changes nothing.
program test_refusals
  use checks
  use emuq
  use models
  implicit none

  type(emuq_gp) :: gp, empty
  real(dp) :: x(2, 10), y(10), out(10), short(9), matrix(3, 3)

  call emuq_sobol_points(x)
  y = waves(1, x)
  errmsg = "untouched"
  call gp%fit(x, y, stat=stat, errmsg=errmsg)
  call check(stat == 0 .and. errmsg == "untouched", "success leaves errmsg alone")
  call emulators_refuse_bad_input()
  call scores_refuse_bad_input()
  call distributions_refuse_bad_input()
  call rejection_refuses_bad_input()
  call filters_refuse_bad_input()

contains

  subroutine emulators_refuse_bad_input()
    real(dp) :: before, spoilt(10)
    character(len=7) :: brief
    before = gp%log_marginal()
    call gp%fit(transpose(x), y, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "emuq_gp%fit: x has 2 columns, but needs 10")
    call gp%fit(x, y, kernel="gaussian", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, &
        "kernel is 'gaussian', but must be one of se, matern32, matern52, cauchy, automatic")
    call gp%fit(x, y, lengthscale=y(:3), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "lengthscale has 3 values, but needs 2")
    call gp%fit(x(:0, :), y, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "is 0")
    call gp%fit(x, y, nugget=-1.0_dp, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "nugget")
    spoilt = y
    spoilt(10) = emuq_nan()
    call gp%fit(x, spoilt, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "10")
    call same([gp%log_marginal()], [before], "a refused fit leaves the emulator as it was")
    call gp%predict(matrix, out(:3), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "x has 3 rows, but needs 2")
    call gp%predict(y, before, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "x has 10 values, but needs 2")
    call gp%predict(x, out, short, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "variance has 9 values, but needs 10")
    call gp%covariance(x, out, matrix, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "covariance has 3 rows, but needs 10")
    call gp%gradient(x, matrix, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "mean_gradient has 3 rows")
    call gp%leave_one_out(short, out, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "mean has 9 values")
    call gp%write_source("model.c", "two words", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "name")
    call empty%predict(x, out, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "the object is empty")
    call empty%save("empty.emuq", stat, brief)
    call check(stat == EMUQ_ERROR_STATE .and. brief == "emuq sa", "a short errmsg is cut")
    call gp%predict(x(:, :0), out(:0), short(:0), stat=stat)
    call check(stat == 0, "no points are not an error")
  end subroutine emulators_refuse_bad_input

  subroutine scores_refuse_bad_input()
    type(emuq_gp) :: both(2)
    logical :: keep(10)
    both(1) = gp
    call emuq_screen(both, x, y(:2), y(:2), keep, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "emulators(2) is empty")
    both(2) = gp
    call emuq_screen(both, x, y(:2), y(:2), keep(:9), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "keep has 9 values, but needs 10")
    call emuq_screen(both, x, y(:2), y(:2), keep, y(:1), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "discrepancy_variance has 1 values, but needs 2")
    call emuq_implausibility(both, x, y(:3), y(:2), out, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "observed has 3 values, but needs 2")
    call emuq_implausibility(both, x, y(:2), y(:2), out, nth=3, stat=stat, errmsg=errmsg)
    call check(stat < 0 .and. index(errmsg, "nth") > 0, "nth is past the outputs: "//errmsg)
    call emuq_multivariate_implausibility(x, x, y(:2), matrix, out, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "errors has 3 rows, but needs 2")
  end subroutine scores_refuse_bad_input

  subroutine distributions_refuse_bad_input()
    type(emuq_dist) :: dist(1)
    integer :: ancestors(9)
    dist = emuq_normal(0.0_dp, -1.0_dp)
    out(1) = dist(1)%cdf(0.0_dp, stat, errmsg)
    call refused(EMUQ_ERROR_VALUE, "sd")
    call emuq_latin_hypercube(matrix, dist, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "priors has 1 values, but needs 3")
    call emuq_resample(y, ancestors, 0.5_dp, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "ancestors has 9 values, but needs 10")
  end subroutine distributions_refuse_bad_input

  subroutine rejection_refuses_bad_input()
    type(emuq_rejection), target :: abc
    type(emuq_request) :: request
    type(emuq_dist) :: priors(1)
    priors = emuq_uniform(0.0_dp, 1.0_dp)
    call abc%run(identity, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "the object is empty")
    call abc%init(priors, y, scale=short, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "scale has 9 values, but needs 10")
    call abc%init(priors, y, distance="manhattan", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "distance is 'manhattan'")
    call abc%init(priors, y, tolerance=emuq_nan(), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "tolerance")
    call abc%init(priors, y(:1), batch=10)
    call abc%tell(request, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "ask first")
    call check(abc%ask(request), "there is a request")
    call request%normal(short, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "x has 9 runs, but needs 10")
    call request%normal(short, first=3, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "from run 3 to 11")
    call abc%tell(request, first=0, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "first is 0")
    request%output = 0
    call abc%tell(request, last=4)
    call abc%tell(request, first=4, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "run 4")
  end subroutine rejection_refuses_bad_input

  subroutine filters_refuse_bad_input()
    type(emuq_filter) :: filter
    call filter%init(0, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "particles")
    call filter%init(10)
    call filter%update(short, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "log_density has 9 values, but needs 10")
    call filter%moments(out(1), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "x is needed")
    call filter%run(y, first_level, next_level, normal_noise, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "give init a dim")
    call filter%update(y)
    call filter%update(y, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "resample")
    call filter%resample(matrix, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "x has 3 particles, but needs 10")
    call filter%init(10, dim=1, times=5)
    call filter%run(y, first_level, next_level, normal_noise, matrix, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "mean has 3 rows, but needs 1")
    call filter%run(y, first_level, next_level, normal_noise, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y goes past time 5")
  end subroutine filters_refuse_bad_input

end program test_refusals
