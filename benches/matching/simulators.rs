//! Simulators with targets, on which the defaults of history matching are measured.

use emuq::dist::Dist;
use emuq::history::{Goal, Shape};
use emuq::rng::Stream;
use rand_distr::{Binomial, Distribution};

/// Takes an output and its value, and says whether to go on.
pub type Sink<'a> = &'a mut dyn FnMut(usize, f64) -> bool;

pub struct Problem {
    pub name: &'static str,
    pub priors: Vec<Dist>,
    pub goals: Vec<Goal>,
    pub shape: Shape,
    pub simulator: fn(&[f64], &mut Stream, Sink<'_>),
    /// The share of runs that are spoiled at random.
    pub faults: f64,
    /// The draws from which brute force finds true matches.
    pub pool: usize,
}

impl Problem {
    /// NaN where the simulator gives nothing.
    pub fn run(&self, x: &[f64], stream: &mut Stream, y: &mut [f64]) {
        y.fill(f64::NAN);
        (self.simulator)(x, stream, &mut |output, value| {
            y[output] = value;
            true
        });
    }

    /// A run that may stop or hang with no output, lose two outputs, or have its file cut short.
    pub fn run_faultily(&self, x: &[f64], stream: &mut Stream, y: &mut [f64]) {
        self.run(x, stream, y);
        if stream.uniform::<f64>() < self.faults {
            let at = stream.below(y.len() - 1);
            let lost = [0..y.len(), 0..y.len(), at..at + 2, at..y.len()];
            y[lost[stream.below(4)].clone()].fill(f64::NAN);
        }
    }

