//! Random permeability fields, and the simulator's runs on them.

use crate::simulator::{Ending, Run, Simulator};
use emuq::field::{Correlation, Covariance, Expansion, Keep, Options};
use emuq::{Level, Result, Workspace, rng::Stream};
use std::thread;

const VARIANCE: f64 = 0.1;
const CORRELATION_LENGTH: f64 = 0.5;
const DISTURBANCE: f64 = 0.5;

/// The block of the expansion of ln K, with every mode.
pub fn permeability(simulator: &Simulator) -> Result<Vec<u64>> {
    let (centres, options) =
        (simulator.centres(), Options { keep: Keep::Share(1.0), weights: &[] });
    let covariance = Covariance::Kernel {
        correlation: Correlation::Exponential,
        variance: VARIANCE,
        lengthscale: &[CORRELATION_LENGTH; 2],
        points: centres.as_flattened(),
    };
    let (block, scratch) = Expansion::covariance_words(centres.len(), options.keep)?;
    let (mut block, mut scratch, mean) =
        (vec![0; block], vec![0; scratch], vec![-0.5 * VARIANCE; centres.len()]);
    Expansion::of_covariance(
        &mut block,
        &mut Workspace::new(&mut scratch),
        &options,
        &mean,
        covariance,
    )?;
    Ok(block)
}

pub struct Member {
    /// The leading coefficients of ln K, which are all that an emulator sees.
    pub inputs: Vec<f64>,
    pub log_permeability: Vec<f64>,
    pub run: Run,
}

/// The runs that did not blow up, and the number that did.
pub struct Ensemble {
    pub members: Vec<Member>,
    pub blown: usize,
}

impl Ensemble {
    /// Runs the simulator at each column of `design`. The modes past its `dim` are drawn at random.
    pub fn run(
        simulator: &Simulator,
        expansion: Expansion<'_>,
        (design, dim): (&[f64], usize),
        seed: u64,
    ) -> Result<Self> {
        let member = |(index, inputs): &(usize, &[f64])| {
            let (mut coefficients, mut field) =
                (vec![0.0; expansion.count()], vec![0.0; expansion.values()]);
            Stream::new(seed, *index as u64).normals(Level::best(), &mut coefficients);
            coefficients[..dim].copy_from_slice(inputs);
            expansion.fields(Level::best(), &coefficients, &mut field)?;
            let mut run = simulator.run(&field, DISTURBANCE);
            // A dying flow stops just short of the no-flow state, which would blur the atom there.
            if run.is_still() {
                run.flux = simulator.still_flux();
            }
            Ok(Member { inputs: inputs.to_vec(), log_permeability: field, run })
        };
        let points: Vec<_> = design.chunks(dim).enumerate().collect();
        let share = points.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
        let mut members = thread::scope(|scope| {
            let start =
                |points| scope.spawn(move || <[_]>::iter(points).map(member).collect::<Vec<_>>());
            let workers: Vec<_> = points.chunks(share).map(start).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap())
                .collect::<Result<Vec<_>>>()
        })?;
        members.retain(|member| member.run.ending != Ending::BlewUp);
        Ok(Self { blown: points.len() - members.len(), members })
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.members.iter().map(|member| &member.run)
    }

    /// A column for each run.
    pub fn inputs(&self) -> Vec<f64> {
        self.members.iter().flat_map(|member| &member.inputs).copied().collect()
    }

    pub fn fluxes(&self) -> Vec<f64> {
        self.runs().map(|run| run.flux).collect()
    }

    /// The share of runs for which `holds`.
    pub fn share(&self, holds: impl Fn(&Run) -> bool) -> f64 {
        self.runs().filter(|run| holds(run)).count() as f64 / self.members.len() as f64
    }
}
