!> Emulators of any size and number of outputs, their names and their files.
program test_any_emulator
  use checks
  use emuq
  implicit none

  type(emuq_emulator) :: emulator
  type(emuq_emulator_info) :: info
  real(dp) :: x(2, 40), y(2, 40), points(2, 50), truth(2, 50)

  call emuq_latin_hypercube(x)
  call emuq_sobol_points(points, [emuq_uniform([0.1_dp, 0.1_dp], [0.9_dp, 0.9_dp])])
  y = both(x)
  truth = both(points)
  call a_stated_model_matches_the_reference()
  call the_default_fit_finds_the_active_input()
  call a_sparse_fit_predicts()
  call outputs_are_fitted_named_and_saved()
  call parts_can_be_joined_and_taken_out()
  call outputs_can_share_a_factor()
  call mistakes_are_refused()

contains

  pure function both(at)
    real(dp), intent(in) :: at(:, :)
    real(dp) :: both(2, size(at, 2))
    both(1, :) = sin(3*at(1, :)) + at(2, :)**2
    both(2, :) = exp(at(1, :))
  end function both

  subroutine a_stated_model_matches_the_reference()
    real(dp), parameter :: z = 1.959963984540054_dp
    character(len=60), allocatable :: rows(:, :)
    real(dp), allocatable :: train(:, :), test(:, :), means(:, :), variances(:, :), values(:, :)
    real(dp) :: mean(5), variance(5), noisy(5), upper(5), covariance(5, 5), expected(3)
    type(emuq_rng) :: rng
    integer :: i, k, compared
    call read_numbers("gp_d1_train", train)
    call read_numbers("gp_d1_test", test)
    call emulator%fit((train(1:1, :)), (train(2, :)), "se", "linear", 1.5_dp, [0.2_dp], 1e-4_dp)
    call emulator%predict(test, mean, noisy, with_noise=.true.)
    call emulator%covariance(test, mean, covariance)
    call emulator%predict(test, mean, variance)
    call emulator%quantile(test, 0.975_dp, upper)
    call near(noisy, variance + 1e-4_dp, "a new run has the nugget too")
    allocate (values(5, 4000))
    rng = emuq_rng(1)
    call emulator%draw(test, rng, values)
    compared = 0
    call read_table("gp_predict", rows)
    do i = 1, size(rows, 2)
      if (rows(1, i) /= "d1" .or. rows(2, i) /= "se" .or. rows(3, i) /= "linear") cycle
      k = nint(number(rows(4, i))) + 1
      expected = number(rows(5:7, i))
      call near([mean(k), variance(k), covariance(k, 1)], expected, "moments")
      call near(upper(k), expected(1) + z*sqrt(expected(2)), "quantiles", 1e-7_dp)
      call within(sum(values(k, :))/4000, expected(1), 4*sqrt(expected(2)/4000), "draws")
      compared = compared + 1
    end do
    call emulator%leave_one_out(means, variances)
    call read_table("gp_loo", rows)
    do i = 1, size(rows, 2)
      if (rows(1, i) /= "d1" .or. rows(2, i) /= "se" .or. rows(3, i) /= "linear") cycle
      k = nint(number(rows(4, i))) + 1
      call near([means(1, k), variances(1, k)], number(rows(5:6, i)), "leaving one out", 1e-7_dp)
      compared = compared + 1
    end do
    call check(compared == 5 + size(train, 2), "every point has a reference value")
  end subroutine a_stated_model_matches_the_reference

  subroutine the_default_fit_finds_the_active_input()
    type(emuq_gp) :: gp
    type(emuq_gp_choices_info) :: choices
    real(dp) :: mean(50), lower(2), upper(2)
    call emulator%fit(x, (y(2, :)))
    call emulator%predict(points, mean)
    call near(mean, truth(2, :), "the default fit", 1e-3_dp)
    call emulator%range(lower, upper)
    call same([lower, upper], [minval(x, 2), maxval(x, 2)], "the range")
    call gp%fit(x, (y(2, :)))
    call check(gp%summary() == emulator%summary(), "both types choose alike")
    call check(len(gp%summary()) > 10, "there is a summary")
    call near(gp%activity(), [1.0_dp, 0.0_dp], "activity", 1e-3_dp)
    call gp%fit(x, exp(8*x(1, :) + x(2, :)), kernel="se", transforms=.true.)
    choices = gp%choices()
    call check(choices%bend > 1, "a steep output is transformed on request")
  end subroutine the_default_fit_finds_the_active_input

  subroutine a_sparse_fit_predicts()
    real(dp) :: many(2, 600), outputs(2, 600), mean(50)
    type(emuq_gp) :: gp
    call emuq_sobol_points(many, seed=1)
    outputs = both(many)
    call emulator%fit(many, (outputs(1, :)), method="sparse", inducing=60)
    call emulator%save("sparse.emuq")
    call emulator%load("sparse.emuq")
    call emulator%predict(points, mean)
    call near(mean, truth(1, :), "a sparse fit", 1e-2_dp)
    call gp%load("sparse.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "use an emuq_emulator")
  end subroutine a_sparse_fit_predicts

  subroutine outputs_are_fitted_named_and_saved()
    type(emuq_emulator) :: loaded
    type(emuq_rng) :: rng
    character(len=8), allocatable :: inputs(:), outputs(:)
    character(len=4), allocatable :: short(:), shorter(:)
    real(dp) :: gappy(2, 40), mean(2, 50), median(2, 50), values(2, 50, 2)
    gappy = y
    gappy(1, 7) = emuq_nan()
    call emulator%fit(x, gappy, input_names=["depth", "k    "], output_names=["flux ", "store"])
    call emulator%save("named.emuq")
    call loaded%load("named.emuq")
    info = loaded%info()
    call check(all([info%dim, info%outputs, info%parts] == 2), "the sizes")
    call loaded%names(inputs, outputs)
    call check(all([inputs, outputs] == ["depth", "k    ", "flux ", "store"]), "the names")
    call loaded%predict(points, mean)
    call loaded%quantile(points, 0.5_dp, median)
    rng = emuq_rng(2)
    call loaded%draw(points, rng, values)
    call near([mean, median, values], [truth, truth, truth, truth], "each output", 1e-2_dp)
    call loaded%names(short, shorter, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "the name 'depth' needs a length of 5")
  end subroutine outputs_are_fitted_named_and_saved

  subroutine parts_can_be_joined_and_taken_out()
    type(emuq_gp) :: parts(2), copy
    character(len=8), allocatable :: inputs(:), outputs(:)
    real(dp) :: mean(2, 50), alone(50), again(50)
    call parts(1)%fit(x, (y(1, :)), "se")
    call emulator%join(parts, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_STATE, "is empty")
    call parts(2)%fit(x(:, :20), (y(2, :20)), "matern52")
    call emulator%join(parts, output_names=["a", "b"])
    call emulator%names(inputs, outputs)
    call check(size(inputs) == 0 .and. all(outputs == ["a", "b"]), "only the outputs have names")
    call emulator%predict(points, mean)
    call emulator%part(2, copy)
    call parts(2)%predict(points, alone)
    call copy%predict(points, again)
    call near([mean(2, :), again], [alone, alone], "a part is unchanged")
    call emulator%part(3, copy, stat, errmsg)
    call check(stat < 0, "there is no third part")
  end subroutine parts_can_be_joined_and_taken_out

  subroutine outputs_can_share_a_factor()
    real(dp) :: mean(2, 50), variance(2, 50), scaled(2, 40), process(2)
    scaled(1, :) = y(1, :)
    scaled(2, :) = 3*y(1, :)
    call emulator%fit_shared(x, scaled)
    call emulator%predict(points, mean, variance)
    call near(mean(2, :), 3*truth(1, :), "shared outputs", 1e-2_dp)
    call near(variance(2, :)/variance(1, :), spread(9.0_dp, 1, 50), "their variances", 1e-3_dp)
    process = emulator%variances()
    call near(process(2)/process(1), 9.0_dp, "their process variances", 1e-3_dp)
  end subroutine outputs_can_share_a_factor

  subroutine mistakes_are_refused()
    type(emuq_emulator) :: empty
    real(dp) :: mean(50), wide(3, 50)
    call emulator%predict(points, mean, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "mean has room for one output, but the emulator has 2")
    call emulator%predict(points, wide, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "mean has 3 rows, but needs 2")
    call emulator%fit(x, x(1, :) + 1, method="fast", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "automatic, exact, sparse")
    info = emulator%info()
    call check(info%outputs == 2, "a refused fit changes nothing")
    call check(empty%summary(stat, errmsg) == "", "an empty emulator has no summary")
    call refused(EMUQ_ERROR_STATE, "empty")
  end subroutine mistakes_are_refused

end program test_any_emulator
