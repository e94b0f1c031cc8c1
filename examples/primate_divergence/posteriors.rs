//! The fossil posteriors: version A by rejection and by GP-ABC, and version B by ABC-within-Gibbs.

use crate::fossils::{EPOCHS, Record, TREE, priors};
use emuq::abc::chain::{self, AbcChains, Block, Update};
use emuq::abc::emulated::{self, GpAbc};
use emuq::abc::likelihood::{Comparison, Estimator, Replication};
use emuq::abc::{self, Acceptance, Distance, Rejection};
use emuq::{Result, Workspace, protocol::AskTell, target::Draws};

/// Version A's tolerances. GP-ABC uses the first.
pub const TOLERANCES: [f64; 3] = [0.1, 0.15, 0.2];
/// The range of version A's sampling rate α.
pub const RATE: (f64, f64) = (0.0, 0.3);

/// Draws, of which the first parameter is the gap τ.
pub struct Posterior {
    pub dim: usize,
    pub draws: Vec<f64>,
    pub simulations: u64,
}

impl Posterior {
    pub fn of(sampler: &impl Draws, simulations: u64) -> Result<Self> {
        let (dim, count) = sampler.draws_shape();
        let mut draws = vec![0.0; dim * count];
        sampler.copy_draws(&mut draws).map(|_| Self { dim, draws, simulations })
    }

    pub fn values(&self, of: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        self.draws.chunks(self.dim).map(of).collect()
    }

    pub fn count(&self) -> usize {
        self.draws.len() / self.dim
    }

    pub fn mean(&self, of: impl Fn(&[f64]) -> f64) -> f64 {
        self.values(of).iter().sum::<f64>() / self.count() as f64
    }

    /// The 2.5% point, the median and the 97.5% point.
    pub fn interval(&self, of: impl Fn(&[f64]) -> f64) -> [f64; 3] {
        let mut values = self.values(of);
        values.sort_by(f64::total_cmp);
        [0.025, 0.5, 0.975]
            .map(|p| *values.get((p * values.len() as f64) as usize).unwrap_or(&f64::NAN))
    }
}

/// One set of runs serves every tolerance.
pub fn rejection(record: &Record, runs: usize) -> Result<[Posterior; 3]> {
    // There is room for twice the draws that the widest tolerance keeps, so the budget ends it.
    let shape = abc::Shape::new(5, 1, runs / 40);
    let options = abc::Options {
        acceptance: Acceptance::Tolerance(TOLERANCES[2]),
        distance: Distance::User,
        budget: Some(runs as u64),
        ..Default::default()
    };
    let mut block = vec![0; shape.block_words::<f64>()];
    let mut abc = Rejection::init(&mut block, shape, &options, &priors(&[RATE])?, &[])?;
    abc.run(&mut Workspace::new(&mut []), |request| record.one_rate(request))?;
    let simulations = abc.report()?.simulations;
    Ok(TOLERANCES.map(|tolerance| {
        let kept = abc.draws().chunks(5).zip(abc.distances()).filter(|run| *run.1 <= tolerance);
        Posterior { dim: 5, draws: kept.flat_map(|run| run.0).copied().collect(), simulations }
    }))
}

pub fn emulated(record: &Record, replicates: usize) -> Result<(emulated::Report, Posterior)> {
    let replication = Replication { replicates, ..Replication::new(Estimator::Uniform, 1) };
    let shape = emulated::Shape { waves: 4, points: 100, ..emulated::Shape::new(5, replication) };
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (options, data) = (emulated::Options::default(), Comparison::within(TOLERANCES[0], &[]));
    let mut abc = GpAbc::init(&mut block, shape, &options, &priors(&[RATE])?, &data)?;
    abc.run(&mut Workspace::new(&mut scratch), |request| record.one_rate(request))?;
    let report = abc.report()?;
    Ok((report, Posterior::of(&abc, report.simulations)?))
}

/// Four chains, each with this many draws unless those cost over 200 simulations each.
pub fn gibbs(record: &Record, draws: usize) -> Result<(chain::Report, Posterior)> {
    let (priors, blocks) =
        (priors(&[(0.0, 1.0); EPOCHS])?, [Block::new(Update::Prior, Some(0.5)), Block::EXACT]);
    let membership: Vec<u32> = (0..priors.len()).map(|at| (at >= TREE.len()).into()).collect();
    let shape =
        chain::Shape { blocks: 2, latents: EPOCHS, draws, ..chain::Shape::new(priors.len(), 1) };
    let (blocks, membership, distance) = (&blocks[..], &membership[..], Distance::User);
    let budget = Some(800 * draws as u64);
    let options = chain::Options { blocks, membership, distance, budget, ..Default::default() };
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let work = &mut Workspace::new(&mut scratch);
    let mut chains = AbcChains::init(&mut block, shape, &options, &priors, &[])?;
    chains.run(work, |request| record.free_rates(request))?;
    let report = chains.report(work)?;
    Ok((report, Posterior::of(&chains, report.simulations)?))
}
