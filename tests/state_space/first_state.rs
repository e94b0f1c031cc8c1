//! Particle Gibbs when the first state's law depends on a parameter.

use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome, Task};
use emuq::state_space::gibbs::{Options, ParticleGibbs, Report, Shape};
use emuq::{Level, Workspace};

/// The first state's mean and standard deviation, given the parameter.
type Start = fn(f64) -> [f64; 2];

/// A walk whose drift is the parameter, with unit steps and noise.
fn solve(start: Start, first_density: bool, chains: usize) -> Report {
    let (y, shape) = ([1.5, 0.5, 2.5], Shape { chains, ..Shape::new(1, 1, 3) });
    let options = Options { transition_density: true, first_density, ..Options::default() };
    let (mut block, work) = (vec![0; shape.block_words()], &mut Workspace::new(&mut []));
    let prior = [Dist::normal(0.0, 1.0).unwrap()];
    let mut run = ParticleGibbs::init(&mut block, work, shape, &options, &prior).unwrap();
    let answered = run.run(work, |request| {
        request.runs.normals(Level::best(), 0, request.output);
        let columns = request.input.chunks(request.input.len() / request.n);
        for (x, out) in columns.zip(request.output) {
            let drift = x[x.len() - 1];
            let [mean, sd] = start(drift);
            *out = match request.task {
                Task::Initialise => mean + sd * *out,
                Task::Step => x[0] + drift + *out,
                Task::Weigh => -0.5 * (y[request.time as usize] - x[0]).powi(2),
                Task::Transition => -0.5 * (x[1] - x[0] - drift).powi(2),
                _ => -0.5 * ((x[0] - mean) / sd).powi(2) - sd.ln(),
            };
        }
        Outcome::Ok
    });
    answered.and_then(|()| run.report()).unwrap()
}

#[test]
fn a_first_state_that_needs_its_density_is_noticed() {
    let (shifted, scaled): (Start, Start) = (|x| [0.5 * x, 1.0], |x| [0.0, (0.5 * x).exp()]);
    for (start, chains) in [(shifted, 4), (scaled, 4), (shifted, 1)] {
        let report = solve(start, false, chains);
        let said = report.to_string().contains("give its density");
        assert!(said && !report.converged(), "{report}");
    }
    for report in [solve(shifted, true, 4), solve(|_| [1.0, 2.0], false, 4)] {
        assert!(report.converged(), "{report}");
    }
}
