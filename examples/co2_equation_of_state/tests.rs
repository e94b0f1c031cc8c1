use super::*;
use crate::data::{GAS_CONSTANT, Saturation};
use crate::process::Rows;
use emuq::dual;

/// Five standard deviations of the jitter in an exact row, each 10⁻⁶ of a prior one of about 12.
const TOLERANCE: f64 = 6e-5;

fn split() -> [Data; 2] {
    Data::read().unwrap().split()
}

fn assert_agree(a: Estimate, b: Estimate) {
    assert!((a.value - b.value).abs() < 4.5 * a.error.hypot(b.error), "{a:?} against {b:?}");
}

#[test]
fn peng_robinson_coexists_at_its_known_pressures_and_volumes() {
    let fluid = PengRobinson::textbook();
    for (t, known, log_phi) in [
        (250.0, [1.77093, 41.152, 955.13], -0.17259),
        (270.0, [3.19347, 47.004, 498.42], -0.25696),
        (290.0, [5.32905, 59.065, 251.86], -0.35924),
        (300.0, [6.72714, 74.826, 161.28], -0.41706),
    ] {
        let Saturation { p, liquid, vapour, .. } = fluid.saturation(t).unwrap();
        for (found, known) in [p, liquid, vapour].into_iter().zip(known) {
            assert!((found / known - 1.0).abs() < 4e-5, "{found} against {known}");
        }
        for (root, v) in fluid.volumes(t, p).into_iter().zip([liquid, vapour]) {
            let z = p * v / (GAS_CONSTANT * t);
            assert!((root / v - 1.0).abs() < 1e-8);
            assert!((fluid.helmholtz(t, v) + z - 1.0 - z.ln() - log_phi).abs() < 1e-5);
        }
    }
    assert!(fluid.saturation(305.0).is_none());
}

#[test]
fn the_likelihood_and_its_gradient_match_independent_values() {
    let [training, _] = split();
    let plain = |x: [f64; 4]| log_likelihood::<0>(&training, x.map(Into::into)).value;
    // From NumPy, with `roots` for the cubic and quadrature for the areas.
    for (x, known) in [
        ([396304.0, 26.6669, 0.706477, 0.05], 174.94566322),
        ([350000.0, 25.0, 0.5, 0.1], -5312.95445280),
    ] {
        let mut slopes = [0.0; 4];
        let value = dual::gradient::<4>(|x| log_likelihood(&training, x), &x, &mut slopes).unwrap();
        assert!((value - known).abs() < 1e-6, "{value} against {known}");
        for (index, slope) in slopes.into_iter().enumerate() {
            let (mut above, mut below, step) = (x, x, 1e-6 * x[index]);
            (above[index], below[index]) = (x[index] + step, x[index] - step);
            let difference = (plain(above) - plain(below)) / (2.0 * step);
            assert!((difference / slope - 1.0).abs() < 1e-4, "{slope} against {difference}");
        }
    }
}

#[test]
fn tempered_nuts_agrees_with_importance_sampling_on_peng_robinson() {
    let effort = Effort { temperatures: 6, chains: 2, ..Effort::CUBIC.quick() };
    let (chains, check) = fit_cubic(&split()[0], effort).unwrap();
    for (own, check) in chains.summaries.iter().zip(check) {
        assert_agree(Estimate { value: own.mean, error: own.mean_error }, check);
        assert!(own.mean_error.hypot(check.error) < 0.15 * own.sd, "too noisy to tell: {own:?}");
    }
}

#[test]
fn tempered_chains_visit_both_modes_and_plain_ones_stay_in_one() {
    let variant = Variant::new(&Data::read().unwrap()).unwrap();
    let shares = |temperatures| {
        let effort = Effort { temperatures, warmup: 200, draws: 1000, max_depth: 5, chains: 6 };
        let chains = Chains::run(&variant.priors, &|x| variant.log_likelihood(x), effort).unwrap();
        chains.chain_means(|x| variant.is_far_mode(x[6]))
    };
    let (plain, tempered) = (shares(1), shares(8));
    assert!(plain.iter().all(|&share| share == 0.0 || share == 1.0), "{plain:?}");
    assert!(tempered.iter().all(|&share| share > 0.0 && share < 1.0), "{tempered:?}");
    assert_agree(pool(&tempered), variant.far_mode_by_importance(50_000));
}

#[test]
fn every_constrained_sample_has_equal_fugacities_and_free_ones_do_not() {
    let [training, _] = split();
    let [free, constrained] = [false, true].map(|on| Process::fit(&training, on).unwrap());
    let worst = |gp: &Process| gp.worst_imbalance(&training.saturation, 200).unwrap();
    assert!(worst(&constrained) < TOLERANCE, "{}", worst(&constrained));
    assert!(worst(&free) > 10.0 * TOLERANCE, "{}", worst(&free));

    // Maxwell's equal areas, from sampled pressures alone: Simpson's rule for ∫ Z d ln v.
    let Saturation { t, p, liquid, vapour } = training.saturation[4];
    let step = (vapour / liquid).ln() / 200.0;
    let volumes = (0..=200).map(|node| liquid * (step * f64::from(node)).exp());
    let rows = volumes.fold(Rows::default(), |rows, v| rows.departure(t, v));
    let errors = |gp: &Process| -> Vec<f64> {
        let area = |z: &[f64]| -> f64 {
            z.windows(3).step_by(2).map(|z| (6.0 + z[0] + 4.0 * z[1] + z[2]) * step / 3.0).sum()
        };
        let rectangle = p * (vapour - liquid) / (GAS_CONSTANT * t);
        gp.samples(&rows, 50).unwrap().chunks(201).map(|z| (area(z) - rectangle).abs()).collect()
    };
    assert!(errors(&constrained).iter().all(|&error| error < TOLERANCE));
    assert!(errors(&free).iter().filter(|&&error| error > TOLERANCE).count() > 40);
}

#[test]
fn every_sample_becomes_an_ideal_gas() {
    let process = Process::fit(&split()[0], true).unwrap();
    // Far outside the data too, Z − 1 is a second virial coefficient of under 1 l/mol over v.
    for (t, v) in [(290.0, 1e5), (290.0, 1e9), (500.0, 1e9)] {
        let samples = process.samples(&Rows::default().departure(t, v), 100).unwrap();
        assert!(samples.iter().all(|departure| departure.abs() < 1e3 / v), "{samples:?}");
    }
}

#[test]
fn held_out_liquid_volumes_beat_peng_robinson() {
    let [training, held_out] = split();
    let (process, cubic) = (Process::fit(&training, true).unwrap(), PengRobinson::textbook());
    let (own, rival) = (process.liquid_errors(&held_out), cubic.liquid_errors(&held_out));
    assert!(own.0 < 0.1 * rival.0 && own.1 < 0.1 * rival.1, "{own:?} against {rival:?}");
    let svg = plots::isotherms(&held_out, [("Cubic", &cubic), ("GP", &process)]).unwrap();
    assert!(svg.contains("Coexistence") && svg.matches("<circle").count() > 200);
}
