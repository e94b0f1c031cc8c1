!> Emulators, against the reference values and the hard inputs.
program test_emulation
  use checks
  use emuq
  use models, only: waves
  implicit none

  type(emuq_gp) :: gp
  type(emuq_gp_info) :: info
  real(dp), allocatable :: test(:, :)
  real(dp) :: mean, variance

  call fits_match_the_reference()
  call predictions_match_the_reference()
  call leave_one_out_matches_the_reference()
  call degenerate_data_are_handled()
  call repeated_inputs_are_handled()
  call variances_survive_a_nearly_singular_covariance()
  call a_default_fit_predicts_a_smooth_function()
  call gradients_and_draws_agree_with_predictions()
  call an_export_predicts_within_its_stated_error()

contains

  !> Fits the model that a row of a reference table names.
  subroutine fit_reference(row)
    character(len=*), intent(in) :: row(:)
    real(dp), allocatable :: train(:, :), x(:, :), y(:)
    call read_numbers("gp_"//trim(row(1))//"_train", train)
    call read_numbers("gp_"//trim(row(1))//"_test", test)
    allocate (x(size(test, 1), size(train, 2)), y(size(train, 2)))
    x(:, :) = train(:size(x, 1), :)
    y(:) = train(size(train, 1), :)
    if (row(1) == "d1") then
      call gp%fit(x, y, row(2), row(3), variance=1.5_dp, lengthscale=[0.2_dp], nugget=1e-4_dp)
    else
      call gp%fit(x, y, row(2), row(3), 2.0_dp, [0.5_dp, 1.5_dp, 25.0_dp], 1e-2_dp)
    end if
    info = gp%info()
    call check(info%kernel == row(2) .and. info%trend == row(3), "info names the model")
  end subroutine fit_reference

  real(dp) function element(values, i)
    real(dp), intent(in) :: values(:)
    integer, intent(in) :: i
    element = values(i)
  end function element

  subroutine fits_match_the_reference()
    character(len=60), allocatable :: rows(:, :)
    character(len=60) :: name
    real(dp) :: found
    integer :: i
    call read_table("gp_fit", rows)
    do i = 1, size(rows, 2)
      call fit_reference(rows(:, i))
      name = rows(4, i)
      if (name == "log_marginal") then
        found = gp%log_marginal()
      else if (name(:4) == "beta") then
        found = element(gp%coefficients(), nint(number(name(5:))) + 1)
      else if (name(:17) == "d_log_lengthscale") then
        found = element(gp%log_marginal_gradient(), nint(number(name(18:))))
      else if (name(:5) == "d_log") then
        found = element(gp%log_marginal_gradient(), info%dim + merge(2, 1, name == "d_log_nugget"))
      else
        cycle
      end if
      call near(found, number(rows(5, i)), name)
    end do
  end subroutine fits_match_the_reference

  subroutine predictions_match_the_reference()
    character(len=60), allocatable :: rows(:, :)
    real(dp) :: means(5), variances(5), covariance(5, 5), expected(3)
    integer :: i, point
    call read_table("gp_predict", rows)
    do i = 1, size(rows, 2)
      call fit_reference(rows(:, i))
      point = nint(number(rows(4, i))) + 1
      expected = number(rows(5:7, i))
      call gp%predict(test, means, variances)
      call near([means(point), variances(point)], expected(:2), "a batch")
      call gp%predict(test(:, point), mean, variance)
      call near([mean, variance], expected(:2), "one point")
      call gp%predict(test, means)
      call gp%predict(test(:, point), mean)
      call near([means(point), mean], expected([1, 1]), "the mean alone")
      call gp%covariance(test, means, covariance)
      call near([means(point), covariance(point, point), covariance(1, point)], expected, "joint")
    end do
  end subroutine predictions_match_the_reference

  subroutine leave_one_out_matches_the_reference()
    character(len=60), allocatable :: rows(:, :)
    real(dp) :: means(12), variances(12)
    integer :: i, point
    call read_table("gp_loo", rows)
    do i = 1, size(rows, 2)
      call fit_reference(rows(:, i))
      point = nint(number(rows(4, i))) + 1
      call gp%leave_one_out(means(:info%runs), variances(:info%runs))
      call near([means(point), variances(point)], number(rows(5:6, i)), "leave-one-out")
    end do
  end subroutine leave_one_out_matches_the_reference

  !> A squared-exponential kernel with unit variance and no trend.
  subroutine fit_plain(x, y, lengthscale, nugget)
    real(dp), intent(in) :: x(:), y(:), lengthscale, nugget
    call gp%fit(x, y, "se", "zero", 1.0_dp, lengthscale, nugget)
  end subroutine fit_plain

  subroutine expect(x, expected_mean, expected_variance, promise)
    real(dp), intent(in) :: x, expected_mean, expected_variance
    character(len=*), intent(in) :: promise
    call gp%predict([x], mean, variance)
    call near([mean, variance], [expected_mean, expected_variance], promise, 1e-6_dp)
  end subroutine expect

  subroutine degenerate_data_are_handled()
    real(dp) :: x(3, 10), means(3), variances(3)
    integer :: i
    call gp%fit([(i/4.0_dp, i=0, 4)], spread(7.3_dp, 1, 5), kernel="se")
    call gp%predict([-1.0_dp, 0.3_dp, 5.0_dp], means, variances)
    call near(means, spread(7.3_dp, 1, 3), "constant outputs give a constant mean")
    call check(all(variances >= 0 .and. variances <= huge(mean)), "and a finite variance")
    call fit_plain([0.5_dp], [2.0_dp], 1.0_dp, 0.0_dp)
    call expect(1.5_dp, 1.2130613_dp, 0.6321206_dp, "one run")
    call fit_plain([0.0_dp], [1.0_dp], 1.0_dp, 0.25_dp)
    call expect(0.0_dp, 0.8_dp, 0.2_dp, "at a noisy run the variance is the function's")
    call expect(1e-9_dp, 0.8_dp, 0.2_dp, "and it is the same beside it")
    info = gp%info()
    call near(variance + info%nugget, 0.45_dp, "a new observation's variance")

    call emuq_sobol_points(x)
    call gp%fit(x(:, :0), waves(1, x(:, :0)), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "0")
    call gp%fit(x(:, :3), waves(1, x(:, :3)), trend="linear", stat=stat, errmsg=errmsg)
    call check(stat < 0 .and. index(errmsg, "trend") > 0, "too few runs for the trend: "//errmsg)
    x(2, :) = 5
    call gp%fit(x, waves(1, x), trend="linear", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_NUMERICAL, "input 2")
  end subroutine degenerate_data_are_handled

  subroutine repeated_inputs_are_handled()
    real(dp), parameter :: x(4) = [0.0_dp, 0.5_dp, 0.5_dp, 1.0_dp]
    real(dp), parameter :: equal(4) = [0, 1, 1, 0], unequal(4) = [0.0_dp, 0.9_dp, 1.1_dp, 0.0_dp]
    call fit_plain(x, equal, 0.3_dp, 0.0_dp)
    call expect(0.25_dp, 0.593761_dp, 0.190071_dp, "a repeat changes nothing")
    call fit_plain(x + [0.0_dp, 0.0_dp, 1e-12_dp, 0.0_dp], equal, 0.3_dp, 0.0_dp)
    call expect(0.25_dp, 0.593761_dp, 0.190071_dp, "nor does a near repeat")
    call fit_plain(x, unequal, 0.3_dp, 0.01_dp)
    call expect(0.5_dp, 0.9943333_dp, 0.00497167_dp, "noisy repeats are averaged")
    call gp%fit(x, unequal, "se", "zero", 1.0_dp, 0.3_dp, 0.0_dp, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_NUMERICAL, "nugget")
  end subroutine repeated_inputs_are_handled

  subroutine variances_survive_a_nearly_singular_covariance()
    real(dp), parameter :: at(1, 2) = reshape([0.55_dp, 1.5_dp], [1, 2])
    real(dp), parameter :: exact(2) = [2.487e-9_dp, 5.288e-6_dp], ones(2) = 1
    real(dp) :: x(11), means(2), variances(2), covariance(2, 2)
    integer :: i
    x = [(i/10.0_dp, i=0, 10)]
    call gp%fit(x, x, "se", "zero", variance=100.0_dp, lengthscale=5.0_dp, nugget=1e-8_dp)
    call gp%predict(at, means, variances)
    call gp%covariance(at, means, covariance)
    call near(variances/exact, ones, "tiny variances", 0.01_dp)
    call near([covariance(1, 1), covariance(2, 2)]/exact, ones, "a tiny covariance", 0.01_dp)
  end subroutine variances_survive_a_nearly_singular_covariance

  subroutine a_default_fit_predicts_a_smooth_function()
    real(dp) :: x(2, 40), fresh(2, 50), means(50)
    real(dp), allocatable :: kept_x(:, :), kept_y(:)
    logical :: outside(50), flag
    call emuq_latin_hypercube(x)
    call emuq_sobol_points(fresh, seed=1)
    call gp%fit(x, waves(2, x))
    call gp%predict(fresh, means, outside=outside)
    call near(means, waves(2, fresh), "held-out points", 0.01_dp)
    call check(all(outside .eqv. any(fresh < spread(minval(x, 2), 2, 50) .or. &
        fresh > spread(maxval(x, 2), 2, 50), 1)), "outside flags points beyond the runs")
    call gp%predict([0.5_dp, 1.5_dp], mean, outside=flag)
    call check(flag, "and one such point")
    call gp%training(kept_x, kept_y)
    call same([kept_x, kept_y], [x, waves(2, x)], "the runs are kept in order")
    call gp%fit(x, waves(2, x), lengthscale=[EMUQ_ESTIMATE, 0.75_dp], restarts=1)
    info = gp%info()
    call check(info%converged .and. info%evaluations > 0, "a free length scale is searched for")
    call near(element(gp%lengthscale(), 2), 0.75_dp, "a fixed one is left alone")
  end subroutine a_default_fit_predicts_a_smooth_function

  subroutine gradients_and_draws_agree_with_predictions()
    real(dp), parameter :: h = 1e-5_dp
    real(dp) :: of_mean(3, 5), of_variance(3, 5), alone(3, 5), moved(3, 5), m(5, 2), v(5, 2)
    real(dp) :: values(5, 1000), jitter
    type(emuq_rng) :: rng
    integer :: j
    call fit_reference([character(len=8) :: "d3", "matern52", "linear"])
    call gp%gradient(test, of_mean, of_variance)
    call gp%gradient(test, alone)
    call near([alone], [of_mean], "the mean's gradient alone")
    do j = 1, 3
      moved = test
      moved(j, :) = test(j, :) + h
      call gp%predict(moved, m(:, 1), v(:, 1))
      moved(j, :) = test(j, :) - h
      call gp%predict(moved, m(:, 2), v(:, 2))
      call near(of_mean(j, :), (m(:, 1) - m(:, 2))/(2*h), "the mean's gradient", 1e-6_dp)
      call near(of_variance(j, :), (v(:, 1) - v(:, 2))/(2*h), "the variance's gradient", 1e-6_dp)
    end do
    rng = emuq_rng(1)
    call gp%draw(test, rng, values, jitter)
    call gp%predict(test, m(:, 1), v(:, 1))
    do j = 1, 5
      call within(sum((values(j, :) - m(j, 1))**2)/1000/(v(j, 1) + jitter), 1.0_dp, &
          4.5_dp*sqrt(2/1000.0_dp), "the spread of draws about the mean")
    end do
  end subroutine gradients_and_draws_agree_with_predictions

  subroutine an_export_predicts_within_its_stated_error()
    type(emuq_gp) :: small
    type(emuq_gp_export_info) :: report
    real(dp) :: m(5, 2), v(5, 2)
    logical :: outside(5, 2)
    character(len=200) :: line
    call fit_reference([character(len=8) :: "d3", "matern52", "constant"])
    call gp%predict(test, m(:, 1), v(:, 1), outside(:, 1))
    call gp%export(small, report=report)
    call small%predict(test, m(:, 2), v(:, 2), outside(:, 2))
    call near([m(:, 2), v(:, 2)], [m(:, 1), v(:, 1)], "single precision", 1e-4_dp)
    call check(all(outside(:, 1) .eqv. outside(:, 2)), "the same points are outside")
    call check(report%mean_error > 0 .and. report%mean_error < 1e-4_dp, "the error is reported")
    call small%predict([1e300_dp, 0.0_dp, 0.0_dp], mean, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "emuq_gp%predict")
    call gp%export(small, tolerance=1e-12_dp, stat=stat, errmsg=errmsg)
    call check(stat == EMUQ_ERROR_NUMERICAL .and. errmsg(:15) == "emuq_gp%export:" .and. &
        len_trim(errmsg) > 30, "an export that is not close enough is refused")
    call gp%export(small, precision=64, contents="mean_only")
    call small%predict(test, m(:, 2))
    call near(m(:, 2), m(:, 1), "a mean-only copy")
    call small%predict(test, m(:, 2), v(:, 2), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "mean")
    call small%write_source("model.rs", "MODEL", "rust")
    open (21, file="model.rs", status="old", action="read")
    line = ""
    do while (index(line, "pub static MODEL") == 0)
      read (21, "(a)") line
    end do
    close (21)
    call small%write_source("model.c", "model")
  end subroutine an_export_predicts_within_its_stated_error

end program test_emulation
