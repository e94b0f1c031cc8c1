!> Tables, adjustment, checks, summaries and distances, on a linear-Gaussian model.
program test_abc_tables
  use checks
  use emuq
  implicit none

  integer, parameter :: n = 20000
  real(dp), parameter :: observed(2) = [1, 0]
  type(emuq_abc_table) :: table
  type(emuq_abc_check) :: verdict
  type(emuq_rng) :: rng
  real(dp), allocatable :: draws(:, :)
  real(dp) :: theta(1, n), y(2, n)

  ! The second summary is noise, and the posterior is N(1/2, 1/2).
  rng = emuq_rng(1)
  call rng%normal(theta)
  call rng%normal(y)
  y(1, :) = y(1, :) + theta(1, :)
  call an_adjusted_table_is_exact_however_it_is_cut()
  call the_checks_pass_a_true_model_and_fail_a_false_one()
  call model_choice_has_its_closed_form()
  call a_learned_summary_ignores_noise()
  call distances_between_samples_have_their_closed_forms()

contains

  subroutine is_exact(promise)
    character(len=*), intent(in) :: promise
    real(dp) :: m
    m = size(draws)
    ! The fitted slope adds to the error of the mean.
    call within(sum(draws)/m, 0.5_dp, 4.5_dp*sqrt(1/m), promise//" mean")
    call within(sum((draws - 0.5_dp)**2)/m, 0.5_dp, 4.5_dp*sqrt(0.5_dp/m), promise//" variance")
  end subroutine is_exact

  subroutine an_adjusted_table_is_exact_however_it_is_cut()
    type(emuq_abc_table) :: streamed
    real(dp), allocatable :: pieces(:, :), kept(:, :), positions(:), unadjusted(:, :)
    logical :: again
    call table%init(observed, [emuq_normal(0.0_dp, 1.0_dp)], draws=1000, adjustment="linear")
    streamed = table
    call table%fit(theta, y)
    call table%draws(draws, kept, positions=positions, unadjusted=unadjusted)
    call is_exact("the table's")
    call same(unadjusted(1, :), theta(1, nint(positions)), "positions count from 1")
    again = .true.
    do while (again)
      call streamed%add(theta(:, :77), y(:, :77))
      call streamed%save("table.emuq")
      call streamed%load("table.emuq")
      call streamed%add(theta(:, 78:), y(:, 78:))
      call streamed%end_pass(again)
    end do
    call streamed%draws(pieces)
    call same(pieces(1, :), draws(1, :), "a streamed table")
    call check(streamed%message() == table%message(), "and its verdict")

    call emuq_abc_adjust(theta, y, observed, draws, method="ridge", check=verdict)
    call is_exact("every run's adjusted")
    call check(verdict%passed .and. verdict%test == EMUQ_ABC_TEST_ADJUSTMENT, "its check")
    call emuq_abc_adjust(theta, y(:, :9), observed, draws, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "y has 9 columns")
    call streamed%init(observed, adjustment="loess", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "adjustment is 'loess'")
  end subroutine an_adjusted_table_is_exact_however_it_is_cut

  subroutine the_checks_pass_a_true_model_and_fail_a_false_one()
    type(emuq_c_abc_band), allocatable :: bands(:)
    real(dp), allocatable :: tolerances(:), means(:, :), ranks(:, :), statistics(:)
    call table%check_tolerance(verdict, tolerances, means)
    call check(verdict%passed .and. tolerances(4) < tolerances(1), "the tolerance is small enough")
    call within(means(1, 4), 0.5_dp, 4.5_dp*sqrt(1/125.0_dp), "the closest eighth")
    call table%check_coverage(verdict, ranks)
    call check(verdict%passed .and. size(ranks) == verdict%count, "intervals cover")
    call table%check_fit(verdict, statistics=statistics)
    call check(verdict%passed .and. .not. any(emuq_is_nan(statistics)), "the model fits")
    call emuq_check_predictive(y, observed, verdict, bands)
    call check(verdict%passed, "the data are predicted")
    call within(bands(2)%upper, 1.96_dp, 4.5_dp*0.019_dp, "a band's upper end")

    table%warn = .false.
    call table%init([0.0_dp, 9.0_dp])
    call table%fit(theta, y)
    call table%check_fit(verdict)
    call check(verdict%finding == EMUQ_ABC_MISFIT .and. verdict%worst == 2, "a misfit is found")
    call emuq_check_predictive(y, [0.0_dp, 9.0_dp], verdict, warn=.false.)
    call check(.not. verdict%passed .and. verdict%worst == 2, "and is not predicted")
  end subroutine the_checks_pass_a_true_model_and_fail_a_false_one

  !> N(0, 1) against N(2, 1), at 0.5, has odds of e. A tenth of the first model's runs fail.
  subroutine model_choice_has_its_closed_form()
    type(emuq_c_abc_chance), allocatable :: chances(:)
    type(emuq_abc_table_info) :: info
    real(dp), allocatable :: matrix(:, :), model(:, :), summary(:, :)
    allocate (model(1, n), summary(1, n))
    model = 1
    model(1, 2::2) = 2
    summary(1, :) = y(2, :) + 2*(model(1, :) - 1)
    summary(1, 1::20) = emuq_nan()
    call table%init([0.5_dp], models=2, draws=1000)
    call table%fit(model, summary)
    call table%choose(chances, weights=[1.0_dp, 2.0_dp])
    call within(chances(1)%probability, 1/(1 + 2*exp(-1.0_dp)), 4.5_dp*0.017_dp, "model 1's chance")
    info = table%info()
    call check(all(chances%failed == [1000, 0]) .and. info%failed == 1000, "failures by model")
    call table%confusion(matrix, verdict)
    call within(matrix(1, 2), 0.1587_dp, 4.5_dp*sqrt(0.14_dp/verdict%count), "the confusion")
    call table%choose(chances, weights=[1.0_dp], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "weights has 1 values, but needs 2")
  end subroutine model_choice_has_its_closed_form

  subroutine a_learned_summary_ignores_noise()
    type(emuq_summary_map) :: map
    type(emuq_summary_map_info) :: info
    real(dp), allocatable :: scale(:), explained(:)
    real(dp) :: mapped(1, 3)
    call map%fit(y, theta)
    call map%predict(reshape([0, 0, 1, 0, 0, 1]*1.0_dp, [2, 3]), mapped)
    call near(mapped(1, 2:) - mapped(1, 1), [0.5_dp, 0.0_dp], "the slopes", 4.5_dp*0.005_dp)
    call map%describe(explained=explained, check=verdict)
    call within(explained(1), 0.5_dp, 4.5_dp*0.005_dp, "the share explained")
    call map%fit(y)
    call map%describe(scale=scale)
    call near(scale, [sqrt(2.0_dp), 1.0_dp], "robust scales", 4.5_dp*0.0083_dp)
    info = map%info()
    call check(info%scaling == EMUQ_MAP_ROBUST .and. info%outputs == 2, "the default map")
  end subroutine a_learned_summary_ignores_noise

  subroutine distances_between_samples_have_their_closed_forms()
    real(dp) :: distances(2), samples(3, 2), clouds(2, 5, 1)
    samples(:, 1) = [3, 1, 8]
    samples(:, 2) = emuq_nan()
    call emuq_sample_distance([1.0_dp, 2.0_dp, 3.0_dp], samples, distances, order=2)
    call near(distances(1), sqrt(26/3.0_dp), "sorted values are paired")
    call check(emuq_is_nan(distances(2)), "a failed run stays one")
    clouds(:, :, 1) = y(:, :5) + spread([3, 4], 2, 5)
    call emuq_sample_distance(y(:, :5), clouds, distances(:1))
    call near(distances(1), 5.0_dp, "a shift")
    call emuq_sample_distance(y(:, :5), clouds, distances, "mmd", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "distances has 2 values")
  end subroutine distances_between_samples_have_their_closed_forms

end program test_abc_tables
