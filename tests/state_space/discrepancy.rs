//! Discrepancies in a state-space model, against a dense Gaussian process and known truths.

use crate::checks::{LIMIT, assert_refused};
use crate::models::nile::log_normal;
use crate::support::Moments;
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task};
use emuq::rng::Stream;
use emuq::state_space::discrepancy::{Discrepancy, Method, Options, Report, Shape, Site};
use emuq::{Level, Workspace};
use nalgebra::{SMatrix, SVector};

/// Each value of the state starts at N(0, 1), and is simulated as 0.7 times the last. Where there is
/// no discrepancy, steps have variance 0.5; and each value is seen, with variance `noise`.
struct Model {
    shape: Shape,
    y: Vec<f64>,
    noise: f64,
}

fn normal(stream: &mut Stream) -> f64 {
    emuq::math::normal::quantile(stream.uniform())
}

impl Model {
    fn answer(&self, request: Request<'_, f64>) -> Outcome {
        let Request { task, time, runs, input, output, .. } = request;
        let Shape { states, outputs, site, .. } = self.shape;
        let density = |to: &[f64], from: &[f64], factor: f64, variance: f64| {
            to.iter().zip(from).map(|(to, x)| -0.5 * (to - factor * x).powi(2) / variance).sum()
        };
        let (y, columns) = (&self.y[time as usize * outputs..][..outputs], input.chunks(states));
        match (task, site) {
            (Task::Initialise, _) => runs.normals(Level::best(), 0, &mut output[..]),
            (Task::Step, Site::Dynamics) => {
                output.iter_mut().zip(input).for_each(|(to, x)| *to = 0.7 * x)
            }
            (Task::Step, _) => {
                runs.stream(0).normals(Level::best(), output);
                output
                    .iter_mut()
                    .zip(input)
                    .for_each(|(to, x)| *to = 0.7 * x + 0.5_f64.sqrt() * *to);
            }
            (Task::Weigh, _) => output
                .iter_mut()
                .zip(columns)
                .for_each(|(out, x)| *out = density(y, x, 1.0, self.noise)),
            (Task::Predict, _) => {
                output.chunks_mut(outputs).zip(columns).for_each(|(out, x)| out.fill(x[0]))
            }
            _ => output.iter_mut().zip(input.chunks(2 * states)).for_each(|(out, pair)| {
                *out = density(&pair[states..], pair, 0.7, 0.5);
            }),
        }
        Outcome::Ok
    }

    /// Simulates with a discrepancy, which gives each output at a state, and noise of variance 0.1.
    fn simulate(shape: Shape, truth: fn(&[f64], usize) -> f64) -> (Self, Vec<f64>) {
        let (stream, mut y, mut path) = (&mut Stream::new(3, 0), Vec::new(), Vec::new());
        let (dynamics, sd) = (shape.site == Site::Dynamics, 0.1_f64.sqrt());
        let mut x: Vec<f64> = (0..shape.states).map(|_| normal(stream)).collect();
        for _ in 0..shape.times {
            for index in 0..shape.outputs {
                let value = x[index % shape.states];
                y.push(
                    value
                        + normal(stream) * if dynamics { 0.15 } else { sd }
                        + if dynamics { 0.0 } else { truth(&x, index) },
                );
            }
            path.extend(&x);
            let mut step = |index| match dynamics {
                true => truth(&x, index) + sd * normal(stream),
                false => 0.5_f64.sqrt() * normal(stream),
            };
            x = (0..shape.states).map(|index| 0.7 * x[index] + step(index)).collect();
        }
        (Self { shape, y, noise: 0.15 * 0.15 }, path)
    }

    fn fit(&self, options: &Options<'_>) -> Fit {
        self.fit_by(options, &mut |request| self.answer(request))
    }

    fn fit_by(
        &self,
        options: &Options<'_>,
        model: &mut dyn FnMut(Request<'_, f64>) -> Outcome,
    ) -> Fit {
        let (mut block, mut scratch) =
            (vec![0; self.shape.block_words()], vec![0; self.shape.scratch_words()]);
        let y = if self.shape.site == Site::Dynamics { &[][..] } else { &self.y };
        let mut run = Discrepancy::init(&mut block, self.shape, options, y).unwrap();
        run.run(&mut Workspace::new(&mut scratch), model).unwrap();
        Fit { report: run.report().unwrap(), block, scratch }
    }
}

struct Fit {
    report: Report,
    block: Vec<u64>,
    scratch: Vec<u64>,
}

impl Fit {
    fn run(&mut self) -> Discrepancy<'_> {
        Discrepancy::view(&mut self.block).unwrap()
    }

