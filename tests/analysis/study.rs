//! Running a sensitivity study to its end, and the standard test functions.

use crate::fixture::with_scratch;
use emuq::dist::Dist;
use emuq::emulator::Surrogate;
use emuq::posterior::Estimate;
use emuq::protocol::{AskTell, Outcome};
use emuq::sensitivity::{Options, Shape, Statistic, Study, Summary};
use std::f64::consts::PI;

pub fn ishigami(x: &[f64]) -> f64 {
    x[0].sin() * (1.0 + 0.1 * x[2].powi(4)) + 7.0 * x[1].sin().powi(2)
}

pub fn angles() -> [Dist; 3] {
    [Dist::uniform(-PI, PI).unwrap(); 3]
}

pub fn rows(rows: u64, seed: u64) -> Options<'static> {
    Options { rows: Some(rows), seed, ..Options::default() }
}

/// The block of a study.
pub struct Kept(pub Vec<u64>);

impl Kept {
    pub fn start(shape: Shape, options: &Options<'_>, priors: &[Dist]) -> emuq::Result<Self> {
        let mut block = vec![u64::MAX; shape.block_words()];
        Study::init(&mut block, shape, options, priors)?;
        Ok(Self(block))
    }

    pub fn simulated<const OUTPUTS: usize>(
        shape: Shape,
        options: &Options<'_>,
        priors: &[Dist],
        simulator: impl Fn(&[f64]) -> [f64; OUTPUTS],
    ) -> Self {
        let mut kept = Self::start(shape, options, priors).unwrap();
        with_scratch(shape.scratch_words(), |work| {
            kept.study().run(work, |request| {
                let runs = request.input.chunks(shape.dim).zip(request.output.as_chunks_mut().0);
                runs.for_each(|(x, y)| *y = simulator(x));
                Outcome::Ok
            })
        })
        .unwrap();
        kept
    }

    pub fn emulated(
        shape: Shape,
        options: &Options<'_>,
        priors: &[Dist],
        emulator: &dyn Surrogate,
    ) -> Self {
        let mut kept = Self::start(shape, options, priors).unwrap();
        let mut study = kept.study();
        with_scratch(study.emulate_words(emulator), |work| study.emulate(work, emulator)).unwrap();
        kept
    }

    pub fn study(&mut self) -> Study<'_> {
        Study::view(&mut self.0).unwrap()
    }

    pub fn results(&mut self, statistic: Statistic) -> Vec<Estimate> {
        let (shape, study) = (self.study().shape(), self.study());
        let mut out = vec![Estimate::default(); shape.results() * shape.outputs];
        study.results(statistic, &mut out).unwrap();
        out
    }

    /// The first-order indices, and then the totals.
    pub fn indices(&mut self) -> Vec<Estimate> {
        [self.results(Statistic::FirstOrder), self.results(Statistic::Total)].concat()
    }

    pub fn summary(&mut self, output: usize) -> Summary {
        self.study().summary(output).unwrap()
    }
}

/// Asserts that an estimate is within the usual number of its own standard errors, and that those
/// are below `sharp`.
#[track_caller]
pub fn assert_finds(found: &Estimate, truth: f64, sharp: f64) {
    let sd = found.sampling_sd.hypot(found.emulator_sd);
    let close = (found.value - truth).abs() <= crate::checks::LIMIT * sd + 1e-12;
    assert!(close && sd < sharp, "expected {truth}, found {found:?}");
}
