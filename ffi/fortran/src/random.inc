  ! Random numbers: free streams, and those of a request's runs.

  !> Stream number `stream`, 0 by default, of a seed. Different pairs are independent.
  function new_rng(seed, stream) result(rng)
    integer, intent(in) :: seed
    integer, intent(in), optional :: stream
    type(emuq_rng) :: rng
    type(emuq_c_call) :: c
    c%status = emuq_c_rng_init(c%h, long(seed), given_or(stream, 0_i64), rng%raw)
    call c%finish("emuq_rng")
  end function new_rng

  subroutine fill(rng, generator, n, x)
    type(emuq_c_rng), intent(inout) :: rng
    procedure(emuq_c_rng_uniforms) :: generator
    integer(i64), intent(in) :: n
    real(dp), intent(out) :: x(n)
    type(emuq_c_call) :: c
    c%status = generator(c%h, rng, n, x)
    call c%finish("emuq_rng")
  end subroutine fill

  real(dp) function next_draw(rng, generator)
    type(emuq_c_rng), intent(inout) :: rng
    procedure(emuq_c_rng_uniforms) :: generator
    real(dp) :: x(1)
    call fill(rng, generator, 1_i64, x)
    next_draw = x(1)
  end function next_draw

  !> Uniform draws, strictly inside (0, 1).
  subroutine rng_uniform_0(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x
    x = next_draw(self%raw, emuq_c_rng_uniforms)
  end subroutine rng_uniform_0

  subroutine rng_uniform_1(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:)
    call fill(self%raw, emuq_c_rng_uniforms, size(x, kind=i64), x)
  end subroutine rng_uniform_1

  subroutine rng_uniform_2(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:, :)
    call fill(self%raw, emuq_c_rng_uniforms, size(x, kind=i64), x)
  end subroutine rng_uniform_2

  !> Standard normal draws.
  subroutine rng_normal_0(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x
    x = next_draw(self%raw, emuq_c_rng_normals)
  end subroutine rng_normal_0

  subroutine rng_normal_1(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:)
    call fill(self%raw, emuq_c_rng_normals, size(x, kind=i64), x)
  end subroutine rng_normal_1

  subroutine rng_normal_2(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:, :)
    call fill(self%raw, emuq_c_rng_normals, size(x, kind=i64), x)
  end subroutine rng_normal_2

  !> Exponential draws, with mean 1.
  subroutine rng_exponential_0(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x
    x = next_draw(self%raw, emuq_c_rng_exponentials)
  end subroutine rng_exponential_0

  subroutine rng_exponential_1(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:)
    call fill(self%raw, emuq_c_rng_exponentials, size(x, kind=i64), x)
  end subroutine rng_exponential_1

  subroutine rng_exponential_2(self, x)
    class(emuq_rng), intent(inout) :: self
    real(dp), intent(out) :: x(:, :)
    call fill(self%raw, emuq_c_rng_exponentials, size(x, kind=i64), x)
  end subroutine rng_exponential_2

  !> Words of 64 random bits.
  subroutine rng_bits(self, words)
    class(emuq_rng), intent(inout) :: self
    integer(i64), intent(out) :: words(:)
    type(emuq_c_call) :: c
    c%status = emuq_c_rng_words(c%h, self%raw, size(words, kind=i64), words)
    call c%finish("emuq_rng%bits")
  end subroutine rng_bits

  !> The key of `n` of the runs, from `first`; without it they must be all of the runs.
  function key_of_part(c, runs, name, n, first) result(key)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_runs), intent(in) :: runs
    character(len=*), intent(in) :: name
    integer, intent(in) :: n
    integer, intent(in), optional :: first
    type(emuq_c_runs) :: key
    key = runs%key
    if (.not. present(first)) then
      call need_extent(c, name, "runs", n, runs%n)
    else if (first < 1 .or. first > runs%n - n + 1) then
      call refuse(c, EMUQ_ERROR_SHAPE, name//" reaches from run "//trim(decimal(long(first)))// &
          " to "//trim(decimal(long(first) + n - 1))//", but there are "//decimal(long(runs%n)))
    else
      key%before = key%before + first - 1
    end if
  end function key_of_part

  subroutine fill_runs(runs, generator, rows, n, x, draw, first, stat, errmsg)
    class(emuq_runs), intent(in) :: runs
    procedure(emuq_c_runs_uniforms) :: generator
    integer, intent(in) :: rows, n
    real(dp), intent(out) :: x(rows, n)
    integer, intent(in), optional :: draw, first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_runs) :: key
    real(dp), allocatable :: row(:)
    integer :: j
    key = key_of_part(c, runs, "x", n, first)
    if (rows == 1) then
      if (c%ok()) c%status = generator(c%h, key, given_or(draw, 0_i64), long(n), x)
    else
      allocate (row(n))
      do j = 1, rows
        if (c%ok()) c%status = generator(c%h, key, given_or(draw, 0_i64) + j - 1, long(n), row)
        if (c%ok()) x(j, :) = row
      end do
    end if
    call c%finish("emuq_runs", stat, errmsg)
  end subroutine fill_runs

  !> A uniform for each run. A model that needs several gives each its own `draw` number, which is
  !> 0 by default. With `first`, x is for the runs from that one on.
  subroutine runs_uniform_1(self, x, draw, first, stat, errmsg)
    class(emuq_runs), intent(in) :: self
    real(dp), intent(out) :: x(:)
    integer, intent(in), optional :: draw, first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call fill_runs(self, emuq_c_runs_uniforms, 1, size(x), x, draw, first, stat, errmsg)
  end subroutine runs_uniform_1

  !> A column of uniforms for each run. The rows take consecutive draw numbers.
  subroutine runs_uniform_2(self, x, draw, first, stat, errmsg)
    class(emuq_runs), intent(in) :: self
    real(dp), intent(out) :: x(:, :)
    integer, intent(in), optional :: draw, first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call fill_runs(self, emuq_c_runs_uniforms, size(x, 1), size(x, 2), x, draw, first, stat, errmsg)
  end subroutine runs_uniform_2

  !> As uniform, for standard normals, which are independent of the uniforms.
  subroutine runs_normal_1(self, x, draw, first, stat, errmsg)
    class(emuq_runs), intent(in) :: self
    real(dp), intent(out) :: x(:)
    integer, intent(in), optional :: draw, first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call fill_runs(self, emuq_c_runs_normals, 1, size(x), x, draw, first, stat, errmsg)
  end subroutine runs_normal_1

  subroutine runs_normal_2(self, x, draw, first, stat, errmsg)
    class(emuq_runs), intent(in) :: self
    real(dp), intent(out) :: x(:, :)
    integer, intent(in), optional :: draw, first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call fill_runs(self, emuq_c_runs_normals, size(x, 1), size(x, 2), x, draw, first, stat, errmsg)
  end subroutine runs_normal_2

  !> A seed for each run, from 1 to 2**31 - 1, for a simulator's own generator.
  subroutine runs_seeds(self, seeds, first, stat, errmsg)
    class(emuq_runs), intent(in) :: self
    integer, intent(out) :: seeds(:)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_runs) :: key
    integer(i32), allocatable :: drawn(:)
    key = key_of_part(c, self, "seeds", size(seeds), first)
    allocate (drawn(size(seeds)))
    if (c%ok()) c%status = emuq_c_runs_seeds(c%h, key, size(seeds, kind=i64), drawn)
    if (c%ok()) seeds = drawn
    call c%finish("emuq_runs%seeds", stat, errmsg)
  end subroutine runs_seeds

  !> The stream that one run has to itself.
  function runs_rng(self, run, stat, errmsg) result(rng)
    class(emuq_runs), intent(in) :: self
    integer, intent(in) :: run
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_rng) :: rng
    type(emuq_c_runs) :: key
    key = key_of_part(c, self, "run", 1, run)
    if (c%ok()) c%status = emuq_c_runs_rng(c%h, key, 1_i64, rng%raw)
    call c%finish("emuq_runs%rng", stat, errmsg)
  end function runs_rng
