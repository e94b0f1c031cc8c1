!> Prints the numbers that every language must agree on. The argument is an emulator's file.
program agreement
  use emuq
  implicit none

  integer, parameter :: dp = emuq_dp
  character(len=*), parameter :: digits = "(es24.16e3)"
  type(emuq_dist) :: box(2)

  box = emuq_uniform(-5.0_dp, 5.0_dp)
  call predict()
  call reject()
  call filter_series("particle")
  call sample()
  call match()
  call close_in()
  call filter_series("quasi")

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

  subroutine filter_series(method)
    character(len=*), intent(in) :: method
    real(dp), parameter :: y(4) = [0.5_dp, -0.25_dp, 0.0_dp, 1.5_dp]
    integer, parameter :: missing = 3
    type(emuq_filter), target :: filter
    type(emuq_request) :: request
    real(dp) :: mean
    call filter%init(particles=100, dim=1, times=size(y), seed=42, method=method)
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
    call show([filter%log_likelihood()])
    if (method == "particle") call show([mean])
  end subroutine filter_series

  subroutine sample()
    type(emuq_smc) :: smc
    type(emuq_nested) :: nested
    type(emuq_mcmc) :: nuts
    type(emuq_smc_info) :: tempered
    type(emuq_nested_info) :: shrunk
    real(dp), allocatable :: theta(:, :)
    call smc%init(box, seed=42)
    call answer(smc)
    tempered = smc%info()
    call nested%init(box, seed=42)
    call answer(nested)
    shrunk = nested%info()
    call nuts%init(box, gradient=.true., seed=42)
    call answer(nuts)
    call nuts%draws(theta)
    call show([tempered%log_evidence, shrunk%log_evidence, theta(:, 1)])
  end subroutine sample

  subroutine match()
    type(emuq_waves) :: study
    type(emuq_waves_info) :: info
    call study%init(box, [emuq_target(1.0_dp, sd=0.1_dp)], waves=2, runs_per_wave=20, seed=42)
    call answer(study)
    info = study%info()
    call show([real(info%matches, dp), info%volume])
  end subroutine match

  subroutine close_in()
    type(emuq_abc_smc) :: abc
    type(emuq_abc_smc_info) :: info
    real(dp), allocatable :: theta(:, :)
    call abc%init(box, [1.0_dp, 0.0_dp], tolerance=0.5_dp, seed=42)
    call answer(abc)
    call abc%draws(theta)
    info = abc%info()
    call show([real(info%simulations, dp), theta(1, 1)])
  end subroutine close_in

  !> The likelihood of the samplers, and the simulator of the waves and of ABC-SMC.
  subroutine answer(algorithm)
    class(emuq_algorithm), intent(inout), target :: algorithm
    type(emuq_request) :: request
    real(dp) :: a, b
    integer :: i
    do while (algorithm%ask(request))
      do i = 1, request%n
        a = request%input(1, i)
        b = request%input(2, i)
        request%output(1, i) = -0.5_dp*((a - 1)*(a - 1) + 4*(b*b))
        if (request%task == EMUQ_TASK_GRADIENT) request%output(2:, i) = [1 - a, -4*b]
        if (request%task == EMUQ_TASK_SIMULATE) request%output(1, i) = a + b*b
        if (size(request%output, 1) == 2) request%output(2, i) = a - b
      end do
      call algorithm%tell(request)
    end do
  end subroutine answer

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
