! Reads awkward.nml as Fortran does, and prints all that it was given.
program reader
  implicit none

  integer, parameter :: dp = kind(1.0d0), input = 10
  type :: layer_type
    real(dp) :: k = -1, depth(2) = -1
  end type layer_type
  character(len=60) :: title = "", path = ""
  real(dp) :: rate = -1, tiny_rate = -1, twice = -1, left_out = -1, shared = -1, first_shared
  real(dp) :: list(4) = -1, from_zero(0:2) = -1, repeated(5) = -1, sliced(6) = -1, gaps(4) = -1
  real(dp) :: elements(3) = -1, grid(2, 3) = -1, rows(2, 2) = -1, counted = -1
  complex(dp) :: phase = 0
  logical :: is_on = .false.
  integer :: steps = -1, seed = -1
  type(layer_type) :: top, base, layers(2)
  namelist /scalars/ title, path, rate, tiny_rate, twice, left_out, shared, phase, is_on, steps, &
    seed, counted
  namelist /arrays/ list, from_zero, repeated, sliced, gaps, elements, grid, rows, shared
  namelist /types/ top, base, layers

  open (input, file="awkward.nml", status="old", action="read")
  read (input, nml=scalars)
  first_shared = shared
  read (input, nml=arrays)
  read (input, nml=types)
  close (input)

  print "(a)", trim(title), trim(path)
  print "(l1, 2(1x, i0))", is_on, steps, merge(1, 0, seed > 1)
  print "(a, es23.16)", "exact =", tiny_rate
  call show("scalars", [rate, twice, left_out, first_shared, shared, counted, aimag(phase)])
  call show("list", list)
  call show("from_zero", from_zero)
  call show("repeated", repeated)
  call show("sliced", sliced)
  call show("gaps", gaps)
  call show("elements", elements)
  call show("grid", [grid])
  call show("rows", [rows])
  call show("types", [top%k, top%depth, base%k, base%depth, layers%k, layers(2)%depth])

contains

  subroutine show(name, values)
    character(len=*), intent(in) :: name
    real(dp), intent(in) :: values(:)

    print "(a, 20(1x, i0))", name, nint(values)
  end subroutine show

end program reader
