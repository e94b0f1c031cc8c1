!> Prints the numbers that every language must agree on. The argument is an emulator's file.
program agreement
  use emuq
  implicit none

  integer, parameter :: dp = emuq_dp
  character(len=*), parameter :: digits = "(es24.16e3)"

  call predict()
  call reject()
  call filter_series()

contains

  subroutine predict()
    real(dp), parameter :: x(3, 3) = reshape([1, 2, 3, 5, 5, 5, 9, 1, 7]/10.0_dp, [3, 3])
    type(emuq_gp) :: gp
    real(dp) :: mean(3), variance(3)
    character(len=4096) :: file
    call get_command_argument(1, file)
    call gp%load(file)
    call gp%predict(x, mean, variance)
    call show([mean, sqrt(variance)])
  end subroutine predict

  subroutine reject()
    type(emuq_rejection), target :: abc
    type(emuq_rejection_info) :: info
    type(emuq_request) :: request
    real(dp), allocatable :: theta(:, :)
    call abc%init([emuq_uniform(-10.0_dp, 10.0_dp)], [2.0_dp], draws=5, tolerance=1.0_dp, seed=42)
    do while (abc%ask(request))
      call request%normal(request%output)
      request%output = request%input + request%output
      call abc%tell(request)
    end do
    call abc%draws(theta)
    info = abc%info()
    call show([theta, real(info%simulations, dp)])
  end subroutine reject

  subroutine filter_series()
    real(dp), parameter :: y(4) = [0.5_dp, -0.25_dp, 0.0_dp, 1.5_dp]
    integer, parameter :: missing = 3
    type(emuq_filter), target :: filter
    type(emuq_request) :: request
    real(dp) :: mean
    call filter%init(particles=100, dim=1, times=size(y), seed=42)
    do while (filter%ask(request))
      if (request%task /= EMUQ_TASK_WEIGH) then
        call request%normal(request%output)
        if (request%task == EMUQ_TASK_STEP) request%output = request%input + request%output
      else if (request%time == missing) then
        call filter%tell(request, EMUQ_RUN_MISSING)
        cycle
      else
        request%output = -0.5_dp*(y(request%time) - request%input)**2
      end if
      call filter%tell(request)
    end do
    call filter%moments(mean)
    call show([filter%log_likelihood(), mean])
  end subroutine filter_series

  subroutine show(numbers)
    real(dp), intent(in) :: numbers(:)
    character(len=24) :: text
    integer :: i
    do i = 1, size(numbers)
      write (text, digits) numbers(i)
      print "(a)", trim(adjustl(text))
    end do
  end subroutine show

end program agreement
