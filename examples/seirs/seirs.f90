! An SEIRS epidemic with a changing infection rate: the problem of the hmer workshop
! (github.com/Danny-sc/determ_workshop). It reads params.nml and writes out.txt, and knows nothing
! of emuq.
program seirs
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none

  interface
    function c_sleep(seconds) result(left) bind(c, name="sleep")
      import :: c_int
      implicit none
      integer(c_int), value, intent(in) :: seconds
      integer(c_int) :: left
    end function c_sleep
  end interface

  integer, parameter :: dp = kind(1.0d0), input = 10, output = 11
  integer, parameter :: days(6) = [25, 40, 100, 200, 300, 350]
  real(dp) :: b, mu, beta1, beta2, beta3, epsilon, alpha, gamma, omega
  real(dp) :: stop_rate = 0, nan_rate = 0, cut_rate = 0, hang_rate = 0
  integer :: seed = 1
  namelist /population/ b, mu
  namelist /disease/ beta1, beta2, beta3, epsilon, alpha, gamma, omega
  namelist /faults/ seed, stop_rate, nan_rate, cut_rate, hang_rate

  real(dp) :: infectious(size(days)), recovered(size(days)), luck
  character(len=:), allocatable :: text
  integer :: fault

  open (input, file="params.nml", status="old", action="read")
  read (input, nml=population)
  read (input, nml=disease)
  read (input, nml=faults)
  close (input)

  call solve()
  luck = (modulo(seed, 1000) + 0.5_dp) / 1000
  fault = 1 + count(luck > [stop_rate, stop_rate + nan_rate, stop_rate + nan_rate + cut_rate, &
                            stop_rate + nan_rate + cut_rate + hang_rate])
  ! The first three of these still exit with status 0.
  if (fault == 1) stop "the solver did not converge"
  if (fault == 2) infectious(5:6) = ieee_value(luck, ieee_quiet_nan)
  text = lines("I", infectious) // lines("R", recovered)
  if (fault == 3) text = text(:index(text, "R100") + 12)
  do while (fault == 4)
    if (c_sleep(60_c_int) /= 0) exit
  end do

  open (output, file="out.txt", status="replace", action="write", access="stream")
  write (output) text
  close (output)

contains

  ! Fourth-order Runge-Kutta, with two steps a day.
  subroutine solve()
    real(dp), parameter :: step = 0.5_dp
    real(dp) :: state(4), k1(4), k2(4), k3(4), k4(4), day
    integer :: taken

    state = [900, 100, 0, 0]
    do taken = 1, 2 * maxval(days)
      day = step * (taken - 1)
      k1 = slopes(day, state)
      k2 = slopes(day + step / 2, state + step / 2 * k1)
      k3 = slopes(day + step / 2, state + step / 2 * k2)
      k4 = slopes(day + step, state + step * k3)
      state = state + step * (k1 + 2 * k2 + 2 * k3 + k4) / 6
      where (2 * days == taken)
        infectious = state(3)
        recovered = state(4)
      end where
    end do
  end subroutine solve

  pure function slopes(day, state)
    real(dp), intent(in) :: day, state(4)
    real(dp) :: slopes(4), beta, infections

    beta = beta1 + (beta2 - beta1) * min(day / 100, 1.0_dp) &
           + (beta3 - beta2) * min(max((day - 180) / 90, 0.0_dp), 1.0_dp)
    associate (s => state(1), e => state(2), i => state(3), r => state(4))
      infections = beta * i * s / sum(state)
      slopes = [b * sum(state) - infections + omega * r - mu * s, &
                infections - (epsilon + mu) * e, &
                epsilon * e - (alpha + gamma + mu) * i, &
                gamma * i - (omega + mu) * r]
    end associate
  end function slopes

  ! A line such as "I25 = 1.16E+02" for each day.
  function lines(letter, values)
    character(len=*), intent(in) :: letter
    real(dp), intent(in) :: values(:)
    character(len=:), allocatable :: lines
    character(len=40) :: line
    integer :: at

    lines = ""
    do at = 1, size(days)
      write (line, "(a, i0, a, es23.16)") letter, days(at), " =", values(at)
      lines = lines // trim(line) // new_line(line)
    end do
  end function lines

end program seirs
