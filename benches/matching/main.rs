//! Runs history matching with its defaults on several simulators, and scores each study against
//! true matches that brute force found without it.
//!
//! Usage: `matching [SEEDS [PROBLEM...]]`.

mod simulators;

use emuq::history::{Job, Options, Results, Study, Workers};
use emuq::protocol::{AskTell, Outcome};
use emuq::rng::Stream;
use emuq::{Result, Workspace};
use simulators::Problem;
use std::sync::Mutex;
use std::time::Instant;

/// A thread for each piece of scratch.
struct Threads(Vec<Vec<u64>>);

impl Workers for Threads {
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> Result<()> {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap().next();
        let work =
            |scratch: &mut [u64]| std::iter::from_fn(next).try_for_each(|job| job.run(scratch));
        std::thread::scope(|scope| {
            let threads: Vec<_> = self.0.iter_mut().map(|own| scope.spawn(|| work(own))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    }
}

/// Whether the mean of many runs is within `cutoff` standard deviations of every target, a run's
/// own included.
fn matches_on_average(
    problem: &Problem,
    x: &[f64],
    stream: &mut Stream,
    runs: usize,
    cutoff: f64,
) -> bool {
    let width = problem.goals.len();
    let mut y = vec![0.0; runs * width];
    y.chunks_mut(width).for_each(|y| problem.run(x, stream, y));
    problem.goals.iter().enumerate().all(|(output, goal)| {
        let values = || y[output..].iter().step_by(width);
        let mean = values().sum::<f64>() / runs as f64;
        let variance = values().map(|y| (y - mean).powi(2)).sum::<f64>() / (runs - 1) as f64;
        (mean - goal.lower).abs() <= cutoff * (variance + goal.sd * goal.sd).sqrt()
    })
}

/// The matches among independent draws from the priors, a column each.
fn brute_force(problem: &Problem) -> Vec<f64> {
    let (mut stream, mut found) = (Stream::new(987, 0), Vec::new());
    for _ in 0..problem.pool {
        let x: Vec<f64> = problem.priors.iter().map(|prior| prior.sample(&mut stream)).collect();
        let mut met = 0;
        if problem.shape.replicates == 1 {
            (problem.simulator)(&x, &mut stream, &mut |output, y| {
                let goal = problem.goals[output];
                let within = goal.lower - 3.0 * goal.sd <= y && y <= goal.upper + 3.0 * goal.sd;
                met += usize::from(within);
                within
            });
        } else if [(8, 10.0), (300, 3.0)]
            .iter()
            .all(|&(runs, cutoff)| matches_on_average(problem, &x, &mut stream, runs, cutoff))
        {
            met = problem.goals.len();
        }
        if met == problem.goals.len() {
            found.extend(x);
        }
    }
    found
}

/// The runs, matches, percentages of true matches kept and thought to be kept, volume, and longest
/// pause in seconds.
fn study(problem: &Problem, seed: u64, truth: &[f64]) -> Result<[f64; 6]> {
    let shape = problem.shape;
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (work, threads) =
        (&mut Workspace::new(&mut scratch), &mut Threads(vec![vec![0; shape.job_words()]; 2]));
    let options = Options { seed, ..Options::default() };
    let (mut study, mut pause) =
        (Study::init(&mut block, shape, &options, &problem.priors, &problem.goals)?, 0.0_f64);
    loop {
        let start = Instant::now();
        study.advance(work, threads)?;
        pause = pause.max(start.elapsed().as_secs_f64());
        let Some(request) = study.ask(work)? else { break };
        let runs = request.input.chunks(shape.dim).zip(request.output.chunks_mut(shape.outputs));
        for (run, (x, y)) in runs.enumerate() {
            problem.run_faultily(x, &mut request.runs.stream(run), y);
        }
        let (ticket, n) = (request.ticket, request.n);
        study.tell(work, ticket, 0, n, Outcome::Ok)?;
    }
    let (results, count) = (study.results(), truth.len() / shape.dim);
    let kept = results.screen(work, truth, &mut vec![0.0; count], &mut vec![0; count])?;
    if std::env::var_os("DETAILS").is_some() {
        describe(&results, kept)?;
    }
    let (summary, kept) = (results.summary(), 100.0 * kept as f64 / count as f64);
    let claimed = 100.0 * (1.0 - summary.lost);
    Ok([summary.runs as f64, summary.matches as f64, kept, claimed, summary.volume, pause])
}

fn describe(results: &Results<'_>, kept: usize) -> Result<()> {
    for wave in results.waves() {
        eprintln!("{:.3?}", results.wave(wave)?);
        for output in 0..results.shape().outputs {
            let check = results.check(wave, output)?;
            eprintln!("  {output}: cuts {:.2}; {check}", check.cuts);
        }
    }
    eprintln!("{} It kept {kept}.", results.summary());
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let seeds = arguments.first().map_or(10, |count| count.parse().expect("SEEDS is a count"));
    let names = arguments.get(1..).unwrap_or_default();
    println!(
        "| Problem | Runs | Matches | Kept, % | Estimated, % | Volume left | True volume | Longest pause, s |"
    );
    println!("| --- |{}", " ---: |".repeat(7));
    for problem in simulators::all() {
        if !names.is_empty() && !names.iter().any(|name| name == problem.name) {
            continue;
        }
        let truth = brute_force(&problem);
        let studies =
            (1..=seeds).map(|seed| study(&problem, seed, &truth)).collect::<Result<Vec<_>>>()?;
        // The median and the least.
        let [runs, matches, kept, claimed, volume, pause] = std::array::from_fn(|figure| {
            let mut all: Vec<f64> = studies.iter().map(|figures| figures[figure]).collect();
            all.sort_by(f64::total_cmp);
            (0.5 * (all[all.len() / 2] + all[(all.len() - 1) / 2]), all[0])
        });
        let share = (truth.len() / problem.shape.dim) as f64 / problem.pool as f64;
        println!(
            "| {} | {} | {} ({}) | {:.1} ({:.1}) | {:.1} | {:.1e} | {share:.1e} | {:.1} |",
            problem.name,
            runs.0,
            matches.0,
            matches.1,
            kept.0,
            kept.1,
            claimed.0,
            volume.0,
            pause.0
        );
    }
    Ok(())
}
