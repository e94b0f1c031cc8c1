//! ABC-SMC against exact posteriors and evidences.

use crate::checks::{LIMIT, assert_mean, assert_mean_and_sd, follows};
use crate::models::{CUBIC_OBSERVED, cubic, cubic_prior, cubic_summary, has_cubic_cdf};
use emuq::abc::sequential::{AbcSmc, Generation, Options, Report, Scaling, Shape};
use emuq::abc::{Distance, Threshold};
use emuq::dist::{Dist, Family};
use emuq::protocol::{Ending, Outcome, Request};
use emuq::target::Draws;
use emuq::{Level, Result, Workspace};

pub type Model<'f> = &'f mut dyn FnMut(&mut Request<'_, f64>, Threshold<'_>);

/// A run with its memory.
pub struct Run {
    block: Vec<u64>,
    scratch: Vec<u64>,
}

impl Run {
    pub fn start(
        draws: usize,
        options: Options<'_>,
        priors: &[Dist],
        observed: &[f64],
    ) -> Result<Self> {
        let shape = Shape::new(priors.len(), observed.len().max(1), draws);
        Self::shaped(shape, options, priors, observed)
    }

    fn shaped(
        shape: Shape,
        options: Options<'_>,
        priors: &[Dist],
        observed: &[f64],
    ) -> Result<Self> {
        let (mut block, mut scratch) =
            (vec![!0; shape.block_words()], vec![!0; shape.scratch_words()]);
        AbcSmc::init(
            &mut block,
            &mut Workspace::new(&mut scratch),
            shape,
            &options,
            priors,
            observed,
        )?;
        Ok(Self { block, scratch })
    }

    pub fn finished(
        draws: usize,
        options: Options<'_>,
        (priors, observed): (&[Dist], &[f64]),
        model: Model<'_>,
    ) -> Self {
        let mut run = Self::start(draws, options, priors, observed).unwrap();
        run.solve(model).unwrap();
        run
    }

    pub fn cubic(draws: usize, options: Options<'_>) -> Self {
        Self::finished(draws, options, (&cubic_prior(), &CUBIC_OBSERVED), &mut |request, _| {
            cubic(request)
        })
    }

    pub fn abc(&mut self) -> AbcSmc<'_> {
        AbcSmc::view(&mut self.block).unwrap()
    }

    pub fn solve(&mut self, model: Model<'_>) -> Result<()> {
        let work = &mut Workspace::new(&mut self.scratch);
        AbcSmc::view(&mut self.block)?.solve(work, &mut |mut request, threshold| {
            model(&mut request, threshold);
            Outcome::Ok
        })
    }

    pub fn resume(&mut self, tolerance: Option<f64>, budget: Option<u64>) -> Result<()> {
        AbcSmc::view(&mut self.block)?.resume(
            &mut Workspace::new(&mut self.scratch),
            tolerance,
            budget,
        )
    }

    pub fn report(&mut self) -> Report {
        self.abc().report().unwrap()
    }

    /// The equally weighted draws of one parameter.
    pub fn draws(&mut self, parameter: usize) -> Vec<f64> {
        let (dim, count) = self.abc().draws_shape();
        let mut draws = vec![0.0; dim * count];
        self.abc().copy_draws(&mut draws).unwrap();
        draws.into_iter().skip(parameter).step_by(dim).collect()
    }

    #[track_caller]
    pub fn assert_evidence(&mut self, expected: f64) {
        let Generation { log_evidence, log_error, .. } = self.report().last;
        let gap = log_evidence - expected.ln();
        assert!(gap.abs() <= LIMIT * log_error && log_error < 0.07, "{gap} with error {log_error}");
    }

    #[track_caller]
    pub fn assert_is_cubic(&mut self, case: &str) {
        let (row, draws) = (cubic_summary(case), self.draws(0));
        assert!(has_cubic_cdf(case, &draws), "{case}");
        assert_mean_and_sd(&draws, row.number("mean"), row.number("sd"));
        let exact = 2.0 * self.report().last.tolerance * row.number("evidence");
        self.assert_evidence(exact);
    }
}

pub fn within(tolerance: f64) -> Options<'static> {
    Options { tolerance: Some(tolerance), seed: 1, ..Options::default() }
}

/// Each summary is its parameter plus normal noise.
pub fn noisy(request: &mut Request<'_, f64>, sd: f64) {
    let dim = request.input.len() / request.n;
    for (run, output) in request.output.chunks_mut(dim).enumerate() {
        request.runs.stream(run).normals(Level::best(), output);
    }
    request.output.iter_mut().zip(request.input).for_each(|(y, x)| *y = x + sd * *y);
}

#[track_caller]
pub fn assert_uniform(draws: &[f64], lower: f64, upper: f64) {
    let shares = (0..=20).map(|step| f64::from(step) / 20.0);
    assert!(follows(draws, shares.map(|share| (lower + share * (upper - lower), share))));
}

