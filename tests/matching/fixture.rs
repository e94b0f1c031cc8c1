//! Whole studies of small simulators.

use emuq::Workspace;
use emuq::design::sobol_through;
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Results, Shape, Study};
use emuq::protocol::{AskTell, Outcome};
use emuq::rng::Stream;

pub type Simulator<'a> = &'a dyn Fn(&[f64], &mut Stream) -> Vec<f64>;

/// A study in memory of exactly the queried sizes, which starts as junk.
pub struct Case {
    pub block: Vec<u64>,
    pub scratch: Vec<u64>,
}

pub fn cube(dim: usize) -> Vec<Dist> {
    vec![Dist::uniform(-1.0, 1.0).unwrap(); dim]
}

/// A shape with few particles, for speed.
pub fn small(dim: usize, outputs: usize, waves: usize, runs: usize) -> Shape {
    Shape { particles: 600, ..Shape::new(dim, outputs, waves, runs) }
}

/// Two outputs that bend, of which the second changes sign.
pub fn ripples(x: &[f64], _: &mut Stream) -> Vec<f64> {
    vec![(x[0] + 0.5 * x[1] * x[2]).exp(), (3.0 * x[1]).sin() + x[0] * x[2]]
}

pub const RIPPLE_GOALS: [Goal; 2] = [Goal::value(1.3, 0.04), Goal::value(-0.2, 0.05)];

impl Case {
    pub fn new(shape: Shape, options: Options, priors: &[Dist], goals: &[Goal]) -> Self {
        let mut block = vec![!0; shape.block_words()];
        Study::init(&mut block, shape, &options, priors, goals).unwrap();
        Self { block, scratch: vec![!0; shape.scratch_words()] }
    }

    /// A study on the cube, with the default options.
    pub fn usual(shape: Shape, goals: &[Goal]) -> Self {
        Self::new(shape, Options::default(), &cube(shape.dim), goals)
    }

    pub fn open(&mut self) -> (Study<'_>, Workspace<'_>) {
        (Study::view(&mut self.block).unwrap(), Workspace::new(&mut self.scratch))
    }

    pub fn read(&mut self) -> (Results<'_>, Workspace<'_>) {
        (Results::view(&self.block).unwrap(), Workspace::new(&mut self.scratch))
    }

    pub fn results(&self) -> Results<'_> {
        Results::view(&self.block).unwrap()
    }

    /// Runs one wave, and says whether there was one.
    pub fn step(&mut self, simulator: Simulator<'_>) -> bool {
        let (mut study, mut work) = self.open();
        let Some(request) = study.ask(&mut work).unwrap() else { return false };
        let (ticket, n) = (request.ticket, request.n);
        let points = request.input.chunks(request.input.len() / n).enumerate();
        let outputs = points.flat_map(|(run, x)| simulator(x, &mut request.runs.stream(run)));
        request.output.copy_from_slice(&outputs.collect::<Vec<_>>());
        study.tell(&mut work, ticket, 0, n, Outcome::Ok).unwrap();
        true
    }

    pub fn run(mut self, simulator: Simulator<'_>) -> Self {
        while self.step(simulator) {}
        self
    }

    /// The implausibility at each column of `x`.
    pub fn screen(&mut self, x: &[f64]) -> Vec<f64> {
        let (results, mut work) = self.read();
        let count = x.len() / results.shape().dim;
        let (mut scores, mut nroy) = (vec![0.0; count], vec![0; count]);
        let kept = results.screen(&mut work, x, &mut scores, &mut nroy).unwrap();
        assert!(scores.iter().zip(&nroy).all(|(&score, &nroy)| (score <= 3.0) == (nroy == 1)));
        assert_eq!(kept as i32, nroy.iter().sum::<i32>());
        scores
    }

    /// The share of the columns of `x` that is not ruled out.
    pub fn keeps(&mut self, x: &[f64]) -> f64 {
        let scores = self.screen(x);
        scores.iter().filter(|&&score| score <= 3.0).count() as f64 / scores.len() as f64
    }
}

/// Draws from the priors that owe nothing to a study.
pub fn pool(priors: &[Dist], count: usize) -> Vec<f64> {
    let mut x = vec![0.0; priors.len() * count];
    sobol_through(priors, 4321, 0, &mut x).unwrap();
    x
}

pub fn within(goals: &[Goal], y: &[f64]) -> bool {
    goals.iter().zip(y).all(|(goal, y)| {
        let margin = 3.0 * goal.sd.hypot(goal.discrepancy);
        (goal.lower - margin..=goal.upper + margin).contains(y)
    })
}

/// The matches among 20,000 such draws.
pub fn true_matches(priors: &[Dist], goals: &[Goal], simulator: Simulator<'_>) -> Vec<f64> {
    let matches = |x: &&[f64]| within(goals, &simulator(x, &mut Stream::new(0, 0)));
    let found: Vec<f64> =
        pool(priors, 20_000).chunks(priors.len()).filter(matches).flatten().copied().collect();
    assert!(found.len() >= 100 * priors.len(), "too few matches to judge by");
    found
}
