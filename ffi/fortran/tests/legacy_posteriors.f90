!> The samplers' subroutines for FORTRAN 77, each against a closed form.
program test_legacy_posteriors
  use checks
  use emuq
  use likelihoods
  implicit none

  integer, parameter :: family(2) = EMUQ_DIST_UNIFORM
  real(dp), parameter :: box(8) = [-5, 5, 0, 0, -5, 5, 0, 0]
  real(dp), allocatable :: block(:)
  real(dp) :: x(2, 4000)
  character(len=EMUQ_MCMC_SENTENCE_SIZE) :: text
  integer :: length, ierr, seed, ending

  call a_gradient_is_checked()
  call chains_find_the_mean()
  call their_draws_are_diagnosed()
  call nested_sampling_finds_the_evidence()
  call smc_finds_the_evidence()
  call models_and_priors_are_compared()

contains

  !> Answers one request, or is false at the end.
  logical function answered()
    real(dp) :: ticket, runs(2), values(4000)
    integer :: task, time, n, in_dim, out_dim
    call emuqf_ask(block, length, ticket, task, time, n, in_dim, out_dim, runs, ierr)
    answered = ierr == EMUQ_EVALUATE
    if (.not. answered) return
    call emuqf_inputs(block, length, 2, n, x, ierr)
    call bells(x(:, :n), values(:n))
    call emuqf_answer(block, length, 1, n, values, ierr)
  end function answered

  subroutine a_gradient_is_checked()
    integer, parameter :: n = 2*EMUQ_GRADIENT_POINTS
    real(dp), parameter :: at(2) = [3, 2], gradient(2) = [-2, -4]
    real(dp) :: values(n), estimates(2), error
    integer :: worst, agrees
    call emuqf_gradient_points(2, at, n, x, ierr)
    call bells(x(:, :n), values)
    call emuqf_gradient_check(2, at, gradient, n, values, estimates, worst, error, agrees, ierr)
    call near(estimates, [-2.0_dp, -8.0_dp], "the numerical gradient", 1e-6_dp)
    call check(worst == 2 .and. agrees == 0, "the wrong derivative")
  end subroutine a_gradient_is_checked

  subroutine chains_find_the_mean()
    real(dp) :: acceptance, step, power, rhat, ess, fresh(2, 4), moments(2, 5), trace(4000, 2)
    real(dp) :: ladder(1, 3)
    integer :: draws, warmup, chains, temperatures, keep, depth, skip, method, gradient, metric
    integer :: from(4), made(4), n, counts(11), converged, warning, steps(4000, 2), i
    call emuqf_mcmc_defaults(draws, warmup, chains, temperatures, keep, depth, skip, seed, &
        acceptance, step, power, method, gradient, metric, ierr)
    call emuqf_mcmc_size(draws, warmup, chains, temperatures, keep, depth, skip, seed, &
        acceptance, step, power, method, gradient, metric, 2, length, ierr)
    call make_room(block, length)
    call emuqf_mcmc_init(block, length, draws, warmup, chains, temperatures, keep, depth, skip, &
        seed, acceptance, step, power, method, gradient, metric, 2, family, box, 0, x, ierr)
    made = 0
    do while (answered())
      call emuqf_mcmc_fresh(block, length, 2, 4, fresh, from, n, ierr)
      do i = 1, n
        made(from(i)) = made(from(i)) + 1
      end do
    end do
    call check(all(made == 1000), "each chain's draws are shown")
    call emuqf_mcmc_describe(block, length, counts(1), chains, temperatures, counts(2), counts(3), &
        counts(4), counts(5), counts(6), counts(7), counts(8), counts(9), counts(10), counts(11), &
        acceptance, rhat, ess, converged, warning, method, ending, ierr)
    call check(all(counts(:6) == [2, 4000, 1, 4000, 8000, 8000]) .and. converged == 1, "the counts")
    call emuqf_mcmc_sentence(block, length, text, ierr)
    call check(index(text, "R-hat") > 0, "the chains' sentence: "//text)
    call emuqf_mcmc_moments(block, length, 2, moments(:, 1), moments(:, 2), moments(:, 3), &
        moments(:, 4), moments(:, 5), ierr)
    call within(moments(1, 1), 1.0_dp, 4.5*moments(1, 3), "the running mean")
    call emuqf_mcmc_ladder(block, length, 4, 1, ladder(:, 1), ladder(:, 2), ladder(:, 3), ierr)
    call near(ladder(1, 1), 1.0_dp, "the only temperature")
    call emuqf_draws(block, length, 2, 4000, x, ierr)
    call emuqf_mcmc_trace(block, length, 4000, trace(:, 1), trace(:, 2), steps(:, 1), steps(:, 2), &
        ierr)
    call near(trace(:, 1), [(bell(x(:, i)), i=1, 4000)], "the trace")
    call check(all(steps(:, 1) > 0 .and. steps(:, 2) == 0), "its steps, and no divergence")
  end subroutine chains_find_the_mean

  subroutine their_draws_are_diagnosed()
    real(dp) :: s(2, 11), rhat, ess, quartiles(2), errors(2)
    integer :: verdicts(2), worst, verdict
    call emuqf_chains_diagnose(2, 4000, 4, 0, x, s(:, 1), s(:, 2), s(:, 3), s(:, 4), s(:, 5), &
        s(:, 6), s(:, 7), s(:, 8), s(:, 9), s(:, 10), s(:, 11), verdicts, rhat, ess, worst, &
        verdict, ierr)
    call near(s(:, 1), sum(x, 2)/4000, "the means")
    call within(s(2, 2), 0.5_dp, 4.5*s(2, 7), "an sd")
    call check(all([verdicts, verdict] == EMUQ_CHAINS_CONVERGED), "the verdicts")
    call emuqf_chains_sentence(rhat, ess, worst, verdict, text, ierr)
    call check(index(text, "R-hat") > 0, "the report's sentence: "//text)
    call emuqf_chains_quantiles(2, 4000, 4, 0, x, 1, [0.75_dp], quartiles, errors, ierr)
    call within(quartiles(1), 1.6745_dp, 4.5*errors(1), "a quartile")
  end subroutine their_draws_are_diagnosed

  subroutine nested_sampling_finds_the_evidence()
    real(dp) :: tolerance, log_evidence, error, others(4)
    integer :: live, draws, batch, steps, budget, search, counts(5), verdict
    call emuqf_nested_defaults(live, draws, batch, steps, budget, tolerance, seed, search, ierr)
    call emuqf_nested_size(live, draws, batch, steps, budget, tolerance, seed, search, 2, length, &
        ierr)
    call make_room(block, length)
    call emuqf_nested_init(block, length, live, draws, batch, steps, budget, tolerance, seed, &
        search, 2, family, box, ierr)
    call emuqf_nested_sentence(block, length, text, ierr)
    call check(index(text, "nfinished") + index(text, "not ") > 0, "not yet run: "//text)
    do while (answered())
    end do
    call emuqf_nested_describe(block, length, log_evidence, error, others(1), others(2), &
        others(3), others(4), counts(1), live, draws, counts(2), counts(3), counts(4), counts(5), &
        ending, verdict, ierr)
    call within(log_evidence, bell_evidence, 4.5*error, "the nested evidence")
    call check(live == 450 .and. verdict == EMUQ_NESTED_SOUND, "its verdict")
  end subroutine nested_sampling_finds_the_evidence

  subroutine smc_finds_the_evidence()
    real(dp) :: level, keep, mixing, least, log_evidence, error, loss, effective, best(2)
    integer :: particles, chains, budget, schedule, counts(5), converged
    call emuqf_smc_defaults(particles, chains, budget, seed, level, keep, mixing, least, schedule, &
        ierr)
    call emuqf_smc_size(particles, chains, budget, seed, level, keep, mixing, least, schedule, 2, &
        length, ierr)
    call make_room(block, length)
    call emuqf_smc_init(block, length, particles, chains, budget, seed, level, keep, mixing, &
        least, schedule, 2, family, box, ierr)
    do while (answered())
    end do
    call emuqf_smc_describe(block, length, log_evidence, error, level, loss, effective, counts(1), &
        counts(2), counts(3), counts(4), counts(5), schedule, ending, converged, ierr)
    call within(log_evidence, bell_evidence, 4.5*error, "the tempered evidence")
    call emuqf_smc_best(block, length, 2, best, ierr)
    call near(bell(best), -loss, "the best point")
    call emuqf_smc_sentence(block, length, text, ierr)
    call check(index(text, "evidence") > 0, "its sentence: "//text)
    call emuqf_draws(block, length, 2, 4000, x, ierr)
  end subroutine smc_finds_the_evidence

  subroutine models_and_priors_are_compared()
    real(dp) :: s(2, 6), change, error, effective, pareto_k, unseen
    integer :: trust
    call emuqf_evidence_compare(2, log([1.0_dp, 3.0_dp]), [0.03_dp, 0.04_dp], .false., box, 1, &
        s(:, 1), s(:, 2), s(:, 3), s(:, 4), s(:, 5), s(:, 6), ierr)
    call near([s(2, 1:2), s(:, 3)], [log(3.0_dp), 0.05_dp, 0.25_dp, 0.75_dp], "two models")
    call emuqf_evidence_reweigh(2, family, box, family, 2*box, 4000, x, 0.0_dp, change, error, &
        effective, pareto_k, unseen, trust, ierr)
    call near([change, unseen], [-log(4.0_dp), 0.75_dp], "a prior twice as wide")
    call emuqf_evidence_sentence(change, error, effective, pareto_k, unseen, trust, text, ierr)
    call check(index(text, "prior") > 0, "its sentence: "//text)
  end subroutine models_and_priors_are_compared

end program test_legacy_posteriors
