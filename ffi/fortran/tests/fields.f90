!> Karhunen-Loeve expansions, and emulators of fields.
program test_fields
  use checks
  use emuq
  implicit none

  type(emuq_expansion) :: expansion
  type(emuq_expansion_info) :: info
  real(dp), allocatable :: basis(:, :), variances(:), centre(:), remainder(:)
  real(dp) :: grid(1, 30)
  integer :: i

  grid(1, :) = [((i - 0.5_dp)/30, i=1, 30)]
  call a_matrix_has_its_known_modes()
  call a_kernel_is_rebuilt_by_its_modes()
  call a_field_of_two_modes_is_emulated()

contains

  subroutine a_matrix_has_its_known_modes()
    real(dp) :: field(2, 1), coefficient(1, 1)
    call expansion%of_matrix(reshape([2, 1, 1, 2]*1.0_dp, [2, 2]), [5.0_dp, 6.0_dp], modes=1)
    call expansion%save("expansion.emuq")
    call expansion%load("expansion.emuq")
    call expansion%modes(basis, variances, centre, remainder)
    info = expansion%info()
    call near([variances, info%share, centre], [3.0_dp, 0.75_dp, 5.0_dp, 6.0_dp], "eigenvalues")
    call near([basis**2, remainder], [1.5_dp, 1.5_dp, 0.5_dp, 0.5_dp], "the mode and the rest")
    coefficient = 2
    call expansion%fields(coefficient, field)
    call near([field], centre + 2*basis(:, 1), "a field")
    call expansion%coefficients(field, coefficient)
    call near(coefficient(1, 1), 2.0_dp, "its coefficient")
  end subroutine a_matrix_has_its_known_modes

  subroutine a_kernel_is_rebuilt_by_its_modes()
    call expansion%of_kernel(grid, "exponential", 2.0_dp, [0.3_dp], modes=30, &
        weights=spread(1/30.0_dp, 1, 30))
    call expansion%modes(basis, variances)
    call near(matmul(basis, basis(1, :)), 2*exp((grid(1, 1) - grid(1, :))/0.3_dp), "covariances")
    call near(sum(variances), 2.0_dp, "the eigenvalues sum to the weighted variance")
    call expansion%of_kernel(grid, "linear", 2.0_dp, [0.3_dp], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "cauchy, exponential")
  end subroutine a_kernel_is_rebuilt_by_its_modes

  function field_at(x) result(field)
    real(dp), intent(in) :: x(:)
    real(dp) :: field(30)
    field = sin(2*x(1))*grid(1, :) + x(2)**2*cos(5*grid(1, :))
  end function field_at

  subroutine a_field_of_two_modes_is_emulated()
    type(emuq_emulator) :: emulator, parts(2)
    character(len=8), allocatable :: inputs(:), outputs(:)
    real(dp) :: x(2, 25), fields(30, 25), coefficients(2, 25), point(2, 1), mean(30, 1)
    call emuq_latin_hypercube(x)
    do i = 1, 25
      fields(:, i) = field_at(x(:, i))
    end do
    point(:, 1) = [0.3_dp, 0.6_dp]
    call emulator%fit_components(x, fields)
    call emulator%predict(point, mean)
    call near([mean], field_at(point(:, 1)), "principal components", 1e-2_dp)
    call emulator%modes(basis, mean=centre)
    call check(all(shape(basis) == [30, 2]), "the emulator has two modes")
    call near(centre, sum(fields, 2)/25, "its mean field")
    call expansion%of_samples(fields)
    info = expansion%info()
    call check(info%modes == 2 .and. info%values == 30, "two modes are found")
    call expansion%coefficients(fields, coefficients)
    do i = 1, 2
      call parts(i)%fit(x, (coefficients(i, :)), "se")
    end do
    call emulator%join(parts, ["speed", "angle"], expansion=expansion)
    call emulator%names(inputs, outputs)
    call check(all(inputs == ["speed", "angle"]) .and. size(outputs) == 0, "a field takes names")
    call emulator%set_names(["speed"], stat=stat)
    call check(stat < 0, "each input needs one")
    call emulator%set_names(["u", "v"])
    call emulator%names(inputs, outputs)
    call check(all(inputs == ["u", "v"]), "they can be changed")
    call emulator%predict(point, mean)
    call near([mean], field_at(point(:, 1)), "joined components", 1e-2_dp)
  end subroutine a_field_of_two_modes_is_emulated

end program test_fields