    fn predict(&mut self, x: &[f64]) -> [Vec<f64>; 2] {
        let run = Discrepancy::view(&mut self.block).unwrap();
        let count = x.len() / run.shape().inputs * run.shape().outputs;
        let [mut mean, mut sd] = [vec![0.0; count], vec![0.0; count]];
        run.predict(&mut Workspace::new(&mut self.scratch), x, &mut mean, &mut sd).unwrap();
        [mean, sd]
    }
}

const TIMES: usize = 5;
const PROBE: [f64; 3] = [0.5, -0.3, 0.2];

/// By importance sampling from the prior, with the exact Matérn kernel and no basis: the means of the
/// discrepancy at the probe and of its square, of the noise, and of the second state.
fn dense_posterior(model: &Model, length: f64, stream: &mut Stream) -> [f64; 4] {
    let (Shape { states, site, .. }, mut sums, mut total) = (model.shape, [0.0; 4], 0.0);
    for _ in 0..10_000 {
        let (scale, lengths) =
            (normal(stream).exp(), [(); 3].map(|()| length * normal(stream).exp()));
        let noise = Dist::inverse_gamma(2.0, 0.5).unwrap().sample(stream);
        let kernel = |a: &[f64; 3], b: &[f64; 3]| {
            let r =
                (0..states).map(|k| 3.0 * ((a[k] - b[k]) / lengths[k]).powi(2)).sum::<f64>().sqrt();
            scale * scale * (1.0 + r) * (-r).exp()
        };
        // The Cholesky factor grows by a row for each misfit, which is kept whitened.
        let (mut factor, mut white) = (SMatrix::<f64, TIMES, TIMES>::identity(), SVector::zeros());
        let (mut seen, mut x) = (Vec::new(), [(); 3].map(|()| normal(stream)));
        let (mut log_weight, mut second) = (0.0, 0.0);
        let predict = |x: &[f64; 3], seen: &[[f64; 3]], factor: &SMatrix<f64, TIMES, TIMES>| {
            let cross =
                SVector::from_fn(|at, _| seen.get(at).map_or(0.0, |other| kernel(x, other)));
            let row: SVector<f64, TIMES> = factor.solve_lower_triangular(&cross).unwrap();
            (row, scale * scale - row.norm_squared())
        };
        for (time, y) in model.y.iter().enumerate() {
            let (row, variance) = predict(&x, &seen, &factor);
            let (mean, sd, at, before) =
                (row.dot(&white), (variance + noise).sqrt(), seen.len(), x);
            second = if time == 1 { x[0] } else { second };
            if site == Site::Dynamics {
                log_weight += log_normal(y - x[0], model.noise);
                white[at] = normal(stream);
                x[0] = 0.7 * x[0] + mean + sd * white[at];
            } else {
                x = x.map(|x| 0.7 * x + 0.5_f64.sqrt() * normal(stream));
                if y.is_nan() {
                    continue;
                }
                log_weight += log_normal(y - before[0] - mean, sd * sd);
                white[at] = (y - before[0] - mean) / sd;
            }
            factor.set_row(at, &row.transpose());
            factor[(at, at)] = sd;
            seen.push(before);
        }
        let ((row, variance), weight) = (predict(&PROBE, &seen, &factor), log_weight.exp());
        let mean = row.dot(&white);
        sums.iter_mut()
            .zip([mean, mean * mean + variance, noise.min(1e3), second])
            .for_each(|(sum, value)| *sum += weight * value);
        total += weight;
    }
    sums.map(|sum| sum / total)
}

