//! Simulation-based calibration (Talts and others, 2018). Parameters are drawn from the prior, and
//! data from the model. If a sampler is right, the true parameters then rank uniformly among its
//! posterior draws, and so does any function of them and the data.

use crate::checks::LIMIT;
use crate::problems::{self, is_wanted};
use emuq::dist::Dist;
use emuq::mcmc::{self, Mcmc, Move};
use emuq::nested::{self, Search};
use emuq::smc::{self, Smc};
use emuq::{Level, Workspace, rng::Stream, target::Draws};

const DIM: usize = 3;
/// The draws that each truth is ranked among.
const DRAWS: usize = 9;
const TIMES: [f64; 4] = [-1.0, 0.0, 0.5, 2.0];

/// A fault in what the sampler aims at.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    /// The log-likelihood counts twice.
    Doubled,
    /// The scale is sampled as its logarithm, without the Jacobian.
    LostJacobian,
}

/// A straight line with noise of unknown scale. If it is `folded`, the intercept is the square of
/// its parameter, which gives two modes of unequal weight.
struct Model {
    folded: bool,
    bug: Bug,
    data: [f64; 4],
}

/// One prior is unbounded, one has two bounds, and one has one.
fn priors() -> [Dist; DIM] {
    [Dist::normal(0.4, 1.0), Dist::uniform(-1.0, 2.0), Dist::log_normal(-0.7, 0.5)]
        .map(Result::unwrap)
}

impl Model {
    fn line(&self, x: &[f64], time: f64) -> f64 {
        x[1] * time + if self.folded { x[0] * x[0] } else { x[0] }
    }

    /// The true log-likelihood, and its gradient.
    fn exact(&self, x: &[f64]) -> (f64, [f64; DIM]) {
        let (mut value, mut slopes) = (-4.0 * x[2].ln(), [0.0, 0.0, -4.0 / x[2]]);
        for (y, time) in self.data.iter().zip(TIMES) {
            let z = (y - self.line(x, time)) / x[2];
            value -= 0.5 * z * z;
            let pulls = [if self.folded { 2.0 * x[0] } else { 1.0 }, time, z];
            slopes.iter_mut().zip(pulls).for_each(|(slope, pull)| *slope += pull * z / x[2]);
        }
        (value, slopes)
    }

    /// What the sampler is told. The gradient may be empty.
    fn told(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (value, [a, b, c]) = self.exact(x);
        let (value, slopes) = match self.bug {
            Bug::None => (value, [a, b, c]),
            Bug::Doubled => (2.0 * value, [2.0 * a, 2.0 * b, 2.0 * c]),
            Bug::LostJacobian => (value - x[2].ln(), [a, b, c - 1.0 / x[2]]),
        };
        gradient.iter_mut().zip(slopes).for_each(|(to, slope)| *to = slope);
        value
    }
}

#[derive(Clone, Copy, Debug)]
enum Sampler {
    /// A move, whether it is given the gradient, and the temperatures.
    Chain(Move, bool, usize),
    Smc,
    Nested(Search),
}

const SAMPLERS: [Sampler; 12] = [
    Sampler::Chain(Move::Walk, false, 1),
    Sampler::Chain(Move::Differential, false, 1),
    Sampler::Chain(Move::Slice, false, 1),
    Sampler::Chain(Move::Nuts, true, 1),
    Sampler::Chain(Move::Nuts, false, 1),
    Sampler::Chain(Move::Walk, false, 5),
    Sampler::Chain(Move::Differential, false, 5),
    Sampler::Chain(Move::Slice, false, 5),
    Sampler::Chain(Move::Nuts, true, 5),
    Sampler::Smc,
    Sampler::Nested(Search::Ellipsoids),
    Sampler::Nested(Search::Slices),
];

