!> Threads can share an emulator, even where the module was compiled without OpenMP.
program test_threads
  use emuq, only: dp => emuq_dp, emuq_gp, emuq_sobol_points
  implicit none

  integer, parameter :: n = 4000
  type(emuq_gp) :: gp
  real(dp) :: x(3, n), alone(2, n), together(2, n)
  integer :: i

  call emuq_sobol_points(x)
  call gp%fit(x(:, :60), sum(sin(3*x(:, :60)), 1))
  do i = 1, n
    call gp%predict(x(:, i), alone(1, i), alone(2, i))
  end do
  !$omp parallel do num_threads(4) schedule(static, 1)
  do i = 1, n
    call gp%predict(x(:, i), together(1, i), together(2, i))
  end do
  !$omp end parallel do
  if (any(abs(together - alone) > 0)) stop 1
end program test_threads
