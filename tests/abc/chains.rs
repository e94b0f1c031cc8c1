//! ABC-MCMC and ABC-within-Gibbs.

use crate::checks::{LIMIT, assert_refused, assert_share};
use crate::models::{CUBIC_OBSERVED, cubic, cubic_at, cubic_cdf, cubic_prior};
use emuq::abc::chain::{AbcChains, Block, Options, Report, Shape, Update};
use emuq::abc::{Distance, GAVE_UP};
use emuq::diagnostics::{self, Summary};
use emuq::dist::{Dist, Marginal};
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task};
use emuq::rng::Stream;
use emuq::target::{Draws, Term};
use emuq::{Result, Workspace};

/// Finished chains.
pub struct Fit {
    pub shape: Shape,
    pub report: Report,
    pub draws: Vec<f64>,
    pub latents: Vec<f64>,
}

/// Shown each request, and the distance that its runs must meet.
pub type Model<'a> = &'a mut dyn FnMut(&mut Request<'_, f64>, f64);

pub fn run(
    (shape, options): (Shape, &Options<'_>),
    priors: &[impl Term],
    observed: &[f64],
    model: Model<'_>,
) -> Result<Fit> {
    let (mut block, mut scratch) = (vec![!0; shape.block_words()], vec![!0; shape.scratch_words()]);
    let work = &mut Workspace::new(&mut scratch);
    let mut chains = AbcChains::init(&mut block, shape, options, priors, observed)?;
    while chains.ask(work)?.is_some() {
        let threshold = chains.threshold().distance;
        let mut request = chains.ask(work)?.unwrap();
        model(&mut request, threshold);
        let (ticket, n) = (request.ticket, request.n);
        chains.tell(work, ticket, 0, n, Outcome::Ok)?;
    }
    let report = chains.report(work)?;
    let mut draws = vec![0.0; report.draws * shape.parameters];
    chains.copy_draws(&mut draws)?;
    let latents = (0..shape.chains).flat_map(|chain| chains.latents(chain)).copied().collect();
    Ok(Fit { shape, report, draws, latents })
}

/// Answers a request a run at a time.
pub fn each(request: &mut Request<'_, f64>, run: impl Fn(&[f64], &mut [f64], &mut Stream)) {
    let inputs = request.input.chunks(request.input.len() / request.n);
    let width = request.output.len() / request.n;
    for (index, (x, out)) in inputs.zip(request.output.chunks_mut(width)).enumerate() {
        run(x, out, &mut request.runs.stream(index));
    }
}

pub fn normal(stream: &mut Stream) -> f64 {
    emuq::math::normal::quantile(stream.uniform())
}

/// How many Monte Carlo standard errors the mean of some chains' values is from `expected`.
pub fn errors_from(values: &[f64], chains: usize, expected: f64) -> f64 {
    let (shape, mut found) =
        (diagnostics::Shape::new(1, values.len() / chains, chains), [Summary::UNDEFINED]);
    let mut scratch = vec![0; shape.scratch_words()];
    diagnostics::summarise(&mut Workspace::new(&mut scratch), shape, values, &mut found).unwrap();
    (found[0].mean - expected).abs() / found[0].mean_error
}

impl Fit {
    pub fn errors(&self, expected: f64, of: impl Fn(&[f64]) -> f64) -> f64 {
        let values: Vec<f64> = self.draws.chunks(self.shape.parameters).map(of).collect();
        errors_from(&values, self.shape.chains, expected)
    }

    #[track_caller]
    pub fn assert_moments(&self, parameter: usize, mean: f64, sd: f64) {
        assert!(self.report.converged(), "{:?}", self.report);
        let errors = [
            self.errors(mean, |x| x[parameter]),
            self.errors(sd * sd, |x| (x[parameter] - mean).powi(2)),
        ];
        assert!(errors[0] < LIMIT && errors[1] < LIMIT, "parameter {parameter}: {errors:?}");
    }

    /// The worst miss of a case's distribution function, away from its ends.
    fn cubic_errors(&self, case: &str) -> f64 {
        let points = cubic_cdf(case).into_iter().filter(|point| (0.02..0.98).contains(&point.1));
        let errors = points.map(|(at, p)| self.errors(p, |x| f64::from(x[0] <= at)));
        errors.reduce(f64::max).unwrap()
    }
}

fn single(tolerance: Option<f64>, prior: Dist, observed: f64, model: Model<'_>) -> Fit {
    let options = Options { blocks: &[Block::new(Update::Walk, tolerance)], ..Options::default() };
    run((Shape::new(1, 1), &options), &[prior], &[observed], model).unwrap()
}

fn binomial(trials: usize) -> impl FnMut(&mut Request<'_, f64>, f64) {
    move |request, _| {
        each(request, |x, out, stream| {
            assert!((0.0..=1.0).contains(&x[0]));
            out[0] = (0..trials).filter(|_| stream.uniform::<f64>() < x[0]).count() as f64;
        });
    }
}

fn unit() -> Dist {
    Dist::uniform(0.0, 1.0).unwrap()
}

#[test]
fn every_chain_crosses_between_the_cubic_toys_three_modes() {
    for (case, tolerance) in [("eps1", 1.0), ("exact", 0.1)] {
        let fit = single(Some(tolerance), cubic_prior()[0], 2.0, &mut |request, _| cubic(request));
        assert!(!fit.report.warns() && fit.report.tolerance == tolerance, "{}", fit.report);
        assert!(fit.cubic_errors(case) < LIMIT && fit.cubic_errors("eps5") > LIMIT);
        for chain in fit.draws.chunks(fit.shape.draws) {
            let modes: Vec<_> = chain.iter().map(|x| (x / 2.0).round()).collect();
            assert!(modes.windows(2).filter(|pair| pair[0] != pair[1]).count() > 200);
        }
    }
}

#[test]
fn gibbs_with_the_noise_as_a_second_block_matches_the_cubic_toy() {
    // The output is the cubic plus two halves of noise, of which one is a parameter.
    let priors = [cubic_prior()[0], Dist::normal(0.0, 1.0).unwrap()];
    for update in [Update::Walk, Update::Prior] {
        let blocks = [Block::new(update, Some(1.0)), Block::new(Update::Prior, Some(1.0))];
        let options = Options { blocks: &blocks, membership: &[0, 1], ..Options::default() };
        let shape = Shape { blocks: 2, ..Shape::new(2, 1) };
        let fit = run((shape, &options), &priors, &CUBIC_OBSERVED, &mut |request, _| {
            assert_eq!(request.task, Task::SimulateBlock);
            each(request, |x, out, stream| {
                out[0] = cubic_at(x[0], 0.6 * x[1] + 0.8 * normal(stream))
            });
        })
        .unwrap();
        assert!(fit.report.converged() && fit.cubic_errors("eps1") < LIMIT, "{}", fit.report);
    }
}

#[test]
fn a_tolerance_of_zero_asks_for_exact_matches() {
    let fit = single(Some(0.0), unit(), 3.0, &mut binomial(10));
    assert_eq!((fit.report.tolerance, fit.report.ending), (0.0, Ending::Complete));
    fit.assert_moments(0, 0.333_333, 0.130_744);
}

#[test]
fn a_tolerance_that_nothing_meets_is_reported_with_the_one_that_the_draws_have() {
    let blocks = [Block::new(Update::Walk, Some(0.0))];
    let options = Options { blocks: &blocks, budget: Some(150_000), ..Options::default() };
    let fit = run((Shape::new(1, 1), &options), &[unit()], &[3.5], &mut binomial(10)).unwrap();
    let report = fit.report;
    assert_eq!((report.ending, report.tolerance, report.converged()), (Ending::Budget, 0.5, false));
    assert!(report.to_string().contains("stopped the tolerance at 5.000e-1"), "{report}");
    // Counts of 3 and 4 are equally likely, and give Beta(4, 8) and Beta(5, 7).
    assert!(report.simulations <= 150_000 && fit.errors(0.375, |x| x[0]) < LIMIT);
}

#[test]
fn failed_runs_are_counted_and_never_spoil_an_adaptive_tolerance() {
    for tolerance in [Some(0.1), None] {
        let mut negative = 0;
        let fit = single(tolerance, Dist::uniform(-1.0, 1.0).unwrap(), 0.5, &mut |request, _| {
            negative += request.input.iter().filter(|&&x| x < 0.0).count() as u64;
            each(request, |x, out, _| out[0] = x[0].sqrt());
        });
        let (report, reach) = (fit.report, fit.report.tolerance);
        assert!(negative > 0 && report.failed == negative && report.warns());
        assert!(tolerance.map_or(reach > 0.0 && reach < 1e-3, |stated| reach == stated));
        fit.assert_moments(0, 0.25 + reach * reach, 2.0 * reach / 12_f64.sqrt());
    }
}

#[test]
fn a_posterior_against_the_edge_never_leaves_the_prior_or_piles_up() {
    // Chains stay long in this posterior's tail, so the usual number of draws may be called short.
    let options = Options { blocks: &[Block::new(Update::Walk, Some(0.0))], ..Options::default() };
    let shape = Shape { draws: 5000, ..Shape::new(1, 1) };
    let fit = run((shape, &options), &[unit()], &[0.0], &mut binomial(20)).unwrap();
    fit.assert_moments(0, 0.045_454_5, 0.043_433_3);
    assert!(fit.draws.iter().all(|&x| x > 0.0));
    assert!(fit.errors(1.0 - 0.998_f64.powi(21), |x| f64::from(x[0] < 0.002)) < LIMIT);
}

#[test]
fn an_integer_parameter_gets_its_exact_posterior() {
    // Three heads in an unknown number of tosses.
    let fit =
        single(Some(0.0), Dist::discrete_uniform(1.0, 9.0).unwrap(), 3.0, &mut |request, _| {
            each(request, |x, out, stream| {
                assert_eq!(x[0].fract(), 0.0);
                out[0] = f64::from((stream.word() >> (64 - x[0] as u32)).count_ones());
            });
        });
    let weight = |n: f64| n * (n - 1.0) * (n - 2.0) * 0.5_f64.powf(n);
    let total: f64 = (3..10).map(|n| weight(n.into())).sum();
    for n in (3..10).map(f64::from) {
        assert!(fit.errors(weight(n) / total, |x| f64::from(x[0] == n)) < LIMIT, "{n}");
    }
}

#[test]
fn the_prior_ratio_counts_wherever_the_parameter_is_and_whatever_its_units() {
    for (shift, unit) in [(0.0, 1.0), (1e9, 1e3), (0.0, 1e-30)] {
        let prior = Dist::normal(shift, unit).unwrap();
        let fit = single(Some(0.05), prior, 3.0, &mut |request, _| {
            each(request, |x, out, stream| out[0] = (x[0] - shift) / unit + normal(stream));
        });
        let noise = 1.0 + 0.05 * 0.05 / 3.0_f64;
        let sd = (noise / (1.0 + noise)).sqrt();
        fit.assert_moments(0, shift + unit * 3.0 / (1.0 + noise), unit * sd);
    }
}

#[test]
fn giving_up_on_hopeless_runs_changes_no_draw() {
    let whole = single(Some(1.0), cubic_prior()[0], 2.0, &mut |request, _| cubic(request));
    let cut = single(Some(1.0), cubic_prior()[0], 2.0, &mut |request, threshold| {
        cubic(request);
        request
            .output
            .iter_mut()
            .filter(|x| (**x - 2.0).abs() > threshold)
            .for_each(|x| *x = GAVE_UP);
    });
    assert_eq!(whole.draws, cut.draws);
    assert!(cut.report.gave_up > cut.report.simulations / 4 && cut.report.failed == 0);
}

#[test]
fn a_simulator_that_always_fails_or_is_constant_ends_and_says_what_happened() {
    let (shape, options) =
        (Shape::new(1, 1), Options { budget: Some(40_000), ..Options::default() });
    let fit = |value: f64| {
        run((shape, &options), &[unit()], &[0.0], &mut |request, _| request.output.fill(value))
            .unwrap()
    };
    for value in [f64::NAN, f64::INFINITY] {
        let report = fit(value).report;
        assert_eq!((report.ending, report.draws, report.failed), (Ending::Budget, 0, 40_000));
        assert!(report.to_string().contains("gave no draws"));
    }
    assert_eq!(fit(2.0).report.tolerance, 2.0);
    fit(2.0).assert_moments(0, 0.5, (1.0_f64 / 12.0).sqrt());
}

#[test]
fn a_budget_that_ends_early_keeps_the_draws_so_far_and_is_not_called_converged() {
    let blocks = [Block::new(Update::Walk, Some(1.0))];
    let options = Options { blocks: &blocks, budget: Some(5000), ..Options::default() };
    let model: Model<'_> = &mut |request, _| cubic(request);
    let report = run((Shape::new(1, 1), &options), &cubic_prior(), &[2.0], model).unwrap().report;
    assert_eq!((report.ending, report.simulations), (Ending::Budget, 5000));
    assert!(report.draws < 4000 && report.warns() && !report.converged(), "{report}");
}

/// Group means are N(α, 1), α is N(0, 2²), and each group's observed mean has an sd of a half.
const GROUPS: [f64; 4] = [0.3, 2.9, 1.1, 1.9];

#[test]
fn gibbs_matches_a_hierarchical_normal_model() {
    let (sum, tolerance) = (GROUPS.iter().sum::<f64>(), 0.05);
    let noise = 0.25 + tolerance * tolerance / 3.0;
    let variance = 1.0 / (0.25 + 4.0 / (1.0 + noise));
    let (centre, pull) = (variance * sum / (1.0 + noise), noise / (1.0 + noise));
    let own =
        |first| Block { first, summaries: 1, ..Block::new(Update::Proposed, Some(tolerance)) };
    for top in [Block::EXACT, Block { update: Update::Walk, ..own(4) }] {
        let blocks = [own(0), own(1), own(2), own(3), top];
        let (membership, distance) = (&[0, 1, 2, 3, 4], Distance::User);
        let options = Options { blocks: &blocks, membership, distance, ..Options::default() };
        let mut priors = [Marginal::FLAT; 5];
        priors[4] = Dist::normal(0.0, 2.0).unwrap().into();
        let shape = Shape { blocks: 5, draws: 600, ..Shape::new(5, 5) };
        let fit = run((shape, &options), &priors, &[], &mut |request, _| {
            let (task, block) = (request.task, request.time as usize);
            each(request, |x, out, stream| {
                let (total, z) = (x[..4].iter().sum::<f64>(), normal(stream));
                out[block] = match (task, block) {
                    (Task::Conditional, 4) => total / 4.25 + z / 4.25_f64.sqrt(),
                    (Task::Conditional, _) => x[4] + z,
                    (_, 4) => (x[4] + 0.5 * z - total / 4.0).abs(),
                    _ => (x[block] + 0.5 * z - GROUPS[block]).abs(),
                };
            });
        })
        .unwrap();
        fit.assert_moments(4, centre, variance.sqrt());
        for (group, y) in GROUPS.iter().enumerate() {
            fit.assert_moments(
                group,
                y + pull * (centre - y),
                (pull + pull * pull * variance).sqrt(),
            );
        }
    }
}

#[test]
fn an_exact_draw_reads_the_latent_values_of_the_last_accepted_run() {
    // N of 12 species live, each with chance θ, and 3 of those are found, each with chance α.
    let blocks = [Block::EXACT, Block::new(Update::Prior, Some(0.0))];
    let options = Options { blocks: &blocks, membership: &[1, 0], ..Options::default() };
    let shape = Shape { blocks: 2, latents: 1, draws: 2500, ..Shape::new(2, 1) };
    let mut draws = 0;
    let fit = run((shape, &options), &[unit(); 2], &[3.0], &mut |request, _| {
        let exact = request.task == Task::Conditional;
        draws += u64::from(exact) * request.n as u64;
        each(request, |x, out, stream| {
            let mut count = |n, p| (0..n).filter(|_| stream.uniform::<f64>() < p).count();
            if !exact {
                let living = count(12, x[0]);
                out.copy_from_slice(&[count(living, x[1]) as f64, living as f64]);
            } else if count(1, 0.9) == 1 && x[2] >= 3.0 {
                out[1] = Dist::beta(4.0, x[2] - 2.0).unwrap().quantile(stream.uniform());
            } else if x[2] < 3.0 {
                out[1] = stream.uniform();
            }
        });
    })
    .unwrap();
    // N is uniform before the data, and finds 3 with chance 1/(N + 1).
    let mean = |of: fn(f64) -> f64| {
        let sum =
            |of: fn(f64) -> f64| (3..13).map(f64::from).map(|n| of(n) / (n + 1.0)).sum::<f64>();
        sum(of) / sum(|_| 1.0)
    };
    assert!(fit.report.converged() && errors_from(&fit.latents, 4, mean(|n| n)) < LIMIT);
    assert!(fit.errors(mean(|n| (n + 1.0) / 14.0), |x| x[0]) < LIMIT);
    assert!(fit.errors(mean(|n| 4.0 / (n + 2.0)), |x| x[1]) < LIMIT);
    assert_share(fit.report.failed_draws as f64 / draws as f64, draws, 0.1);
}

#[test]
fn bad_plans_are_refused_by_name() {
    let (walk, shape) =
        (Block::new(Update::Walk, Some(1.0)), Shape { blocks: 2, ..Shape::new(2, 2) });
    let refused = |blocks: [Block; 2], membership: &[u32], prior: Marginal, cause| {
        let options = Options { blocks: &blocks, membership, ..Options::default() };
        assert_refused(run((shape, &options), &[prior; 2], &[0.0; 2], &mut |_, _| {}), cause);
    };
    let prior = unit().into();
    refused([walk; 2], &[], prior, "membership");
    refused([walk; 2], &[0, 2], prior, "parameter 1 is in block 2");
    refused([walk; 2], &[0, 0], prior, "block 1 has no parameters");
    refused([walk; 2], &[0, 1], Marginal::FLAT, "priors[0] is flat");
    refused(
        [walk, Block { first: 2, ..walk }],
        &[0, 1],
        prior,
        "block 1 compares summaries beyond",
    );
    refused([walk, Block { tolerance: Some(f64::NAN), ..walk }], &[0, 1], prior, "tolerance");
}

#[test]
#[ignore = "a longer run: make abc-chains-coverage"]
fn errors_of_the_cubic_posterior_are_as_the_chains_state_over_many_seeds() {
    for (case, tolerance) in [("eps1", 1.0), ("exact", 0.1)] {
        let (blocks, mean) = (
            [Block::new(Update::Walk, Some(tolerance))],
            crate::models::cubic_summary(case).number("mean"),
        );
        let fits = (0..50).map(|seed| {
            let options = Options { blocks: &blocks, seed, ..Options::default() };
            let model: Model<'_> = &mut |request, _| cubic(request);
            let fit = run((Shape::new(1, 1), &options), &cubic_prior(), &[2.0], model).unwrap();
            let Report { simulations, mixing, .. } = fit.report;
            [
                fit.errors(mean, |x| x[0]).powi(2),
                f64::from(fit.report.converged()),
                simulations as f64,
                mixing.ess,
            ]
        });
        let [squares, converged, simulations, ess] =
            fits.fold([0.0; 4], |sums, fit| [0, 1, 2, 3].map(|at| sums[at] + fit[at] / 50.0));
        println!(
            "{case}: mean z² {squares:.2}, converged {converged:.2}, {simulations:.0} runs, ESS {ess:.0}"
        );
        assert!((squares - 1.0).abs() < LIMIT * 0.04_f64.sqrt() && converged > 0.9);
    }
}