impl Sampler {
    /// Many draws, in an order that puts dependent ones close together.
    fn sample(self, model: &Model, seed: u64) -> emuq::Result<Vec<f64>> {
        let copy = |sampler: &dyn Draws| {
            let mut draws = vec![0.0; DIM * sampler.draws_shape().1];
            sampler.copy_draws(&mut draws).map(|()| draws)
        };
        match self {
            Self::Chain(method, gradient, temperatures) => {
                let (chains, warmup, thin) =
                    (if method == Move::Differential { 3 } else { 1 }, 100, 10);
                let keep = DRAWS / chains;
                let shape = mcmc::Shape {
                    method,
                    gradient,
                    temperatures,
                    chains,
                    keep,
                    ..mcmc::Shape::new(DIM)
                };
                let options =
                    mcmc::Options { warmup, draws: thin * keep as u64, seed, ..Default::default() };
                let (mut block, mut scratch) =
                    (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
                let mut chains = Mcmc::init(&mut block, shape, &options, &priors())?;
                let work = &mut Workspace::new(&mut scratch);
                chains.sample(work, &mut |x, gradient| model.told(x, gradient), &mut |_| ())?;
                copy(&chains)
            }
            Self::Smc => {
                let (shape, options) =
                    (smc::Shape::new(DIM, 500), smc::Options { seed, ..Default::default() });
                let (mut block, mut scratch) =
                    (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
                let work = &mut Workspace::new(&mut scratch);
                let mut smc = Smc::init(&mut block, work, shape, &options, &priors())?;
                smc.solve(work, &mut |_, x, out| {
                    out.iter_mut()
                        .zip(x.chunks(DIM))
                        .for_each(|(out, x)| *out = model.told(x, &mut []));
                    Ok(())
                })?;
                copy(&smc)
            }
            Self::Nested(search) => {
                let shape = nested::Shape { draws: DRAWS, ..nested::Shape::with_live(DIM, 60) };
                // Short chains make even this small run give up drawing from the prior.
                let steps = (search == Search::Slices).then_some(6);
                let options = nested::Options { search, steps, seed, ..Default::default() };
                Ok(problems::run(shape, &options, &priors(), &|x| model.told(x, &mut []))?.draws)
            }
        }
    }

    /// The counts of each rank, for each parameter and for the log-likelihood. The last is what
    /// exposes a sampler that ignores the data.
    fn ranks(self, bug: Bug, trials: u64) -> [[f64; DRAWS + 1]; DIM + 1] {
        let mut counts = [[0.0; DRAWS + 1]; DIM + 1];
        for seed in 0..trials {
            let (mut stream, folded) =
                (Stream::new(seed, 1), !matches!(self, Self::Chain(_, _, 1)));
            let truth = priors().map(|prior| prior.quantile(stream.uniform()));
            let mut model = Model { folded, bug, data: [0.0; 4] };
            stream.normals(Level::best(), &mut model.data);
            model.data =
                [0, 1, 2, 3].map(|at| model.line(&truth, TIMES[at]) + truth[2] * model.data[at]);

            let all = self.sample(&model, seed).unwrap();
            let stride = all.len() / DIM / DRAWS;
            let draws = all.chunks(DIM).skip(stream.below(stride)).step_by(stride).take(DRAWS);
            for (index, counts) in counts.iter_mut().enumerate() {
                let figure = |x: &[f64]| x.get(index).copied().unwrap_or_else(|| model.exact(x).0);
                counts[draws.clone().filter(|x| figure(x) < figure(&truth)).count()] += 1.0;
            }
        }
        counts
    }

    /// The most standard errors by which any of the ranks' first three moments misses its value:
    /// they find a shift, a wrong spread and a skew.
    fn misfit(self, bug: Bug, trials: u64) -> f64 {
        let score = |counts: &[f64; DRAWS + 1], power: i32| {
            let values: [f64; DRAWS + 1] =
                std::array::from_fn(|rank| (rank as f64 - 0.5 * DRAWS as f64).powi(power));
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                / values.len() as f64;
            let total: f64 =
                counts.iter().zip(values).map(|(count, value)| count * (value - mean)).sum();
            total.abs() / (variance * trials as f64).sqrt()
        };
        let ranks = self.ranks(bug, trials);
        ranks
            .iter()
            .flat_map(|counts| [1, 2, 3].map(|power| score(counts, power)))
            .fold(0.0, f64::max)
    }
}

#[test]
fn every_sampler_is_calibrated() {
    for sampler in SAMPLERS {
        assert!(sampler.misfit(Bug::None, 60) < LIMIT, "{sampler:?}");
    }
}

#[test]
fn a_likelihood_that_counts_twice_is_caught() {
    for sampler in [SAMPLERS[0], Sampler::Smc, Sampler::Nested(Search::Ellipsoids)] {
        assert!(sampler.misfit(Bug::Doubled, 60) > LIMIT, "{sampler:?}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_sampler_is_finely_calibrated_and_a_lost_jacobian_is_caught() {
    let mut faulty = Vec::new();
    for sampler in SAMPLERS.into_iter().filter(|sampler| is_wanted(&format!("{sampler:?}"))) {
        let (sound, bugged) =
            (sampler.misfit(Bug::None, 1500), sampler.misfit(Bug::LostJacobian, 400));
        println!("{:32} misfit {sound:4.1}, and {bugged:4.1} with the bug", format!("{sampler:?}"));
        faulty.extend((sound > LIMIT || bugged < LIMIT).then_some(sampler));
    }
    assert!(faulty.is_empty(), "{faulty:?}");
}
