//! SMC² on the Nile model with one thread and two, and what that predicts of many ranks.

#[path = "../tests/support/mod.rs"]
mod support;

#[path = "../tests/support/nile.rs"]
mod nile;

use emuq::dist::Dist;
use emuq::state_space::sampler::{Job, Options, Report, Sampler, Shape};
use emuq::{Result, Workspace, filter, protocol::AskTell};
use std::time::Instant;

/// The network of the estimate: seconds to gather on every rank, and bytes a second into each.
const LATENCY: f64 = 50e-6;
const BANDWIDTH: f64 = 1e9;
const RANKS: f64 = 1000.0;

/// One request: its jobs, and the seconds spent in them and elsewhere.
struct Round {
    jobs: f64,
    /// The bytes of each job's filter, if it follows a move and so may be on another rank.
    moved: f64,
    working: f64,
    serial: f64,
}

fn do_job(flows: &[Option<f64>], job: Job<'_>, memory: &mut [u64]) -> Result<f64> {
    let mut filter = job.filter(memory, filter::Shape::new(1, 1))?;
    filter
        .run(&mut Workspace::new(&mut []), |request| nile::answer_at(flows, job.theta, request))?;
    Job::answer(&filter)
}

/// With no threads, it does the jobs itself and times each round.
fn run(shape: Shape, threads: usize) -> Result<(f64, Report, Vec<Round>)> {
    let (flows, mut rounds) = (nile::flows("full"), Vec::new());
    let priors = [Dist::inverse_gamma(3.0, 30000.0)?, Dist::inverse_gamma(3.0, 3000.0)?];
    let options = Options { times: 100, particles: shape.most_particles, ..Options::default() };
    let words = filter::Shape::new(1, shape.most_particles).block_words::<f64>();
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (work, mut slots) = (&mut Workspace::new(&mut scratch), vec![0; shape.slots() * words]);
    let start = Instant::now();
    let mut sampler = Sampler::init(&mut block, work, shape, &options, &priors)?;
    if threads > 0 {
        let worker = |job: Job<'_>, memory: &mut [u64]| do_job(&flows, job, memory);
        sampler.solve(work, &mut slots, &mut vec![worker; threads])?;
    }
    let mut was_old = false;
    while let Some(request) = sampler.ask(work)? {
        let (began, mut answers) = (Instant::now(), Vec::new());
        let old = Job::read(&request.input[..2 + Job::TAIL])?.done > 0;
        let moved = if old && !was_old { 8.0 * words as f64 } else { 0.0 };
        was_old = old;
        for job in request.input.chunks_exact(2 + Job::TAIL).map(Job::read) {
            let job = job?;
            answers.push(do_job(&flows, job, &mut slots[job.slot * words..])?);
        }
        let working = began.elapsed().as_secs_f64();
        sampler.answer(work, &answers)?;
        let serial = began.elapsed().as_secs_f64() - working;
        rounds.push(Round { jobs: answers.len() as f64, moved, working, serial });
    }
    Ok((start.elapsed().as_secs_f64(), sampler.report()?, rounds))
}

/// The speed-up if the population were `larger` times as large, and each job `dearer` times as dear.
fn estimate(rounds: &[Round], larger: f64, dearer: f64) -> f64 {
    let (mut alone, mut shared) = (0.0, 0.0);
    for round in rounds {
        let (jobs, each) = (larger * round.jobs, dearer * round.working / round.jobs);
        let messages = LATENCY + (8.0 * jobs + (jobs / RANKS).ceil() * round.moved) / BANDWIDTH;
        alone += larger * round.serial + jobs * each;
        shared += larger * round.serial + (jobs / RANKS).ceil() * each + messages;
    }
    alone / shared
}

fn main() -> Result<()> {
    for most_particles in [128, 1000] {
        let shape = Shape { most_particles, ..Shape::smc2(2, 1000) };
        let (_, report, rounds) = run(shape, 0)?;
        let mut best = [f64::INFINITY; 2];
        for threads in [1, 2].repeat(3) {
            let (seconds, found, _) = run(shape, threads)?;
            assert_eq!(found, report, "the bits differ on {threads} threads");
            best[threads - 1] = best[threads - 1].min(seconds);
        }
        let total = |of: fn(&Round) -> f64| rounds.iter().map(of).sum::<f64>();
        let (working, serial) = (total(|round| round.working), total(|round| round.serial));
        println!("1000 x {most_particles} particles. {report}");
        println!(
            "  one thread {:.3} s, two {:.3} s: {:.2}x, with the same bits",
            best[0],
            best[1],
            best[0] / best[1]
        );
        println!(
            "  {} requests, {} jobs, {:.1} ns a particle-step, {:.1} ms outside the jobs",
            rounds.len(),
            report.runs,
            1e9 * working / report.steps,
            1e3 * serial
        );
        println!(
            "  bytes: 8 an answer, {} a filter, {} a checkpoint",
            8 * filter::Shape::new(1, most_particles).block_words::<f64>(),
            8 * shape.block_words()
        );
        for dearer in [1.0, 100.0] {
            let speed_ups = [1.0, 10.0, 100.0].map(|larger| estimate(&rounds, larger, dearer));
            println!(
                "  estimate for {RANKS} ranks, a model {dearer}x as dear, populations of 1e3, 1e4 \
                 and 1e5: {speed_ups:.0?}x"
            );
        }
    }
    Ok(())
}
