//! Prints the numbers that every language must agree on.

use emuq::abc::sequential::{self, AbcSmc};
use emuq::abc::{self, Acceptance, Rejection};
use emuq::filter::{self, Filter};
use emuq::history::{self, Goal, Study};
use emuq::mcmc::{self, Mcmc};
use emuq::memory::archive::Archive;
use emuq::nested::{self, Nested};
use emuq::protocol::{AskTell, Outcome, Request, Task};
use emuq::smc::{self, Smc};
use emuq::{Level, Workspace, dist::Dist, gp::Gp, target::Draws};

/// The simulator of ABC, and the filter's model.
fn answer(Request { task, time, runs, input, output, .. }: Request<'_, f64>) -> Outcome {
    if task != Task::Weigh {
        runs.normals(Level::best(), 0, output);
        output.iter_mut().zip(input).for_each(|(output, input)| *output += input);
        return Outcome::Ok;
    }
    let Some(y) = [Some(0.5), Some(-0.25), None, Some(1.5)][time as usize] else {
        return Outcome::Missing;
    };
    output.iter_mut().zip(input).for_each(|(output, x)| *output = -0.5 * ((y - x) * (y - x)));
    Outcome::Ok
}

/// The likelihood of the samplers, and the simulator of the waves and of ABC-SMC.
fn evaluate(Request { task, n, input, output, .. }: Request<'_, f64>) -> Outcome {
    let width = output.len() / n;
    for (x, output) in input.chunks(2).zip(output.chunks_mut(width)) {
        let (a, b) = (x[0], x[1]);
        let likelihood = [-0.5 * ((a - 1.0) * (a - 1.0) + 4.0 * (b * b)), 1.0 - a, -4.0 * b];
        match task {
            Task::Simulate => output.copy_from_slice(&[a + b * b, a - b][..width]),
            _ => output.copy_from_slice(&likelihood[..width]),
        }
    }
    Outcome::Ok
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::fs::read(std::env::args().nth(1).ok_or("name the emulator's file")?)?;
    let (block, scratch) = (&mut vec![0; 1 << 20], &mut vec![0; 1 << 20]);
    let work = &mut Workspace::new(scratch);
    let (mut mean, mut variance) = ([0.0; 3], [0.0; 3]);

    Archive::open(&file)?.load::<Gp>(block)?;
    let x = [0.1, 0.2, 0.3, 0.5, 0.5, 0.5, 0.9, 0.1, 0.7];
    Gp::view(block)?.predict(work, &x, &mut mean, &mut variance)?;
    let mut numbers = [mean, variance.map(f64::sqrt)].concat();

    let acceptance = Acceptance::Tolerance(1.0);
    let options = abc::Options { acceptance, seed: 42, ..Default::default() };
    let prior = [Dist::uniform(-10.0, 10.0)?];
    let mut abc = Rejection::init(block, abc::Shape::new(1, 1, 5), &options, &prior, &[2.0])?;
    abc.run(work, answer)?;
    numbers.extend(abc.draws());
    numbers.push(abc.report()?.simulations as f64);

    let options = filter::Options { times: 4, seed: 42, ..Default::default() };
    let mut filter = Filter::init(block, filter::Shape::new(1, 100), &options)?;
    filter.run(work, answer)?;
    filter.moments(work, None, &mut mean[..1], &mut variance[..1])?;
    numbers.extend([filter.report()?.log_likelihood, mean[0]]);

    let priors = [Dist::uniform(-5.0, 5.0)?; 2];
    let options = smc::Options { seed: 42, ..Default::default() };
    let mut smc = Smc::init(block, work, smc::Shape::new(2, 4000), &options, &priors)?;
    smc.run(work, evaluate)?;
    numbers.push(smc.report()?.log_evidence);

    let options = nested::Options { seed: 42, ..Default::default() };
    let mut nested = Nested::init(block, nested::Shape::new(2), &options, &priors)?;
    nested.run(work, evaluate)?;
    numbers.push(nested.report().log_evidence);

    let shape = mcmc::Shape { gradient: true, ..mcmc::Shape::new(2) };
    let options = mcmc::Options { seed: 42, ..Default::default() };
    let mut nuts = Mcmc::init(block, shape, &options, &priors)?;
    nuts.run(work, evaluate)?;
    numbers.extend(&nuts.draws(0)[..2]);

    let (shape, goals) = (history::Shape::new(2, 1, 2, 20), [Goal::value(1.0, 0.1)]);
    let options = history::Options { seed: 42, ..Default::default() };
    let mut study = Study::init(block, shape, &options, &priors, &goals)?;
    study.run(work, evaluate)?;
    let summary = study.results().summary();
    numbers.extend([summary.matches as f64, summary.volume]);

    let shape = sequential::Shape::new(2, 2, 1000);
    let options = sequential::Options { tolerance: Some(0.5), seed: 42, ..Default::default() };
    let mut abc = AbcSmc::init(block, work, shape, &options, &priors, &[1.0, 0.0])?;
    abc.run(work, evaluate)?;
    let mut draws = vec![0.0; 2000];
    abc.copy_draws(&mut draws)?;
    numbers.extend([abc.report()?.simulations as f64, draws[0]]);

    let shape = filter::Shape { method: filter::Method::Quasi, ..filter::Shape::new(1, 100) };
    let options = filter::Options { times: 4, seed: 42, ..Default::default() };
    let mut filter = Filter::init(block, shape, &options)?;
    filter.run(work, answer)?;
    numbers.push(filter.report()?.log_likelihood);

    numbers.iter().for_each(|number| println!("{number:.16e}"));
    Ok(())
}