#[test]
fn every_tolerance_gives_the_three_mode_posterior_and_its_evidence() {
    for (case, tolerance) in
        [("eps10", 10.0), ("eps7.5", 7.5), ("eps2.5", 2.5), ("eps1", 1.0), ("exact", 0.1)]
    {
        let mut run = Run::cubic(10_000, within(tolerance));
        let report = run.report();
        assert_eq!((report.ending, report.last.tolerance), (Ending::Complete, tolerance));
        run.assert_is_cubic(case);
        assert_eq!(has_cubic_cdf("eps7.5", &run.draws(0)), tolerance == 7.5, "no power");
        assert!(has_cubic_cdf(case, &run.draws(0)[..1000]), "a leading part is not fair");
    }
}

#[test]
fn over_seeds_the_mean_and_evidence_are_right_and_the_error_is_honest() {
    let row = cubic_summary("eps1");
    let (mut means, mut scores) = (Vec::new(), Vec::new());
    for seed in 0..100 {
        let mut run = Run::cubic(1000, Options { seed, ..within(1.0) });
        let last = run.report().last;
        means.push(run.draws(0).iter().sum::<f64>() / 1000.0);
        scores.push((last.log_evidence - row.number("acceptance").ln()) / last.log_error);
    }
    assert_mean(means, row.number("mean"));
    assert_mean_and_sd(&scores, 0.0, 1.0);
}

#[test]
fn the_cubic_toy_takes_under_62_000_simulations() {
    for seed in 0..20 {
        assert!(Run::cubic(1000, Options { seed, ..within(0.1) }).report().simulations < 62_000);
    }
}

#[test]
fn a_posterior_at_the_edge_of_its_prior_is_reached_with_exact_matches() {
    let prior = [Dist::uniform(0.0, 1.0).unwrap()];
    let mut run = Run::finished(4000, within(0.0), (&prior, &[0.0]), &mut |request, _| {
        for (index, (count, &chance)) in request.output.iter_mut().zip(request.input).enumerate() {
            assert!((0.0..=1.0).contains(&chance));
            let mut stream = request.runs.stream(index);
            *count = (0..20).filter(|_| stream.uniform::<f64>() < chance).count() as f64;
        }
    });
    let draws = run.draws(0);
    assert!(draws.iter().all(|&draw| draw > 0.0));
    assert_mean_and_sd(&draws, 0.045_454_5, 0.043_433_3);
    let points = (0..100).map(|step| 0.002 * f64::from(step));
    assert!(follows(&draws, points.map(|x| (x, 1.0 - (1.0 - x).powi(21)))));
    run.assert_evidence(1.0 / 21.0);
}

#[test]
fn failures_are_counted_and_never_reach_the_tolerance() {
    let (prior, mut below) = ([Dist::uniform(-1.0, 1.0).unwrap()], Vec::new());
    let mut run = Run::finished(2000, within(0.1), (&prior, &[0.5]), &mut |request, _| {
        request.output.iter_mut().zip(request.input).for_each(|(x, theta)| *x = theta.sqrt());
        below.extend(request.input.iter().map(|&theta| f64::from(theta < 0.0)));
    });
    assert_eq!(run.report().failed as f64, below.iter().sum::<f64>());
    assert_mean(below[..2000].iter().copied(), 0.5);
    assert!(run.abc().history().iter().all(|generation| generation.tolerance <= 0.5));
    assert_uniform(&run.draws(0), 0.16, 0.36);
    run.assert_evidence(0.1);
}

#[test]
fn an_integer_parameter_gets_its_exact_probabilities() {
    // Three heads, from an unknown number of tosses of a coin of unknown bias.
    let priors = [
        Dist::new(Family::DiscreteUniform, &[1.0, 12.0]).unwrap(),
        Dist::uniform(0.0, 1.0).unwrap(),
    ];
    let mut run = Run::finished(5000, within(0.0), (&priors, &[3.0]), &mut |request, _| {
        for (index, (heads, x)) in
            request.output.iter_mut().zip(request.input.chunks(2)).enumerate()
        {
            assert!(x[0].fract() == 0.0 && (1.0..=12.0).contains(&x[0]));
            let mut stream = request.runs.stream(index);
            *heads = (0..x[0] as u32).filter(|_| stream.uniform::<f64>() < x[1]).count() as f64;
        }
    });
    let mass_to = |tosses: u32| (3..=tosses).map(|n| 1.0 / f64::from(n + 1)).sum::<f64>();
    assert!(follows(&run.draws(0), (1..=12).map(|n| (f64::from(n), mass_to(n) / mass_to(12)))));
    run.assert_evidence(mass_to(12) / 12.0);
}