#[test]
fn gibbs_agrees_with_a_dense_process_in_the_dynamics_and_in_the_observations() {
    for (shape, y, length) in [
        (Shape::dynamics(1, TIMES), [0.5, 2.0, 2.5, 1.0, 2.5], 3.0),
        (Shape::observation(1, 1, TIMES), [2.0, 3.5, f64::NAN, 0.5, 2.5], 2.0),
        (Shape::observation(2, 1, TIMES), [2.0, 3.5, 1.0, 0.5, 2.5], 1.5),
    ] {
        let shape = Shape { basis: if shape.inputs == 1 { 72 } else { 14 }, particles: 8, ..shape };
        let (model, reach) = (
            Model { shape, y: y.to_vec(), noise: 1.0 },
            24.0 / (shape.inputs * shape.inputs) as f64 + 1.0,
        );
        let domain = [-reach, reach].repeat(shape.inputs);
        let (scale, lengthscale, noise) = (Some(1.0), Some(length), Some(0.5));
        let sweeps = Some(1200 / shape.inputs);
        let options =
            Options { domain: &domain, scale, lengthscale, noise, sweeps, ..Options::default() };
        let pairs: Vec<_> = (0..10)
            .map(|seed| {
                let mut fit = model.fit(&Options { seed, ..options });
                let ([mean, sd], run) = (fit.predict(&PROBE[..shape.inputs]), fit.run());
                let [mut states, mut spread] = [(); 2].map(|()| vec![0.0; TIMES * shape.states]);
                run.states(&mut states, &mut spread).unwrap();
                let (square, noise) =
                    (mean[0].powi(2) + sd[0].powi(2), run.scales(0).unwrap().noise);
                [
                    [mean[0], square, noise, states[shape.states]],
                    dense_posterior(&model, length, &mut Stream::new(seed, 1)),
                ]
            })
            .collect();
        for figure in 0..4 {
            let gaps = Moments::of(pairs.iter().map(|[own, dense]| own[figure] - dense[figure]));
            let size = Moments::of(pairs.iter().map(|[_, dense]| dense[figure])).mean;
            // Fourteen sines along each of two inputs lose the roughest and the smoothest functions.
            let lost = if shape.inputs == 1 { 0.0 } else { 0.05 * size };
            let z = gaps.z_score(gaps.mean.clamp(-lost, lost));
            assert!(z.abs() < LIMIT, "{shape:?}, figure {figure}: {gaps:?}");
            assert!(gaps.z_score(0.5 * size).abs() > LIMIT, "too noisy to be a test: {gaps:?}");
        }
    }
}

/// Checks that both methods remove most of the misfit, and that the band of Gibbs holds the rest.
fn assert_learned(shape: Shape, truth: fn(&[f64], usize) -> f64) {
    let (model, path) = Model::simulate(shape, truth);
    let states = || path.chunks(shape.states);
    let x: Vec<_> = states().flat_map(|state| &state[..shape.inputs]).copied().collect();
    let exact: Vec<_> =
        states().flat_map(|x| (0..shape.outputs).map(|index| truth(x, index))).collect();
    let sweeps = (shape.site == Site::Dynamics).then_some(300);
    for (method, sweeps) in [(Method::Gibbs, sweeps), (Method::Variational, None)] {
        let mut fit = model.fit(&Options { method, sweeps, ..Options::default() });
        let [mean, sd] = fit.predict(&x);
        let gaps = || exact.iter().zip(&mean).map(|(exact, mean)| exact - mean);
        let left =
            gaps().map(|gap| gap * gap).sum::<f64>() / exact.iter().map(|x| x * x).sum::<f64>();
        let covered = gaps().zip(&sd).filter(|(gap, sd)| gap.abs() < 1.96 * *sd).count() as f64
            / sd.len() as f64;
        let noise = fit.run().scales(0).unwrap().noise;
        assert!(left < 0.1, "{method:?} leaves {left} of the mean square");
        assert!(method == Method::Variational || covered > 0.85, "covered {covered}");
        // About half of a misfit's variance is from the model's other noise, which doubles the error.
        let error = 2.0 * (2.0 / shape.times as f64).sqrt();
        assert!((noise / 0.1).ln().abs() < LIMIT * error, "noise {noise}");
    }
}

#[test]
fn both_methods_learn_coupled_dynamics_in_two_dimensions() {
    let shape = Shape { particles: 100, ..Shape::dynamics(2, 200) };
    assert_learned(shape, |x, index| if index == 0 { (2.0 * x[1]).sin() } else { -x[0].tanh() });
}

#[test]
fn both_methods_learn_dynamics_of_three_inputs_or_of_part_of_the_state() {
    let shape = Shape { particles: 200, ..Shape::dynamics(3, 150) };
    assert_learned(shape.with_inputs(1), |x, index| (1.0 + index as f64 + 2.0 * x[0]).sin());
    assert_learned(Shape { basis: 4, ..shape }, |x, index| 0.5 - 0.6 * x[(index + 1) % 3].tanh());
}

#[test]
fn both_methods_learn_a_sensors_bend_and_bias() {
    assert_learned(Shape::observation(1, 2, 200), |x, index| {
        [1.5 * x[0].tanh(), 1.0 + 0.5 * x[0] * x[0]][index]
    });
}

fn quick() -> (Model, Options<'static>) {
    let model = Model::simulate(Shape::dynamics(1, 60), |x, _| (2.0 * x[0]).sin()).0;
    (model, Options { method: Method::Variational, ..Options::default() })
}

#[test]
fn far_from_the_states_the_discrepancy_is_its_prior() {
    let (model, options) = quick();
    let mut fit = model.fit(&options);
    let ([mean, sd], scale) =
        (fit.predict(&[-1e300, 50.0, 1.3]), fit.run().scales(0).unwrap().scale);
    assert_eq!(mean[..2], [0.0; 2]);
    assert!(sd[..2].iter().all(|sd| (sd / scale - 1.0).abs() < 1e-12) && sd[2] < 0.4 * scale);
}

