!> ABC-SMC, ABC chains, synthetic likelihood, GP-ABC and fitted priors, against known posteriors.
program test_abc_samplers
  use checks
  use emuq
  use models, only: crash, cubic, cubic_distance
  use simulators
  implicit none

  real(dp), parameter :: one(1) = 1, half_sd = sqrt(0.5_dp)
  type(emuq_abc_smc), target :: smc
  type(emuq_abc_chains), target :: chains
  type(emuq_abc_smc_info) :: info
  type(emuq_abc_chains_info) :: walked
  type(emuq_dist) :: wide(1), normal(1), unit(2)
  real(dp), allocatable :: theta(:, :), again(:, :)

  wide = emuq_uniform(-10.0_dp, 10.0_dp)
  normal = emuq_normal(0.0_dp, 1.0_dp)
  unit = emuq_uniform(0.0_dp, 1.0_dp)
  call both_samplers_find_the_three_modes()
  call a_spent_budget_is_saved_and_resumed()
  call giving_up_changes_no_draw()
  call gibbs_keeps_latent_values()
  call estimated_likelihoods_give_the_normal_posterior()
  call a_posterior_becomes_the_next_prior()
  call bad_arguments_are_refused_by_name()

contains

  subroutine has_cubic_cdf(effective, promise)
    real(dp), intent(in) :: effective
    character(len=*), intent(in) :: promise
    integer, parameter :: tolerance_of_one = 6
    real(dp), allocatable :: cdf(:, :)
    integer :: i
    call read_numbers("abc_cdf", cdf)
    call check(effective > 400, promise//" is precise enough to test")
    do i = 1, size(cdf, 2)
      call within(count(theta <= cdf(1, i))/real(size(theta), dp), cdf(tolerance_of_one, i), &
          2.5_dp/sqrt(effective), promise)
    end do
  end subroutine has_cubic_cdf

  subroutine both_samplers_find_the_three_modes()
    real(dp), allocatable :: weights(:), y(:, :), distances(:), scale(:), tolerances(:), spent(:)
    call smc%init(wide, [2.0_dp], draws=2000, tolerance=1.0_dp, seed=1)
    call smc%run(cubic)
    call smc%draws(theta)
    info = smc%info()
    call has_cubic_cdf(min(info%effective, 2000.0_dp), "ABC-SMC")
    call smc%population(theta, weights, y, distances, scale)
    call near([sum(weights), scale], [1.0_dp, 1.0_dp], "the weights and the scale")
    call near(distances, abs(y(1, :) - 2), "the population's distances")
    call smc%history(tolerances, spent)
    call same([tolerances(info%generations), spent(info%generations)], &
        [1.0_dp, real(info%simulations, dp)], "the last generation")

    ! Half the squared gap is within 1/2 when the gap is within 1.
    call chains%init(wide, tolerance=0.5_dp, seed=1)
    call chains%run(cubic_distance)
    call chains%draws(theta)
    walked = chains%info()
    call has_cubic_cdf(walked%ess, "ABC-MCMC on a user's distance")
  end subroutine both_samplers_find_the_three_modes

  subroutine a_spent_budget_is_saved_and_resumed()
    type(emuq_abc_smc) :: loaded
    smc%warn = .false.
    call smc%init(normal, one, tolerance=0.05_dp, budget=12000)
    call smc%run(shifted)
    info = smc%info()
    call check(info%ending == EMUQ_ENDING_BUDGET .and. info%tolerance > 0.05_dp, "it falls short")
    call smc%save("abc_smc.emuq")
    call loaded%load("abc_smc.emuq")
    call loaded%resume(budget=500000)
    call loaded%run(shifted)
    call loaded%draws(theta)
    info = loaded%info()
    call near(info%tolerance, 0.05_dp, "it reaches its tolerance")
    call within(sum(theta)/size(theta), 0.5_dp, &
        4.5_dp*half_sd/sqrt(min(info%effective, 1000.0_dp)), "the resumed mean")
    call chains%load("abc_smc.emuq", stat, errmsg)
    call refused(EMUQ_ERROR_FILE, "holds no ABC chains")
    smc%warn = .true.
  end subroutine a_spent_budget_is_saved_and_resumed

  subroutine giving_up_changes_no_draw()
    type(emuq_request) :: request
    real(dp) :: threshold, scale(1)
    call smc%init(normal, one, tolerance=0.1_dp, scale=[2.0_dp])
    call smc%run(impatient)
    call smc%draws(theta)
    info = smc%info()
    call check(info%gave_up > 1000 .and. info%failed == 0, "giving up is not failing")
    call smc%init(normal, one, tolerance=0.1_dp, scale=[2.0_dp])
    do while (smc%ask(request))
      call smc%threshold(threshold, scale)
      call check(threshold >= 0.1_dp .and. nint(scale(1)) == 2, "the open request's threshold")
      call shifted(request%emuq_runs, request%input, request%output)
      call smc%tell(request)
    end do
    call smc%draws(again)
    call same(theta(1, :), again(1, :), "giving up changes no draw")

    call chains%init(normal, one, tolerance=0.1_dp, starts=reshape(one, [1, 1]))
    call chains%run(impatient)
    call chains%draws(theta)
    call chains%threshold(threshold, scale)
    walked = chains%info()
    call check(walked%gave_up > 1000 .and. walked%converged, "chains give up too")
    call within(sum(theta)/size(theta), 0.5_dp, 4.5_dp*half_sd/sqrt(walked%ess), "their mean")
  end subroutine giving_up_changes_no_draw

  !> The posterior of N is proportional to 1/(N + 1), and its sd is below 3.
  subroutine gibbs_keeps_latent_values()
    real(dp), allocatable :: tolerance(:), acceptance(:)
    integer :: n
    chains%warn = .false.
    call chains%init(unit, [3.0_dp], blocks=[emuq_abc_block("prior", 0.0_dp), &
        emuq_abc_block("exact")], membership=[1, 2], latents=1)
    call chains%run(survey, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "use run_gibbs")
    call chains%run_gibbs(survey, chance_found)
    call chains%latents(theta)
    call chains%blocks(tolerance, acceptance)
    walked = chains%info()
    call same([tolerance(1), acceptance(2)], [0.0_dp, 1.0_dp], "each block's figures")
    call within(sum(theta)/4000, 10/sum([(1.0_dp/(n + 1), n=3, 12)]) - 1, &
        4.5_dp*3/sqrt(walked%ess), "the latent mean")
    chains%warn = .true.
  end subroutine gibbs_keeps_latent_values

  subroutine estimated_likelihoods_give_the_normal_posterior()
    type(emuq_synthetic) :: synthetic
    type(emuq_gp_abc) :: emulated
    type(emuq_synthetic_info) :: counts
    type(emuq_gpabc_info) :: waves
    type(emuq_gpabc_wave_info) :: first
    type(emuq_diagnosis) :: found
    real(dp), allocatable :: values(:), variance(:)
    real(dp) :: at_two(2)
    call synthetic%init(normal, one, draws=8000, replicates=50)
    call synthetic%run(shifted)
    call synthetic%draws(theta)
    call emuq_diagnose(theta, found, chains=4)
    counts = synthetic%info()
    call check(counts%kept == 8000 .and. counts%replicates == 50, "the synthetic counts")
    call within(found%parameters(1)%mean, 0.5_dp, 4.5_dp*found%parameters(1)%mcse_mean, "its mean")

    ! A Gaussian kernel of width 1 doubles the noise's variance.
    call emulated%init(normal, one, estimator="gaussian", tolerance=1.0_dp)
    call emulated%run(shifted)
    call emulated%draws(theta)
    waves = emulated%info()
    call within(sum(theta)/size(theta), 1/3.0_dp, 0.1_dp, "GP-ABC's mean, to an eighth of an sd")
    call emulated%predict(reshape([1.0_dp, -1.0_dp], [1, 2]), at_two)
    call within(at_two(1) - at_two(2), 1.0_dp, 4.5_dp*waves%noise, "the emulated likelihood")
    call emulated%points(theta, values, variance)
    first = emulated%wave(1)
    call check(waves%sound .and. first%points == 60 .and. size(values) == waves%points, "waves")
  end subroutine estimated_likelihoods_give_the_normal_posterior

  !> Beta(4, 8) and then 7 heads give Beta(11, 11), whose sd is 0.1043.
  subroutine a_posterior_becomes_the_next_prior()
    integer, parameter :: n = 4000
    type(emuq_rejection) :: rejection
    type(emuq_density) :: density
    type(emuq_density_info) :: fit
    type(emuq_mcmc) :: nuts
    type(emuq_smc) :: tempered
    type(emuq_nested) :: nested
    type(emuq_rng) :: rng
    type(emuq_dist), allocatable :: fitted(:)
    real(dp) :: x(2, n), log_density(1)
    call rejection%init(unit, [3.0_dp], n, 0.0_dp)
    call rejection%run_each(toss)
    call rejection%draws(theta)
    call density%fit(theta, lower=[0.0_dp, 0.0_dp], upper=[1.0_dp, 1.0_dp])
    fit = density%info()
    call check(index(density%message(), "follows") > 0 .and. fit%dim == 2, "the fit is sound")
    call density%priors(fitted, keep=[2])
    call check(emuq_prior_dim([normal, fitted]) == 2, "the tail is not counted")

    call emuq_prior_log_density([fitted, normal], reshape([0.3_dp, 0.0_dp], [2, 1]), log_density)
    call within(log_density(1), log(1320*0.3_dp**3*0.7_dp**7*0.39894_dp), 0.1_dp, "joint density")
    rng = emuq_rng(1)
    call emuq_prior_sample([normal, fitted], rng, x)
    call within(sum(x(2, :))/n, 1/3.0_dp, 4.5_dp*0.1307_dp*sqrt(2.0_dp/n), "draws from it")
    call emuq_sobol_points(x, [fitted, normal])
    call within(sum(x(1, :))/n, 1/3.0_dp, 4.5_dp*0.1307_dp*sqrt(2.0_dp/n), "a design over it")

    call rejection%init([normal, fitted], [7.0_dp], n, 0.0_dp)
    call rejection%run_each(toss)
    call rejection%draws(theta)
    call within(sum(theta(2, :))/n, 0.5_dp, 4.5_dp*0.1043_dp*sqrt(5.0_dp/n), "by rejection")
    call smc%init(fitted, [7.0_dp], n, 0.0_dp)
    call smc%run_each(toss)
    call smc%draws(theta)
    call within(sum(theta)/n, 0.5_dp, 4.5_dp*0.1043_dp*sqrt(6.0_dp/n), "by ABC-SMC")
    call nuts%init(fitted, start=[0.5_dp])
    call tempered%init(fitted)
    call nested%init(fitted)

    call smc%init(fitted(:1), one, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "the whole of one array")
    call smc%init([fitted, fitted], one, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "the whole of one array")
  end subroutine a_posterior_becomes_the_next_prior

  subroutine bad_arguments_are_refused_by_name()
    call smc%init(normal, one, scaling="robust", stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "scaling is 'robust'")
    call chains%init(unit, one, blocks=[emuq_abc_block("hop")], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "update is 'hop'")
    call chains%init(unit, one, membership=[1], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "membership has 1 values, but needs 2")
    call chains%init(unit, one, starts=reshape(one, [1, 1]), stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "starts has 1 rows, but needs 2")
    call smc%init(normal, one, budget=20000)
    call smc%run(crash, stat, errmsg)
    call check(stat < 0 .and. index(errmsg, "fail") > 0, "a simulator that always fails")
  end subroutine bad_arguments_are_refused_by_name

end program test_abc_samplers
