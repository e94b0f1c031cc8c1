!> Distributions, random streams, designs and resampling.
program test_distributions
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use checks
  use emuq
  implicit none

  call every_family_matches_the_reference()
  call absent_parameters_take_their_usual_values()
  call streams_have_the_right_moments()
  call extreme_and_neighbouring_seeds_give_distinct_streams()
  call designs_put_one_point_in_each_stratum()
  call resampling_never_picks_a_zero_weight()

contains

  type(emuq_dist) function family(code, listed)
    integer, intent(in) :: code
    character(len=*), intent(in) :: listed
    character(len=len(listed) + 10) :: padded
    real(dp) :: p(4)
    padded = listed//" 0 0 0"
    read (padded, *) p
    select case (code)
    case (EMUQ_DIST_UNIFORM)
      family = emuq_uniform(lower=p(1), upper=p(2))
    case (EMUQ_DIST_LOG_UNIFORM)
      family = emuq_log_uniform(lower=p(1), upper=p(2))
    case (EMUQ_DIST_NORMAL)
      family = emuq_normal(mean=p(1), sd=p(2))
    case (EMUQ_DIST_TRUNCATED_NORMAL)
      family = emuq_truncated_normal(mean=p(1), sd=p(2), lower=p(3), upper=p(4))
    case (EMUQ_DIST_LOG_NORMAL)
      family = emuq_log_normal(meanlog=p(1), sdlog=p(2))
    case (EMUQ_DIST_EXPONENTIAL)
      family = emuq_exponential(rate=p(1))
    case (EMUQ_DIST_GAMMA)
      family = emuq_gamma(shape=p(1), rate=p(2))
    case (EMUQ_DIST_INVERSE_GAMMA)
      family = emuq_inverse_gamma(shape=p(1), scale=p(2))
    case (EMUQ_DIST_BETA)
      family = emuq_beta(shape1=p(1), shape2=p(2))
    case (EMUQ_DIST_STUDENT_T)
      family = emuq_student_t(df=p(1), location=p(2), scale=p(3))
    case default
      family = emuq_discrete_uniform(lower=p(1), upper=p(2))
    end select
  end function family

  subroutine every_family_matches_the_reference()
    character(len=60), allocatable :: rows(:, :)
    type(emuq_dist) :: dist
    type(emuq_rng) :: rng
    real(dp) :: x, p, back, beside, log_slope, draws(2000)
    logical :: seen(11)
    integer :: i, code
    call read_table("distributions", rows)
    rng = emuq_rng(1)
    seen = .false.
    do i = 1, size(rows, 2)
      code = nint(number(rows(1, i)))
      dist = family(code, rows(2, i))
      x = number(rows(3, i))
      p = number(rows(5, i))
      call near(dist%log_density(x), number(rows(4, i)), "log density of "//rows(1, i), 1e-7_dp)
      call near(dist%cdf([x]), [p], "cdf of "//rows(1, i), 1e-7_dp)
      if (p < 0.1_dp .or. p > 0.9_dp .or. seen(code)) cycle
      seen(code) = .true.
      call dist%sample(rng, draws)
      call within(count(draws <= x)/2000.0_dp, p, 4.5_dp*sqrt(p*(1 - p)/2000), "draws")
      call near(dist%quantile(p - 1e-12_dp), x, "quantile of "//rows(1, i), 1e-7_dp)
      if (code == EMUQ_DIST_DISCRETE_UNIFORM) cycle
      call dist%from_real(dist%to_real(x), back, log_slope)
      call dist%from_real(dist%to_real(x) + 1e-6_dp, beside)
      call near(back, x, "the map to the real line is undone")
      call near(log_slope, log((beside - back)/1e-6_dp), "the map's slope", 1e-4_dp)
    end do
    call check(all(seen), "every family was tried")
  end subroutine every_family_matches_the_reference

  subroutine absent_parameters_take_their_usual_values()
    type(emuq_dist) :: dist
    real(dp) :: lower, upper
    dist = emuq_truncated_normal(0.0_dp, 1.0_dp, lower=0.0_dp)
    call dist%support(lower, upper)
    call check(abs(lower) <= 0 .and. upper > huge(upper), "an absent limit is infinite")
    call near(dist%quantile(0.5_dp), 0.6744897501960817_dp, "the half-normal median")
    dist = emuq_student_t(1.0_dp)
    call near(dist%cdf(1.0_dp), 0.75_dp, "a standard Cauchy")
    dist = emuq_discrete_uniform(1, 6)
    call near(dist%cdf(2.0_dp), 1/3.0_dp, "a die")
    call check(emuq_is_nan(emuq_nan()) .and. .not. any(emuq_is_nan([upper, -upper, lower])), "NaN")
  end subroutine absent_parameters_take_their_usual_values

  subroutine streams_have_the_right_moments()
    type(emuq_rng) :: rng, copy
    real(dp) :: x(50, 100), line(5000), one, again(1)
    rng = emuq_rng(2)
    copy = rng
    call rng%normal(x)
    call copy%normal(line)
    call same([x], line, "a copy of a stream repeats its draws")
    call within(sum(x**2)/5000, 1.0_dp, 4.5_dp*sqrt(2/5000.0_dp), "the normals' variance")
    call rng%exponential(x)
    call within(sum(x)/5000, 1.0_dp, 4.5_dp/sqrt(5000.0_dp), "the exponentials' mean")
    copy = rng
    call rng%uniform(one)
    call copy%uniform(again)
    call same([one], again, "a scalar draw is an array of one")
  end subroutine streams_have_the_right_moments

  subroutine extreme_and_neighbouring_seeds_give_distinct_streams()
    integer, parameter :: n = 10000, seeds(8) = [0, 1, -1, 0, 1, 2, 1, 2]
    integer, parameter :: streams(8) = [0, 0, 0, 2, 1, 0, 2, 1]
    type(emuq_rng) :: rng, zeroed
    integer(c_int64_t), allocatable :: words(:, :), table(:)
    real(dp), allocatable :: u(:, :)
    integer :: a, b, slot
    allocate (words(n, 8), u(n, 8), table(0:2**18 - 1))
    table = 0
    do a = 1, 8
      rng = emuq_rng(seeds(a), streams(a))
      call rng%bits(words(:, a))
      rng = emuq_rng(seeds(a), streams(a))
      call rng%uniform(u(:, a))
      call within(sum(u(:, a))/n, 0.5_dp, 0.012_dp, "the uniforms' mean")
      do b = 1, a - 1
        call within(12*sum((u(:, a) - 0.5_dp)*(u(:, b) - 0.5_dp))/n, 0.0_dp, 0.04_dp, "correlation")
      end do
      do b = 1, n
        slot = int(ibits(words(b, a), 0, 18))
        do while (table(slot) /= 0)
          call check(table(slot) /= words(b, a), "no word is shared")
          slot = modulo(slot + 1, size(table))
        end do
        table(slot) = words(b, a)
      end do
    end do
    call zeroed%uniform(u(:, 1))
    call within(sum(u(:, 1))/n, 0.5_dp, 0.012_dp, "a stream that was never seeded works")
  end subroutine extreme_and_neighbouring_seeds_give_distinct_streams

  subroutine designs_put_one_point_in_each_stratum()
    real(dp) :: x(2, 16), unit(2, 16), rest(2, 6)
    integer :: k
    call emuq_latin_hypercube(x, emuq_uniform([0.0_dp, 16.0_dp], [16.0_dp, 32.0_dp]), seed=3)
    call check(all([(count(int(x) == k) == 1, k=0, 31)]), "a hypercube fills its priors' strata")
    call emuq_latin_hypercube(unit, seed=4)
    call check(any(int(16*unit(1, :)) /= int(x(1, :))), "the seed matters")
    call emuq_sobol_points(unit, seed=3)
    call check(all([(count(int(16*unit) == k) == 2, k=0, 15)]), "Sobol' points fill their strata")
    call emuq_sobol_points(rest, seed=3, skip=10)
    call same([rest], [unit(:, 11:)], "skipping extends a design")
  end subroutine designs_put_one_point_in_each_stratum

  subroutine resampling_never_picks_a_zero_weight()
    character(len=11), parameter :: schemes(4) = &
        [character(len=11) :: "systematic", "Stratified", "RESIDUAL", "multinomial"]
    type(emuq_rng) :: rng
    integer :: ancestors(11), many(1000), i
    call emuq_resample([(0.1_dp, i=1, 10), 0.0_dp], ancestors, 1 - 2.0_dp**(-53))
    call check(all(ancestors >= 1 .and. ancestors <= 10), "the largest draw stays in range")
    call emuq_resample([0.0_dp, (0.1_dp, i=1, 10)], ancestors, uniform=0.0_dp)
    call check(all(ancestors >= 2 .and. ancestors <= 11), "a draw of 0 skips a zero weight")
    rng = emuq_rng(5)
    do i = 1, 4
      call emuq_resample([3.0_dp, spread(0.0_dp, 1, 998), 1.0_dp], many, rng, schemes(i))
      call check(all(many == 1 .or. many == 1000), "ancestors count from 1")
      call within(real(count(many == 1), dp), 750.0_dp, 4.5_dp*sqrt(187.5_dp), schemes(i))
    end do
  end subroutine resampling_never_picks_a_zero_weight

end program test_distributions