#[test]
fn the_defaults_follow_a_shift_and_a_change_of_units() {
    let (model, options) = quick();
    for method in [Method::Variational, Method::Gibbs] {
        let learned = |unit: f64, shift: f64| {
            // A long chain would amplify rounding until its paths differed.
            let options = Options { method, sweeps: Some(12), ..options };
            let mut fit = model.fit_by(&options, &mut |request| {
                let input: Vec<_> = request.input.iter().map(|x| x / unit - shift).collect();
                model.answer(Request { input: &input, output: request.output, ..request });
                if request.task != Task::Weigh {
                    request.output.iter_mut().for_each(|x| *x = unit * (*x + shift));
                }
                Outcome::Ok
            });
            fit.predict(&[unit * (0.4 + shift)]).map(|figure| figure[0] / unit)
        };
        let plain = learned(1.0, 0.0);
        for found in [learned(1e-40, 0.0), learned(1e30, 20.0)] {
            assert!(
                (found[0] - plain[0]).abs() + (found[1] - plain[1]).abs() < 1e-4,
                "{found:?} {plain:?}"
            );
        }
    }
}

#[test]
fn each_fault_is_named() {
    let (model, options) = quick();
    let spoiled = |task: Task, spoil: fn(f64, f64) -> f64| {
        let stream = &mut Stream::new(1, 1);
        let fit = model.fit_by(&options, &mut |request| {
            model.answer(Request { output: request.output, ..request });
            if request.task == task {
                request.output.iter_mut().for_each(|value| *value = spoil(*value, normal(stream)));
            }
            Outcome::Ok
        });
        fit.report
    };
    assert!(spoiled(Task::Step, |x, _| x).converged());
    assert_eq!(spoiled(Task::Step, |_, _| f64::NAN).ending, Ending::Failed);
    assert_eq!(spoiled(Task::Weigh, |_, _| f64::NEG_INFINITY).ending, Ending::Died);
    for (report, words) in [
        (spoiled(Task::Step, |x, z| x + 0.1 * z), "no noise of its own"),
        (
            spoiled(Task::Step, |x, z| if z > 2.0 { f64::INFINITY } else { x }),
            "runs of the model failed",
        ),
        (spoiled(Task::Weigh, |x, _| 1e4 * x), "Few particles"),
        (model.fit(&Options { domain: &[-0.2, 0.2], ..options }).report, "leave the domain"),
        (
            model
                .fit(&Options { domain: &[-500.0, 500.0], lengthscale: Some(0.1), ..options })
                .report,
            "too coarse",
        ),
        (model.fit(&Options { sweeps: Some(16), ..Options::default() }).report, "mixes too slowly"),
    ] {
        assert!(!report.converged() && report.to_string().contains(words), "{report}");
    }
}

#[test]
fn a_constant_model_and_constant_data_give_their_difference() {
    let model = Model { shape: Shape::observation(1, 1, 20), y: vec![3.0; 20], noise: 0.0 };
    let mut fit = model.fit_by(&quick().1, &mut |request| {
        request.output.fill(1.0);
        Outcome::Ok
    });
    assert!((fit.predict(&[1.0])[0][0] - 2.0).abs() < 0.01);
}

#[test]
fn bad_problems_are_refused_at_the_start() {
    let (shape, usual, y) = (Shape::observation(1, 1, 4), Options::default(), [1.0; 4]);
    let mut block = vec![7; shape.block_words()];
    for (shape, options, y, cause) in [
        (Shape::dynamics(4, 4), usual, &[][..], "4 inputs, but the limit is 3"),
        (Shape { basis: 46, ..Shape::dynamics(2, 4) }, usual, &[], "limit is 2048"),
        (Shape { particles: 1, ..shape }, usual, &y, "particles is 1"),
        (Shape::dynamics(1, 4), usual, &y, "takes no y"),
        (shape, usual, &y[1..], "y holds 3"),
        (shape, usual, &[f64::NAN; 4], "missing at every time"),
        (shape, usual, &[1.0, f64::INFINITY, 1.0, 1.0], "y[1]"),
        (shape, Options { domain: &[1.0, 1.0], ..usual }, &y, "domain of input 0"),
        (shape, Options { noise: Some(0.0), ..usual }, &y, "noise is 0"),
        (shape, Options { warmup: Some(2000), ..usual }, &y, "warmup is 2000"),
    ] {
        assert_refused(Discrepancy::init(&mut block, shape, &options, y), cause);
        assert!(block.iter().all(|&word| word == 7));
    }
    assert_refused(Discrepancy::init(&mut block, shape, &usual, &y).unwrap().scales(0), "complete");
}
