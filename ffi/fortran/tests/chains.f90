!> Markov chains, and their diagnostics.
program test_chains
  use checks
  use emuq
  use likelihoods
  implicit none

  type(emuq_mcmc), target :: fit
  type(emuq_mcmc_info) :: info
  type(emuq_diagnosis) :: found
  type(emuq_dist) :: box(2)
  real(dp), allocatable :: theta(:, :)

  box = emuq_uniform(-5.0_dp, 5.0_dp)
  fit%warn = .false.
  call every_move_finds_the_moments()
  call a_saved_loop_equals_one_call()
  call a_chain_is_the_same_alone()
  call tempering_weighs_two_modes()
  call no_orbit_is_followed_twice()
  call failures_are_counted()
  call a_wrong_gradient_is_found()
  call diagnostics_match_closed_forms()
  call stuck_chains_are_not_converged()
  call mistakes_are_named()

contains

  subroutine has_the_moments_of_the_bell(promise)
    character(len=*), intent(in) :: promise
    real(dp), parameter :: mean(2) = [1, 0], sd(2) = [1.0_dp, 0.5_dp]
    integer :: j
    call fit%diagnose(found)
    call check(found%ess > 200, promise//" mixes")
    do j = 1, 2
      call within(found%parameters(j)%mean, mean(j), 4.5*found%parameters(j)%mcse_mean, promise)
      call within(found%parameters(j)%sd, sd(j), 4.5*found%parameters(j)%mcse_sd, promise)
    end do
  end subroutine has_the_moments_of_the_bell

  subroutine every_move_finds_the_moments()
    character(len=12), parameter :: moves(3) = &
        [character(len=12) :: "Slice", "walk", "differential"]
    real(dp), allocatable :: values(:)
    real(dp) :: mean(2)
    integer :: k
    call fit%init([emuq_flat(), emuq_flat(upper=9.0_dp)], gradient=.true.)
    call fit%run_with_gradient(sloped_bell)
    call has_the_moments_of_the_bell("NUTS under flat priors")
    call check(found%converged, "it converges")
    call fit%draws(theta)
    call fit%trace(values)
    call near(values, [(bell(theta(:, k)), k=1, 4000)], "the trace follows the draws")
    call fit%moments(mean)
    call near(mean, sum(theta, 2)/4000, "the running mean")
    call fit%init(box, start=[1.0_dp, 0.0_dp])
    call fit%run(bells)
    call has_the_moments_of_the_bell("finite differences")
    do k = 1, size(moves)
      call fit%init(box, moves(k), draws=1999, thin=4)
      call fit%run_each(bell)
      call has_the_moments_of_the_bell(moves(k))
      info = fit%info()
      call check(info%kept == 2000 .and. info%draws == 8000, "draws are rounded up, and thinned")
    end do
  end subroutine every_move_finds_the_moments

  subroutine a_saved_loop_equals_one_call()
    type(emuq_mcmc), target :: copy
    type(emuq_request) :: request
    real(dp), allocatable :: expected(:, :)
    real(dp) :: streamed(2, 10, 4), fresh(2, 4)
    integer :: chain(4), made(4), n, i
    call fit%init(box, "slice", draws=40, warmup=20, seed=3)
    copy = fit
    call copy%run(bells)
    call copy%draws(expected)
    made = 0
    do while (fit%ask(request))
      call bells(request%input, request%output(1, :))
      call fit%tell(request)
      call fit%fresh(fresh, chain, n)
      do i = 1, n
        made(chain(i)) = made(chain(i)) + 1
        streamed(:, made(chain(i)), chain(i)) = fresh(:, i)
      end do
      if (n > 0) call fit%save("chains.emuq")
      if (n > 0) call copy%load("chains.emuq")
      if (n > 0) fit = copy
    end do
    call fit%draws(theta)
    call same([theta], [expected], "saved and copied chains go on")
    call same([streamed], [expected], "every draw is shown as it is made")
  end subroutine a_saved_loop_equals_one_call

  subroutine a_chain_is_the_same_alone()
    real(dp), allocatable :: alone(:, :)
    call fit%init(box, draws=40, warmup=50)
    call fit%run(bells)
    call fit%draws(theta)
    call fit%init(box, draws=10, warmup=50, chains=1, skip_chains=2)
    call fit%run(bells)
    call fit%draws(alone)
    call same([alone], [theta(:, 21:30)], "the third chain")
  end subroutine a_chain_is_the_same_alone

  subroutine tempering_weighs_two_modes()
    real(dp), allocatable :: power(:), step(:), swaps(:)
    call fit%init(emuq_uniform([-10.0_dp, -10.0_dp], 10.0_dp), "walk", temperatures=8, thin=2)
    call fit%run_each(two_modes)
    call fit%draws(theta)
    call emuq_diagnose(merge(1.0_dp, 0.0_dp, theta(:1, :) < 0), found, chains=4, warn=.false.)
    call check(found%parameters(1)%mcse_mean < 0.03_dp, "the chains cross between the modes")
    call within(found%parameters(1)%mean, 0.8_dp, 4.5*found%parameters(1)%mcse_mean, "a weight")
    call fit%ladder(power, step, swaps, chain=4)
    call same([power(1), power(8)], [1.0_dp, 0.0_dp], "the ladder's ends")
    call check(all(step(:7) > 0) .and. all(swaps(:7) > 0) .and. emuq_is_nan(swaps(8)), "its swaps")
  end subroutine tempering_weighs_two_modes

  subroutine no_orbit_is_followed_twice()
    integer, allocatable :: steps(:)
    logical, allocatable :: divergent(:)
    integer :: k
    do k = 0, 2
      call fit%init(spread(emuq_flat(), 1, 100), gradient=.true., draws=100, warmup=50, chains=1, &
          metric="unit", step=0.1_dp*2**k)
      call fit%run_with_gradient(standard_normal)
      call fit%trace(steps=steps, divergent=divergent)
      call check(maxval(steps) < 2**(6 - k) .and. maxval(steps) >= 2**(4 - k), "a tree's size")
      call check(.not. any(divergent), "no trajectory diverges")
    end do
  end subroutine no_orbit_is_followed_twice

  subroutine failures_are_counted()
    call fit%init(box, "slice", draws=400, warmup=100)
    call fit%run_each(half_bell)
    call fit%draws(theta)
    info = fit%info()
    call check(info%failed > 0 .and. all(theta(2, :) >= 0), "a NaN rejects its point")
    call check(index(fit%message(), "failed") > 0, "the message says so")
    call fit%init(box, chains=2, starts=reshape([1, 1, 1, -1]*1.0_dp, [2, 2]))
    call fit%run_each(half_bell, stat, errmsg)
    call check(stat < 0 .and. index(errmsg, "chain 2") > 0, "a bad start is named: "//errmsg)
  end subroutine failures_are_counted

  subroutine a_wrong_gradient_is_found()
    type(emuq_gradient_check) :: report
    call emuq_check_gradient(sloped_bell, [3.0_dp, 2.0_dp], report)
    call check(report%agrees, "a right gradient")
    call emuq_check_gradient(wrongly_sloped_bell, [3.0_dp, 2.0_dp], report)
    call check(.not. report%agrees .and. report%worst == 2, "a wrong one")
    call near([report%gradient, report%estimate], [-2, -4, -2, -8]*1.0_dp, "both", 1e-6_dp)
  end subroutine a_wrong_gradient_is_found

  subroutine diagnostics_match_closed_forms()
    real(dp) :: x(1, 101)
    integer :: i
    x(1, :) = [(i, i=0, 100)]
    call emuq_diagnose(x, found, probabilities=[0.25_dp, 0.75_dp], warn=.false.)
    call near([found%parameters%mean, found%parameters%sd, found%parameters%q5, &
        found%parameters%median, found%parameters%q95, found%quantiles], &
        [50.0_dp, sqrt(858.5_dp), 5.0_dp, 50.0_dp, 95.0_dp, 25.0_dp, 75.0_dp], "a ramp")
    call check(found%parameters(1)%verdict == EMUQ_CHAINS_UNMIXED, "its halves differ")
  end subroutine diagnostics_match_closed_forms

  subroutine stuck_chains_are_not_converged()
    type(emuq_rng) :: rng
    real(dp) :: x(2, 100, 4)
    integer :: k
    x = 2
    call emuq_diagnose(x, found, warn=.false.)
    call check(all(emuq_is_nan([found%rhat, found%ess])), "constant chains are undefined")
    rng = emuq_rng(1)
    do k = 1, 4
      call rng%normal(x(:, :, k))
    end do
    x(2, :, 3) = 0
    call emuq_diagnose(x, found, warn=.false.)
    call check(.not. found%converged .and. found%worst == 2, "one chain is stuck")
    call check(found%parameters(2)%verdict == EMUQ_CHAINS_STUCK, "and is called so")
    call emuq_diagnose(x(:, :, 1), found, warn=.false.)
    call within(found%rhat, 1.0_dp, 0.1_dp, "one healthy chain")
    x(1, 1, 1) = emuq_nan()
    call emuq_diagnose(x, found, warn=.false.)
    call check(found%parameters(1)%verdict == EMUQ_CHAINS_UNDEFINED, "a NaN draw")
  end subroutine stuck_chains_are_not_converged

  subroutine mistakes_are_named()
    type(emuq_smc) :: other
    call fit%init(box, gradient=.true.)
    call fit%init(box, "gibbs", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "method is 'gibbs', but must be one of nuts, walk")
    call fit%init(box, chains=0, draws=1, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "chains is 0, but must be at least 1")
    call fit%init(box, start=[0.0_dp], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "start has 1 values, but needs 2")
    call fit%run_each(bell, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "run_with_gradient and init's gradient=.true.")
    call other%load("chains.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "holds no run of sequential Monte Carlo")
    call other%draws(theta, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "the object is empty")
  end subroutine mistakes_are_named

end program test_chains
