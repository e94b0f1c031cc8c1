//! Rejection ABC against exact posteriors.

use crate::checks::{assert_mean_and_sd, assert_share, assert_uncorrelated, follows, widen};
use crate::support::table;
use emuq::abc::{Acceptance, Distance, Options, Rejection, Report, Shape};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ending, Outcome, Request};
use emuq::{Level, Real, Workspace};

#[derive(Debug, PartialEq)]
pub struct Fit {
    pub report: Report,
    pub draws: Vec<f64>,
    pub summaries: Vec<f64>,
    pub distances: Vec<f64>,
}

pub fn fit<T: Real>(
    (level, shape): (Level, Shape),
    options: Options<'_, T>,
    (priors, observed): (&[Dist], &[T]),
    simulate: &mut dyn FnMut(Request<'_, T>),
) -> Fit {
    let mut block = vec![!0; shape.block_words::<T>()];
    let mut abc = Rejection::init(&mut block, shape, &options, priors, observed).unwrap();
    let work = &mut Workspace::with_level(&mut [], level);
    abc.run(work, |request| {
        simulate(request);
        Outcome::Ok
    })
    .unwrap();
    let [draws, summaries, distances] = [abc.draws(), abc.summaries(), abc.distances()].map(widen);
    Fit { report: abc.report().unwrap(), draws, summaries, distances }
}

pub fn accepting<T>(acceptance: Acceptance<'_>) -> Options<'_, T> {
    Options { acceptance, seed: 1, ..Options::default() }
}

fn one_input(draws: usize) -> (Level, Shape) {
    (Level::best(), Shape::new(1, 1, draws))
}

pub fn cubic<T: Real>(request: &mut Request<'_, T>) {
    request.runs.normals(Level::best(), 0, request.output);
    for (x, theta) in request.output.iter_mut().zip(widen(request.input)) {
        let sd = (0.1 + theta * theta).sqrt();
        *x = T::of(2.0 * (theta + 2.0) * theta * (theta - 2.0) + sd * x.wide());
    }
}

fn toy<T: Real>(options: Options<'_, T>) -> Fit {
    let (prior, own) = ([Dist::uniform(-10.0, 10.0).unwrap()], options.distance == Distance::User);
    let observed = &[T::of(2.0)][usize::from(own)..];
    fit(one_input(40_000), options, (&prior, observed), &mut |mut request| {
        cubic(&mut request);
        if own {
            request.output.iter_mut().for_each(|x| *x = T::of(0.5 * (x.wide() - 2.0).powi(2)));
        }
    })
}

fn has_cdf_of(case: &str, fit: &Fit) -> bool {
    follows(&fit.draws, table("abc_cdf").iter().map(|row| (row.number("theta"), row.number(case))))
}

#[track_caller]
fn assert_is_case(case: &str, fit: &Fit) {
    let row = table("abc_summary").into_iter().find(|row| row.text("case") == case).unwrap();
    assert_eq!((fit.report.ending, fit.report.failed), (Ending::Complete, 0));
    assert_mean_and_sd(&fit.draws, row.number("mean"), row.number("sd"));
    assert!(has_cdf_of(case, fit), "{case}");
    let Report { acceptance, simulations, tolerance, .. } = fit.report;
    let expected = if case == "exact" {
        2.0 * tolerance * row.number("evidence")
    } else {
        row.number("acceptance")
    };
    assert_share(acceptance, simulations, expected);
}

#[test]
fn every_tolerance_gives_its_exact_posterior_and_acceptance() {
    for tolerance in [10.0, 7.5, 5.0, 2.5, 1.0] {
        let (case, acceptance) = (format!("eps{tolerance}"), Acceptance::Tolerance(tolerance));
        for fit in [toy::<f64>(accepting(acceptance)), toy::<f32>(accepting(acceptance))] {
            assert_is_case(&case, &fit);
            assert_eq!(has_cdf_of("eps7.5", &fit), tolerance == 7.5, "the check has no power");
        }
    }
}

#[test]
fn keeping_the_closest_of_many_approaches_the_exact_posterior() {
    let fit = toy::<f64>(Options { budget: Some(15_000_000), ..accepting(Acceptance::Closest) });
    assert!(fit.report.tolerance < 0.11);
    assert_is_case("exact", &fit);
}

#[test]
fn probabilistic_acceptance_is_exact_for_the_stated_error() {
    let error = [Dist::normal(0.0, 1.0).unwrap()];
    assert_is_case("gaussian1", &toy::<f64>(accepting(Acceptance::Probabilistic(&error))));
    assert_is_case("gaussian1", &toy::<f32>(accepting(Acceptance::Probabilistic(&error))));
    let own = Options { distance: Distance::User, ..accepting(Acceptance::Probabilistic(&[])) };
    assert_is_case("gaussian1", &toy::<f64>(own));
    let error = [Dist::uniform(-5.0, 5.0).unwrap()];
    assert_is_case("eps5", &toy::<f64>(accepting(Acceptance::Probabilistic(&error))));
}

#[test]
fn errors_are_observed_minus_simulated_and_each_summary_has_its_own() {
    let priors = [Dist::uniform(-20.0, 2.0).unwrap(), Dist::normal(0.0, 1.0).unwrap()];
    let errors = [Dist::gamma(2.0, 1.0).unwrap(), Dist::normal(1.0, 0.5).unwrap()];
    for level in Level::available() {
        let options = accepting(Acceptance::Probabilistic(&errors));
        let fit =
            fit((level, Shape::new(2, 2, 5000)), options, (&priors, &[1.0, 2.0]), &mut |request| {
                request.output.copy_from_slice(request.input);
            });
        assert_mean_and_sd(&row(&fit.draws, 0, 2), -1.0, 2.0_f64.sqrt());
        assert_mean_and_sd(&row(&fit.draws, 1, 2), 0.8, 0.2_f64.sqrt());
    }
}

fn row(values: &[f64], row: usize, dim: usize) -> Vec<f64> {
    values[row..].iter().step_by(dim).copied().collect()
}

fn binomial(observed: f64, budget: Option<u64>) -> Fit {
    let options = Options { budget, ..accepting(Acceptance::Tolerance(0.0)) };
    let prior = [Dist::uniform(0.0, 1.0).unwrap()];
    fit(one_input(10_000), options, (&prior, &[observed]), &mut |request| {
        for (index, (x, &theta)) in request.output.iter_mut().zip(request.input).enumerate() {
            let mut stream = request.runs.stream(index);
            *x = (0..10).filter(|_| stream.uniform::<f64>() < theta).count() as f64;
        }
    })
}

#[test]
fn a_tolerance_of_zero_keeps_exact_matches_or_stops_at_the_budget() {
    let fit = binomial(3.0, None);
    assert_share(fit.report.acceptance, fit.report.simulations, 1.0 / 11.0);
    assert_mean_and_sd(&fit.draws, 1.0 / 3.0, 0.130_744);
    let Report { ending, kept, simulations, .. } = binomial(3.5, Some(12_345)).report;
    assert_eq!((ending, kept, simulations), (Ending::Budget, 0, 12_345));
}

#[test]
fn failed_runs_are_counted_and_rejected() {
    let prior = [Dist::uniform(-1.0, 1.0).unwrap()];
    let closest = Options { budget: Some(100_000), ..accepting(Acceptance::Closest) };
    let [within, closest] = [accepting(Acceptance::Tolerance(0.1)), closest].map(|options| {
        fit::<f64>(one_input(10_000), options, (&prior, &[0.5]), &mut |request| {
            request.output.iter_mut().zip(request.input).for_each(|(x, theta)| *x = theta.sqrt());
        })
    });
    let Report { acceptance, simulations, failed, .. } = within.report;
    assert_share(acceptance, simulations, 0.1);
    assert_share(failed as f64 / simulations as f64, simulations, 0.5);
    assert_mean_and_sd(&within.draws, 0.26, 0.2 / 12.0_f64.sqrt());
    assert_share(closest.report.tolerance, 100_000, 0.1);
}

#[test]
fn priors_of_every_family_are_drawn_independently_whatever_the_batch() {
    let priors = [
        Dist::uniform(1.0, 2.0),
        Dist::log_uniform(1.0, 9.0),
        Dist::normal(1.0, 2.0),
        Dist::truncated_normal(0.0, 1.0, 0.5, 3.0),
        Dist::log_normal(0.0, 0.3),
        Dist::exponential(2.0),
        Dist::gamma(0.6, 2.0),
        Dist::gamma(0.6, 2.0),
        Dist::inverse_gamma(9.0, 2.0),
        Dist::beta(1.5, 0.7),
        Dist::student_t(9.0, 1.0, 2.0),
        Dist::discrete_uniform(1.0, 6.0),
    ]
    .map(Result::unwrap);
    let dim = priors.len();
    let [draws, in_small_batches] = [1024, 37].map(|batch| {
        let shape = Shape { batch, ..Shape::new(dim, 1, 50_000) };
        let options = accepting(Acceptance::Tolerance(1.0));
        fit((Level::best(), shape), options, (&priors, &[0.0]), &mut |r| r.output.fill(0.0)).draws
    });
    assert_eq!(draws, in_small_batches);
    for (index, prior) in priors.iter().enumerate() {
        let points = (1..50).map(|step| prior.quantile(f64::from(step) / 50.0));
        assert!(follows(&row(&draws, index, dim), points.map(|x| (x, prior.cdf(x)))), "{prior:?}");
        (0..index).for_each(|other| {
            assert_uncorrelated(&row(&draws, index, dim), &row(&draws, other, dim))
        });
    }
}
