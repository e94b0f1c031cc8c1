!> Sequential Monte Carlo, nested sampling and the comparison of models.
program test_evidence
  use checks
  use emuq
  use likelihoods
  implicit none

  type(emuq_smc) :: smc
  type(emuq_nested) :: nested
  type(emuq_smc_info) :: tempered
  type(emuq_nested_info) :: shrunk
  type(emuq_dist) :: box(2), square(2)
  real(dp), allocatable :: theta(:, :)
  real(dp) :: minus_infinity

  box = emuq_uniform(-5.0_dp, 5.0_dp)
  square = emuq_uniform(0.0_dp, 1.0_dp)
  minus_infinity = box(1)%log_density(6.0_dp)
  smc%warn = .false.
  nested%warn = .false.
  call evidences_match_the_reference()
  call flat_parts_are_weighed()
  call a_cut_has_the_area_of_its_disc()
  call models_and_priors_are_compared()
  call mistakes_are_named()

contains

  !> Runs both samplers, and checks each against the evidence.
  subroutine both_find(priors, model, expected, promise)
    type(emuq_dist), intent(in) :: priors(:)
    procedure(emuq_likelihood) :: model
    real(dp), intent(in) :: expected
    character(len=*), intent(in) :: promise
    call smc%init(priors, draws=2000)
    call smc%run_each(model)
    tempered = smc%info()
    call within(tempered%log_evidence, expected, 4.5*tempered%error + 1e-6_dp, "SMC: "//promise)
    call nested%init(priors)
    call nested%run_each(model)
    shrunk = nested%info()
    call within(shrunk%log_evidence, expected, 4.5*shrunk%error + 1e-6_dp, "nested: "//promise)
    call check(max(tempered%error, shrunk%error) < 0.3_dp, "the errors are small: "//promise)
  end subroutine both_find

  subroutine share_below(sampler, limit, expected, effective)
    class(emuq_sampler), intent(in) :: sampler
    real(dp), intent(in) :: limit, expected, effective
    call sampler%draws(theta)
    call within(count(theta(1, :) < limit)/real(size(theta, 2), dp), expected, &
        4.5*sqrt(expected*(1 - expected)/effective), "the mass of a part")
  end subroutine share_below

  subroutine evidences_match_the_reference()
    character(len=60), allocatable :: cells(:, :)
    call read_table("evidence", cells)
    call both_find(spread(box(1), 1, 10), gaussian_box, number(cells(3, 1)), "gaussian_box")
    call both_find(spread(emuq_uniform(0.0_dp, 5*two_pi), 1, 2), eggbox, number(cells(3, 2)), &
        "eggbox")
    call both_find(spread(emuq_uniform(-10.0_dp, 10.0_dp), 1, 2), two_modes, number(cells(3, 3)), &
        "two_modes")
    call share_below(smc, 0.0_dp, number(cells(7, 3)), tempered%effective)
    call share_below(nested, 0.0_dp, number(cells(7, 3)), real(shrunk%live, dp)/4)
    call both_find(box, half_bell, bell_evidence - log(2.0_dp), "a model that fails")
    call check(tempered%failures > 0 .and. shrunk%failures > 0, "its failures are counted")
    call check(index(nested%message(), "failed") > 0, "and reported")
  end subroutine evidences_match_the_reference

  subroutine flat_parts_are_weighed()
    call both_find(square, strip, 0.0_dp, "a constant")
    inside = log(10.0_dp)
    call both_find(square, strip, log(2.8_dp), "two plateaus")
    call share_below(nested, 0.2_dp, 5/7.0_dp, real(shrunk%live, dp)/2)
    outside = minus_infinity
    call both_find(square, strip, log(2.0_dp), "one plateau")
    inside = minus_infinity
    call nested%init(square)
    call nested%run_each(strip, stat, errmsg)
    call refused(EMUQ_ERROR_NUMERICAL, "had a likelihood above zero")
  end subroutine flat_parts_are_weighed

  subroutine a_cut_has_the_area_of_its_disc()
    real(dp) :: best(2)
    call smc%init(box, draws=1000, cut=0.01_dp)
    call smc%run_each(radius)
    tempered = smc%info()
    call within(tempered%log_evidence, log(two_pi/2*1e-6_dp), 4.5*tempered%error, "the volume")
    call smc%draws(theta)
    call check(size(theta, 2) == 1000 .and. all(sum(theta**2, 1) <= 1e-4_dp), "draws in the disc")
    call smc%best(best)
    call near(radius(best), tempered%smallest_loss, "the best point")
  end subroutine a_cut_has_the_area_of_its_disc

  subroutine models_and_priors_are_compared()
    type(emuq_standing), allocatable :: standings(:)
    type(emuq_reweighed) :: other
    call emuq_compare_models(log([1.0_dp, 6.0_dp]), [0.03_dp, 0.04_dp], standings, &
        weights=[2.0_dp, 1.0_dp], reference=2)
    call near((standings%probability), [0.25_dp, 0.75_dp], "the probabilities")
    call near((standings%log_bayes_factor), [-log(6.0_dp), 0.0_dp], "the Bayes factors")
    call near(standings(1)%log_bayes_error, 0.05_dp, "their error")
    call smc%init(box)
    call smc%save("smc.emuq")
    call smc%load("smc.emuq")
    call smc%run(bells)
    call smc%prior_sensitivity(box, &
        [emuq_truncated_normal(1.0_dp, 1.0_dp, -5.0_dp, 5.0_dp), box(2)], other)
    call check(other%reliable, "a narrower prior is safe: "//other%message)
    call within(other%change, log(10/sqrt(2*two_pi)), 4.5*other%change_error, "its change")
    tempered = smc%info()
    call near(other%log_evidence, tempered%log_evidence + other%change, "its evidence")
  end subroutine models_and_priors_are_compared

  subroutine mistakes_are_named()
    type(emuq_standing), allocatable :: standings(:)
    type(emuq_reweighed) :: other
    call smc%init([emuq_flat()], stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "proper")
    call smc%init(box, power=1.0_dp, cut=1.0_dp, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_VALUE, "give power or cut, but not both")
    call smc%prior_sensitivity(box, box(:1), other, stat, errmsg)
    call refused(EMUQ_ERROR_SHAPE, "others has 1 values, but needs 2")
    call nested%init(box, search="slices")
    call nested%save("nested.emuq")
    call nested%load("nested.emuq")
    call nested%prior_sensitivity(box, box, other, stat, errmsg)
    call refused(EMUQ_ERROR_STATE, "the sampler has no draws")
    call emuq_compare_models([0.0_dp, 1.0_dp], [0.0_dp], standings, stat=stat, errmsg=errmsg)
    call refused(EMUQ_ERROR_SHAPE, "errors has 1 values, but needs 2")
  end subroutine mistakes_are_named

end program test_evidence