    fn new(
        name: &'static str,
        ranges: &[(f64, f64)],
        simulator: fn(&[f64], &mut Stream, Sink<'_>),
    ) -> Self {
        let priors = ranges.iter().map(|&(low, high)| Dist::uniform(low, high).unwrap()).collect();
        let shape = Shape::new(ranges.len(), 0, 4, 10 * ranges.len());
        Self { name, priors, goals: Vec::new(), shape, simulator, faults: 0.0, pool: 400_000 }
    }

    fn aiming(mut self, goals: impl IntoIterator<Item = Goal>) -> Self {
        self.goals = goals.into_iter().collect();
        self.shape.outputs = self.goals.len();
        self
    }

    /// Aims at the outputs at `truth`, each with the standard deviation that `sd` gives for it.
    fn observing(self, truth: &[f64], outputs: usize, sd: fn(f64) -> f64) -> Self {
        let mut y = vec![0.0; outputs];
        self.run(truth, &mut Stream::new(0, 0), &mut y);
        self.aiming(y.into_iter().map(|y| Goal::value(y, sd(y))))
    }

    fn on_log_scale(mut self, inputs: &[usize]) -> Self {
        for &input in inputs {
            let (low, high) = self.priors[input].support();
            self.priors[input] = Dist::log_uniform(low, high).unwrap();
        }
        self
    }
}

pub fn all() -> Vec<Problem> {
    let failing = Problem { name: "seirs-failing", faults: 0.1, ..seirs() };
    vec![seirs(), failing, oscillator(), outbreak(), predators(), climate(), antenna()]
}

/// One step of fourth-order Runge-Kutta.
fn step<const N: usize>(
    state: &mut [f64; N],
    time: f64,
    length: f64,
    slopes: impl Fn(f64, [f64; N]) -> [f64; N],
) {
    let (start, mut k) = (*state, [0.0; N]);
    for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
        k = slopes(
            time + ahead * length,
            std::array::from_fn(|i| start[i] + ahead * length * k[i]),
        );
        state.iter_mut().zip(k).for_each(|(value, k)| *value += weight * length * k / 6.0);
    }
}

/// The problem of the hmer workshop (github.com/Danny-sc/determ_workshop).
pub fn seirs() -> Problem {
    fn simulate(x: &[f64], _: &mut Stream, sink: Sink<'_>) {
        let &[birth, death, first, second, third, onset, fatality, recovery, waning] = x else {
            return;
        };
        let slopes = |day: f64, [s, e, i, r]: [f64; 4]| {
            let (fall, rise) = ((day / 100.0).min(1.0), ((day - 180.0) / 90.0).clamp(0.0, 1.0));
            let (rate, all) =
                (first + (second - first) * fall + (third - second) * rise, s + e + i + r);
            let infections = rate * i * s / all;
            [
                birth * all - infections + waning * r - death * s,
                infections - (onset + death) * e,
                onset * e - (fatality + recovery + death) * i,
                recovery * i - (waning + death) * r,
            ]
        };
        let (mut state, mut day) = ([900.0, 100.0, 0.0, 0.0], 0.0);
        for (index, end) in [25.0, 40.0, 100.0, 200.0, 300.0, 350.0].into_iter().enumerate() {
            while day < end {
                step(&mut state, day, 0.5, slopes);
                day += 0.5;
            }
            if !(sink(index, state[2]) && sink(6 + index, state[3])) {
                return;
            }
        }
    }
    let lower = [1e-5, 1e-5, 0.2, 0.1, 0.3, 0.07, 0.01, 0.05, 0.002];
    let upper = [1e-4, 1e-4, 0.3, 0.2, 0.5, 0.21, 0.025, 0.08, 0.004];
    let values =
        [115.88, 137.84, 26.34, 0.68, 29.55, 68.89, 125.12, 256.8, 538.99, 444.23, 371.08, 549.42];
    let sds = [5.79, 6.89, 1.317, 0.034, 1.48, 3.44, 6.26, 12.84, 26.95, 22.21, 15.85, 27.47];
    let ranges: Vec<_> = lower.into_iter().zip(upper).collect();
    let goals = values.into_iter().zip(sds).map(|(value, sd)| Goal::value(value, sd));
    Problem { pool: 2_000_000, ..Problem::new("seirs", &ranges, simulate).aiming(goals) }
}

/// A forced Duffing oscillator, whose displacements change sign. The forcing has an integer harmonic.
fn oscillator() -> Problem {
    fn simulate(x: &[f64], _: &mut Stream, sink: Sink<'_>) {
        let &[stiffness, damping, cubic, force, start, harmonic] = x else { return };
        let slopes = |time: f64, [place, speed]: [f64; 2]| {
            let spring = stiffness * place + cubic * place.powi(3);
            [speed, force * (0.4 * harmonic * time).cos() - spring - damping * speed]
        };
        let mut state = [start, 0.0];
        for output in 0..8 {
            (0..8)
                .for_each(|tick| step(&mut state, f64::from(8 * output + tick) * 0.1, 0.1, slopes));
            if !sink(output as usize, state[0]) {
                return;
            }
        }
    }
    let ranges = [(0.5, 3.0), (0.02, 1.0), (0.0, 1.0), (0.0, 1.0), (-1.5, 1.5), (1.0, 4.0)];
    let mut problem = Problem::new("oscillator", &ranges, simulate).on_log_scale(&[1]);
    problem.priors[5] = Dist::discrete_uniform(1.0, 4.0).unwrap();
    problem.observing(&[1.4, 0.2, 0.3, 0.4, 0.9, 2.0], 8, |_| 0.04)
}

/// A chain-binomial epidemic with vaccination, whose noise depends on the inputs.
fn outbreak() -> Problem {
    fn simulate(x: &[f64], stream: &mut Stream, sink: Sink<'_>) {
        let &[contact, recovery, vaccination, seeds] = x else { return };
        let (mut susceptible, mut infectious) = (5000, seeds as u64);
        for day in 1..=40 {
            let mut some =
                |of: u64, rate: f64| Binomial::new(of, -(-rate).exp_m1()).unwrap().sample(stream);
            let infected = some(susceptible, contact * infectious as f64 / 5000.0);
            susceptible -= infected + some(susceptible - infected, vaccination);
            infectious = infectious + infected - some(infectious, recovery);
            if day % 10 == 0 {
                sink(day / 10 - 1, infectious as f64);
            }
        }
        sink(4, susceptible as f64);
    }
    let ranges = [(0.1, 0.8), (0.05, 0.3), (0.0, 0.03), (5.0, 60.0)];
    let problem = Problem::new("outbreak", &ranges, simulate);
    let mut problem = problem.observing(&[0.35, 0.12, 0.01, 30.0], 5, |y| 0.03 * y);
    (problem.shape.replicates, problem.shape.runs_per_wave, problem.pool) = (5, 200, 20_000);
    problem
}

/// Predators and prey, whose cycles make the later outputs hard to emulate.
fn predators() -> Problem {
    fn simulate(x: &[f64], _: &mut Stream, sink: Sink<'_>) {
        let &[growth, predation, death, gain, room] = x else { return };
        let slopes = |_, [prey, hunters]: [f64; 2]| {
            [
                prey * (growth * (1.0 - prey / room) - predation * hunters),
                hunters * (gain * prey - death),
            ]
        };
        let mut state = [30.0, 4.0];
        for time in 0..5 {
            (0..15).for_each(|_| step(&mut state, 0.0, 0.2, slopes));
            if !(sink(2 * time, state[0]) && sink(2 * time + 1, state[1])) {
                return;
            }
        }
    }
    let ranges = [(0.3, 1.0), (0.01, 0.06), (0.4, 1.2), (0.01, 0.05), (100.0, 2000.0)];
    let problem = Problem::new("predators", &ranges, simulate).on_log_scale(&[4]);
    Problem {
        pool: 1_000_000,
        ..problem.observing(&[0.55, 0.028, 0.8, 0.024, 500.0], 10, |y| 0.08 * y)
    }
}

/// An energy balance that can tip into ice, and crashes when it runs away into heat. Its targets
/// are intervals and a bound.
fn climate() -> Problem {
    fn simulate(x: &[f64], _: &mut Stream, sink: Sink<'_>) {
        let &[sun, ice_albedo, warm_albedo, outgoing, feedback, transport] = x else { return };
        let albedo = |t: f64| {
            warm_albedo + (ice_albedo - warm_albedo) * 0.5 * (1.0 - ((t + 10.0) / 5.0).tanh())
        };
        let slopes = |_, [tropics, poles]: [f64; 2]| {
            let net =
                |t: f64, share: f64| share * sun * (1.0 - albedo(t)) - outgoing - feedback * t;
            let flow = transport * (tropics - poles);
            [net(tropics, 1.2) - flow, net(poles, 0.8) + flow]
        };
        let mut state = [25.0, 0.0];
        (0..60).for_each(|_| step(&mut state, 0.0, 0.1, slopes));
        let [tropics, poles] = state;
        if tropics < 40.0 {
            let reflected = 0.5 * sun * (1.2 * albedo(tropics) + 0.8 * albedo(poles));
            let outputs = [tropics, poles, reflected, transport * (tropics - poles)];
            outputs.into_iter().enumerate().for_each(|(output, y)| _ = sink(output, y));
        }
    }
    let ranges = [(320.0, 360.0), (0.5, 0.7), (0.22, 0.36), (190.0, 225.0), (1.5, 2.6), (0.3, 3.0)];
    let goals = [
        Goal::interval(24.0, 28.0),
        Goal::interval(-2.0, 3.0),
        Goal::value(101.0, 2.0),
        Goal::at_least(21.0),
    ];
    Problem::new("climate", &ranges, simulate).on_log_scale(&[5]).aiming(goals)
}

/// The real and imaginary response of two resonators, which has sharp peaks of both signs. The two
/// can swap places, so the matches are in separate pieces.
fn antenna() -> Problem {
    fn simulate(x: &[f64], _: &mut Stream, sink: Sink<'_>) {
        for (index, frequency) in [0.7, 1.4, 2.3].into_iter().enumerate() {
            let parts = x.chunks(2).map(|pair| {
                let (real, imaginary) =
                    (pair[0] * pair[0] - frequency * frequency, pair[1] * frequency);
                [real, -imaginary].map(|part| part / (real * real + imaginary * imaginary))
            });
            let sum = parts.fold([0.0; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
            sink(2 * index, sum[0]);
            sink(2 * index + 1, sum[1]);
        }
    }
    let ranges = [(0.5, 2.5), (0.1, 0.8), (0.5, 2.5), (0.1, 0.8)];
    Problem::new("antenna", &ranges, simulate)
        .observing(&[1.05, 0.3, 1.85, 0.5], 6, |y| 0.03 + 0.04 * y.abs())
}
