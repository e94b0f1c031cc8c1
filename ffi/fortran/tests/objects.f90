!> Copying, saving and loading, and arrays that are not contiguous. This one runs under Valgrind.
program test_objects
  use, intrinsic :: iso_c_binding, only: c_int8_t
  use checks
  use emuq
  use models
  implicit none

  real(dp), parameter :: point(2) = [0.3_dp, 0.6_dp], y(6) = [1120, 1160, 963, 1210, 1160, 1160]
  real(dp) :: x(2, 10)

  call emuq_sobol_points(x)
  call assignment_makes_an_independent_copy()
  call added_runs_give_the_fit_of_them_all()
  call saved_emulators_predict_the_same()
  call a_restarted_filter_carries_on_exactly("sequential")
  call a_restarted_filter_carries_on_exactly("stream")
  call strided_arrays_give_the_same_results()
  call the_raw_interface_reaches_an_object()

contains

  type(emuq_gp) function fitted(k)
    integer, intent(in) :: k
    call fitted%fit(x, waves(k, x), variance=1.0_dp, lengthscale=[0.5_dp], nugget=1e-6_dp)
  end function fitted

  function at_point(gp) result(moments)
    type(emuq_gp), intent(in) :: gp
    real(dp) :: moments(2)
    call gp%predict(point, moments(1), moments(2))
  end function at_point

  subroutine assignment_makes_an_independent_copy()
    type(emuq_gp), allocatable :: original
    type(emuq_gp) :: copies(2)
    type(emuq_filter) :: filter, fork
    real(dp) :: expected(2), before
    allocate (original)
    original = fitted(1)
    expected = at_point(original)
    copies = original
    call original%fit(x, waves(2, x))
    deallocate (original)
    call same(at_point(copies(2)), expected, "a copy outlives its original")
    call filter%init(20, dim=1)
    call filter%run(y(:3), first_level, next_level, normal_noise)
    fork = filter
    before = fork%log_likelihood()
    call filter%run(y(4:), first_level, next_level, normal_noise)
    call same([fork%log_likelihood()], [before], "a copy of a filter stays where it was")
    call fork%run(y(4:), first_level, next_level, normal_noise)
    call same([fork%log_likelihood()], [filter%log_likelihood()], "and then goes the same way")
  end subroutine assignment_makes_an_independent_copy

  subroutine added_runs_give_the_fit_of_them_all()
    type(emuq_gp) :: grown, whole, before
    type(emuq_gp_info) :: info
    real(dp) :: more(2, 40), outputs(40)
    integer :: i
    call emuq_sobol_points(more)
    outputs = waves(1, more)
    grown = fitted(1)
    before = grown
    call grown%add_run(more(:, 11), emuq_nan(), stat, errmsg)
    call refused(EMUQ_ERROR_VALUE, "emuq_gp%add_run")
    call grown%add_run(more(:1, 11), 1.0_dp, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "x has 1 values, but needs 2")
    call same(at_point(grown), at_point(before), "a refused run changes nothing")
    do i = 11, 40
      call grown%add_run(more(:, i), outputs(i))
    end do
    call whole%fit(more, outputs, variance=1.0_dp, lengthscale=[0.5_dp], nugget=1e-6_dp)
    call near([at_point(grown), grown%log_marginal()], [at_point(whole), whole%log_marginal()], &
        "adding runs past the first capacity")
    info = before%info()
    call check(info%runs == 10, "a copy gains no runs")
  end subroutine added_runs_give_the_fit_of_them_all

  subroutine saved_emulators_predict_the_same()
    type(emuq_gp) :: gp, loaded, sent
    type(emuq_filter) :: filter
    integer(c_int8_t), allocatable :: bytes(:)
    character(len=40) :: padded
    padded = "saved.emuq"
    gp = fitted(1)
    call gp%save(padded)
    call loaded%load("saved.emuq")
    call gp%to_bytes(bytes)
    call sent%from_bytes(bytes)
    call same([at_point(loaded), at_point(sent)], [at_point(gp), at_point(gp)], "files and bytes")
    call filter%load("saved.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "holds no filter")
    call loaded%load("absent.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "absent.emuq")
    call gp%save("absent/saved.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "absent/saved.emuq")
    call loaded%from_bytes(bytes(:size(bytes) - 1), stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "file")
    bytes(200) = not(bytes(200))
    call loaded%from_bytes(bytes, stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "checksum")
    call same(at_point(loaded), at_point(gp), "a refused load changes nothing")
  end subroutine saved_emulators_predict_the_same

  subroutine a_restarted_filter_carries_on_exactly(access)
    character(len=*), intent(in) :: access
    type(emuq_filter) :: filter, restarted
    type(emuq_rng) :: rng, same_rng
    real(dp) :: u(2)
    rng = emuq_rng(1)
    call filter%init(20, dim=1)
    call filter%run(y(:3), first_level, next_level, normal_noise)
    open (11, file="restart", access=access, form="unformatted", status="replace", &
        action="readwrite")
    call filter%write(11)
    write (11) rng
    rewind (11)
    call restarted%read(11)
    read (11) same_rng
    call restarted%read(11, stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "unit 11")
    close (11)
    call filter%write(11, stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "unit 11 is not open")
    call filter%run(y(4:), first_level, next_level, normal_noise)
    call restarted%run(y(4:), first_level, next_level, normal_noise)
    call rng%uniform(u(1))
    call same_rng%uniform(u(2))
    call same([restarted%log_likelihood(), u(2)], [filter%log_likelihood(), u(1)], access)
  end subroutine a_restarted_filter_carries_on_exactly

  subroutine strided_arrays_give_the_same_results()
    type(emuq_gp) :: gp(3)
    type(emuq_filter) :: filter
    real(dp) :: table(5, 20), mean(10), variance(10), slopes(2, 10, 2), spaced(4, 10), m(2, 2)
    logical :: keep(10, 2), kept(2, 10)
    table = -1
    table(1:3:2, ::2) = x
    table(2, ::2) = waves(1, x)
    gp(1) = fitted(1)
    call gp(3)%fit(table(1:3:2, ::2), table(2, ::2), variance=1.0_dp, lengthscale=[0.5_dp], &
        nugget=1e-6_dp)
    call gp(1)%predict(x, mean, variance)
    call gp(3)%predict(table(1:3:2, ::2), table(4, 19:1:-2), table(5, ::2))
    call same([table(4, 19:1:-2), table(5, ::2)], [mean, variance], "strided predictions")
    call check(all(table(:, 2::2) < 0), "the gaps are left alone")
    call gp(1)%gradient(x, slopes(:, :, 1), slopes(:, :, 2))
    call gp(3)%gradient(x, spaced(1::2, :), spaced(2::2, :))
    call same([spaced(1::2, :), spaced(2::2, :)], [slopes], "strided gradients")
    call emuq_screen(gp(1:1), x, [1.0_dp], [0.01_dp], keep(:, 1))
    call emuq_screen(gp(::2), table(1:3:2, ::2), [1.0_dp, 1.0_dp], [0.01_dp, 0.01_dp], kept(2, :))
    call check(all(kept(2, :) .eqv. keep(:, 1)) .and. any(keep(:, 1)), "strided screening")
    call filter%init(10)
    call filter%update(table(2, ::2))
    call filter%moments(m(:, 1), x=x)
    call filter%moments(m(:, 2), x=table(1:3:2, ::2))
    call same(m(:, 2), m(:, 1), "strided moments")
    call filter%moments(m(1, 2), x=table(3, ::2))
    call near(m(1, 2), m(2, 1), "the mean of a strided row")
  end subroutine strided_arrays_give_the_same_results

  subroutine the_raw_interface_reaches_an_object()
    type(emuq_gp), target :: gp
    type(emuq_c_call), target :: c
    real(dp) :: log_marginal
    gp = fitted(1)
    call c%attach(gp)
    c%status = emuq_c_gp_log_marginal(c%h, log_marginal)
    call c%finish("log marginal")
    call same([log_marginal], [gp%log_marginal()], "a raw call")
    call check(verify(trim(emuq_version()), "0123456789.") == 0 .and. emuq_version() /= "", &
        "version")
  end subroutine the_raw_interface_reaches_an_object

end program test_objects