#[test]
fn integers_in_any_position_survive_batches_with_no_draw_from_the_prior() {
    let priors = [Dist::new(Family::DiscreteUniform, &[0.0, 1000.0]).unwrap(); 2];
    let shape = Shape { batch: 8, ..Shape::new(2, 2, 200) };
    let mut run = Run::shaped(shape, within(1.0), &priors, &[300.0, 700.0]).unwrap();
    run.solve(&mut |request, _| request.output.copy_from_slice(request.input)).unwrap();
    // The data's own point and its four neighbours match.
    assert!(follows(&run.draws(1), [(699.0, 0.2), (700.0, 0.8), (701.0, 1.0)].into_iter()));
    run.assert_evidence(5.0 / (1001.0 * 1001.0));
}

#[test]
fn a_narrow_mode_that_appears_only_at_a_low_tolerance_is_found() {
    // A wide basin never gets below 1. A well of a fiftieth of the prior goes down to 0.
    let prior = [Dist::uniform(0.0, 1.0).unwrap()];
    for seed in 0..10 {
        let options = Options { seed, distance: Distance::User, ..within(0.1) };
        let mut run = Run::finished(1000, options, (&prior, &[]), &mut |request, _| {
            for (distance, x) in request.output.iter_mut().zip(request.input) {
                *distance = (1.0 + (x - 0.7).abs()).min(150.0 * (x - 0.1).abs());
            }
        });
        assert_uniform(&run.draws(0), 0.1 - 0.1 / 150.0, 0.1 + 0.1 / 150.0);
        run.assert_evidence(0.2 / 150.0);
    }
}

#[test]
fn five_parameters_have_their_conjugate_posterior_and_fifteen_idle_ones_their_prior() {
    let mut priors = [Dist::uniform(0.0, 1.0).unwrap(); 20];
    priors[..5].fill(Dist::normal(0.0, 1.0).unwrap());
    let options = Options { distance: Distance::Maximum, ..within(0.2) };
    let mut run = Run::finished(1000, options, (&priors, &[1.0; 5]), &mut |request, _| {
        for (index, (y, x)) in
            request.output.chunks_mut(5).zip(request.input.chunks(20)).enumerate()
        {
            request.runs.stream(index).normals(Level::best(), y);
            y.iter_mut().zip(x).for_each(|(y, x)| *y = x + 0.1 * *y);
        }
    });
    // Each summary is normal with a variance of 1.01, cut to the window.
    let grid = (0..1000).map(|at| 0.8 + 0.4 * (f64::from(at) + 0.5) / 1000.0);
    let density = |y: f64| (-y * y / 2.02).exp() / (2.02 * std::f64::consts::PI).sqrt();
    let [mass, first, second] =
        [0, 1, 2].map(|k| grid.clone().map(|y| 4e-4 * y.powi(k) * density(y)).sum::<f64>());
    let variance = (second / mass - (first / mass).powi(2)) / 1.01_f64.powi(2) + 0.01 / 1.01;
    (0..5).for_each(|axis| {
        assert_mean_and_sd(&run.draws(axis), first / mass / 1.01, variance.sqrt())
    });
    (5..20).for_each(|axis| assert_uniform(&run.draws(axis), 0.0, 1.0));
    run.assert_evidence(mass.powi(5));
}

#[test]
fn estimated_scales_give_the_posterior_of_the_region_that_is_reported() {
    let priors = [Dist::uniform(-1.0, 1.0).unwrap(), Dist::uniform(-1e6, 1e6).unwrap()];
    for scaling in [Scaling::Automatic, Scaling::Prior] {
        let options = Options {
            scaling,
            distance: Distance::Maximum,
            budget: Some(20_000),
            ..Options::default()
        };
        let mut run = Run::finished(1000, options, (&priors, &[0.0; 2]), &mut |request, _| {
            noisy(request, 0.0)
        });
        let (report, scale) = (run.report(), run.abc().population().scale.to_vec());
        let widths = [0, 1].map(|axis| report.last.tolerance * scale[axis]);
        assert!(
            report.ending == Ending::Complete && widths[0] < 0.05 && widths[1] < 5e4,
            "{widths:?}"
        );
        (0..2).for_each(|axis| assert_uniform(&run.draws(axis), -widths[axis], widths[axis]));
        run.assert_evidence(widths[0] * widths[1] / 1e6);
    }
}

#[test]
fn adaptive_scales_stop_an_idle_summary_from_hiding_a_useful_one() {
    let prior = [Dist::normal(0.0, 100.0).unwrap()];
    let [fixed, adaptive] = [Scaling::Prior, Scaling::Adaptive].map(|scaling| {
        let options = Options { scaling, budget: Some(40_000), ..Options::default() };
        let mut run = Run::finished(1000, options, (&prior, &[0.0; 2]), &mut |request, _| {
            for (index, (y, x)) in request.output.chunks_mut(2).zip(request.input).enumerate() {
                request.runs.stream(index).normals(Level::best(), y);
                y[0] = x + 0.1 * y[0];
            }
        });
        (run.draws(0).iter().map(|x| x * x).sum::<f64>() / 1000.0).sqrt()
    });
    assert!(adaptive < 0.15 && fixed > 1.0, "{adaptive} and {fixed}, where 0.1 is exact");
}
