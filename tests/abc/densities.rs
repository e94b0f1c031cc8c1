//! Fitting a density to draws.

use crate::chains::normal;
use crate::checks::{assert_mean, assert_mean_and_sd, assert_refused, follows, seeded};
use crate::support::{Moments, assert_close};
use emuq::density::{Data, Density, Part, Verdict};
use emuq::design::{sobol_through, through_priors};
use emuq::dist::Dist;
use emuq::math::normal::log_density;
use emuq::memory::archive::{self, Archive};
use emuq::rng::Stream;
use emuq::target::{Cell, Prior};
use emuq::{Level, Result, Workspace};
use proptest::prelude::*;

const INF: f64 = f64::INFINITY;

pub fn fit(data: &Data<'_>) -> Result<Vec<u64>> {
    let mut block = vec![!0; Density::block_words(data.dim)];
    let mut scratch = vec![!0; Density::fit_words(data.dim, data.draws.len() / data.dim)];
    Density::fit(&mut block, &mut Workspace::new(&mut scratch), data)?;
    Ok(block)
}

pub fn combine(block: &[u64], parts: &[Part]) -> Result<Vec<Cell>> {
    let (density, mut out) = (Density::view(block)?, vec![Cell::BLANK; Prior::cells(parts.len())]);
    let mut scratch = vec![!0; Density::scratch_words(density.dim())];
    density.combine(&mut Workspace::new(&mut scratch), parts, &mut out)?;
    Ok(out)
}

pub fn sample<const D: usize>(
    n: usize,
    seed: u64,
    one: impl Fn(&mut Stream) -> [f64; D],
) -> Vec<f64> {
    let mut stream = Stream::new(seed, 0);
    (0..n).flat_map(|_| one(&mut stream)).collect()
}

pub fn draws(prior: Prior<'_>, n: usize) -> Vec<f64> {
    let mut x = vec![0.0; n * prior.dim()];
    prior.draws(Level::best(), &mut Stream::new(7, 0), &mut x);
    x
}

pub fn row(x: &[f64], dim: usize, row: usize) -> Vec<f64> {
    x[row..].iter().step_by(dim).copied().collect()
}

fn at(prior: Prior<'_>, x: &[f64]) -> f64 {
    prior.log_kernel(x) - prior.log_normaliser()
}

/// A skewed positive parameter, and a second that bends with it.
fn banana(stream: &mut Stream) -> [f64; 2] {
    let x = Dist::gamma(3.0, 1.0).unwrap().quantile(stream.uniform());
    [x, 0.2 * x * x + 0.5 * normal(stream)]
}

fn fit_banana() -> Vec<u64> {
    fit(&Data { dim: 2, draws: &sample(3000, 1, banana), lower: &[0.0, -INF], ..Data::default() })
        .unwrap()
}

/// Fits 4,000 draws, and checks the Kullback-Leibler divergence on as many new ones.
#[track_caller]
fn assert_divergence<const D: usize>(
    (lower, upper): (&[f64], &[f64]),
    one: impl Fn(&mut Stream) -> [f64; D],
    exact: impl Fn(&[f64]) -> f64,
    most: f64,
) {
    let block =
        fit(&Data { dim: D, draws: &sample(4000, 1, &one), weights: &[], lower, upper }).unwrap();
    let density = Density::view(&block).unwrap();
    let gaps =
        Moments::of(sample(4000, 2, one).chunks(D).map(|x| exact(x) - at(density.prior(), x)));
    println!("divergence {:.4}: {:?}", gaps.mean, density.report());
    assert!(gaps.mean < most && gaps.z_score(0.0) > -4.5, "{gaps:?}");
    assert_eq!(density.report().verdict, Verdict::Sound);
}

#[test]
fn skewed_bent_bounded_and_multimodal_shapes_are_fitted_closely() {
    let (gamma, edge) = (Dist::gamma(3.0, 1.0).unwrap(), Dist::beta(1.0, 21.0).unwrap());
    let bent = |x: &[f64]| {
        gamma.log_density(x[0]) + log_density((x[1] - 0.2 * x[0] * x[0]) / 0.5) + 2_f64.ln()
    };
    assert_divergence((&[0.0, -INF], &[]), banana, bent, 0.05);
    assert_divergence(
        (&[0.0], &[1.0]),
        |s| [edge.quantile(s.uniform())],
        |x| edge.log_density(x[0]),
        0.01,
    );
    assert_divergence((&[0.0; 2], &[1.0; 2]), |s| [s.uniform(), s.uniform()], |_| 0.0, 0.03);
    let modes = |s: &mut Stream| {
        let (centre, sd) = if s.uniform::<f64>() < 0.05 { (1000.0, 0.01) } else { (0.0, 1.0) };
        [0; 3].map(|_| centre + sd * normal(s))
    };
    let either = |x: &[f64]| {
        let (share, centre, sd) =
            if x[0] > 500.0 { (0.05_f64, 1000.0, 0.01) } else { (0.95, 0.0, 1.0_f64) };
        share.ln() + x.iter().map(|x| log_density((x - centre) / sd) - sd.ln()).sum::<f64>()
    };
    assert_divergence((&[], &[]), modes, either, 0.02);
    let walk = |s: &mut Stream| {
        let mut last = 0.0;
        [0; 20].map(|_| (last += normal(s), last).1)
    };
    let steps =
        |x: &[f64]| log_density(x[0]) + x.windows(2).map(|x| log_density(x[1] - x[0])).sum::<f64>();
    assert_divergence((&[], &[]), walk, steps, 0.05);
}

#[test]
fn the_density_its_draws_and_its_map_from_the_cube_agree() {
    let block = fit_banana();
    let density = Density::view(&block).unwrap();
    let (prior, mut mapped) = (density.prior(), vec![0.0; 2 * 8192]);
    sobol_through(density.priors(), 1, 0, &mut mapped).unwrap();
    // The mass of a box, by the midpoint rule.
    let mass = |high: f64| {
        let cell = |i: u32| {
            [
                high * (f64::from(i % 150) + 0.5) / 150.0,
                -4.0 + 7.0 * (f64::from(i / 150) + 0.5) / 150.0,
            ]
        };
        (0..22_500).map(|i| at(prior, &cell(i)).exp() * high * 7.0 / 22_500.0).sum::<f64>()
    };
    for points in [draws(prior, 20_000), mapped] {
        for high in [1.0, 2.5, 6.0] {
            let inside = |x: &[f64]| f64::from(x[0] < high && (-4.0..3.0).contains(&x[1]));
            assert_mean(points.chunks(2).map(inside), mass(high));
        }
    }
}

#[test]
fn repeats_count_as_weight_in_any_order_and_weights_are_obeyed() {
    let x = sample(3000, 1, |s| [2.0 * normal(s)]);
    let weights: Vec<f64> =
        x.iter().map(|x| (0.125 * x * x - 0.5 * (x - 1.0) * (x - 1.0)).exp() * 1e-200).collect();
    let block = fit(&Data { dim: 1, draws: &x, weights: &weights, ..Data::default() }).unwrap();
    assert_mean_and_sd(&draws(Density::view(&block).unwrap().prior(), 1000), 1.0, 1.0);

    let [once, often] = [1, 64]
        .map(|n| fit(&Data { dim: 1, draws: &x[..30].repeat(n), ..Data::default() }).unwrap());
    let report = Density::view(&often).unwrap().report();
    assert!(
        once == often && report.verdict == Verdict::Few && report.components == 1,
        "{report:?}"
    );
    assert_close(report.effective, 30.0, 1e-9);
}

#[test]
fn no_value_within_the_limits_is_ruled_out_and_all_beyond_them_are() {
    let mut x = sample(500, 1, |s| [normal(s), 0.01 * s.uniform::<f64>()]);
    x[1] = 0.0;
    let block =
        fit(&Data { dim: 2, draws: &x, lower: &[-INF, 0.0], upper: &[INF, 1.0], weights: &[] })
            .unwrap();
    let prior = Density::view(&block).unwrap().prior();
    // A normal tail would be at −450.
    assert!(at(prior, &[30.0, 0.005]) > -50.0 && at(prior, &[0.0, 0.9]) > -20.0);
    assert!(at(prior, &[1e300, 1e-300]).is_finite());
    assert!([-0.1, 1.1].iter().all(|&y| at(prior, &[0.0, y]) == -INF));
    let mut corners = [1e-300, 1e-300, 1.0 - 1e-16, 1.0 - 1e-16];
    through_priors(Density::view(&block).unwrap().priors(), &mut corners).unwrap();
    assert!(corners.chunks(2).all(|x| prior.is_interior(x)), "{corners:?}");
}

#[test]
fn parameters_can_be_reordered_left_out_and_joined_by_others() {
    let (block, own) = (fit_banana(), Dist::exponential(2.0).unwrap());
    let whole = Density::view(&block).unwrap().prior();
    let turned =
        combine(&block, &[Part::Fitted(1), Part::Own(own.into()), Part::Fitted(0)]).unwrap();
    assert_close(
        at(Prior::view(&turned), &[1.5, 0.3, 2.7]),
        at(whole, &[2.7, 1.5]) + own.log_density(0.3),
        0.01,
    );
    assert_mean_and_sd(&row(&draws(Prior::view(&turned), 4000), 3, 1), 0.5, 0.5);

    let (second, mut all) =
        (combine(&block, &[Part::Fitted(1)]).unwrap(), row(&draws(whole, 100_000), 2, 1));
    all.sort_by(f64::total_cmp);
    assert!(follows(
        &draws(Prior::view(&second), 4000),
        (1..20).map(|at| (all[at * 5000], at as f64 / 20.0))
    ));
    assert_refused(combine(&block, &[Part::Fitted(2)]), "parameter 2 is wanted");
    assert_refused(combine(&block, &[Part::Fitted(0); 2]), "twice");
    assert_refused(through_priors(&turned[..3], &mut [0.5; 3]), "tail of records");
}

#[test]
fn a_saved_density_loads_whole_and_nonsense_is_refused_or_harmless() {
    let block = fit_banana();
    let mut file = vec![0; archive::file_size::<Density>(&block).unwrap()];
    archive::save::<Density>(&block, &mut file).unwrap();
    let load = |file: &[u8]| {
        let mut copy = vec![!0; block.len()];
        Archive::open(file)?.load::<Density>(&mut copy).map(|()| copy)
    };
    assert_eq!(load(&file).unwrap(), block);
    let kept = load(include_bytes!("../fixtures/format-1/density_f64.emuq")).unwrap();
    let [then, now] =
        [&kept, &block].map(|block| at(Density::view(block).unwrap().prior(), &[2.7, 1.5]));
    assert_close(then, now, 0.05);

    let (crc, end, mut refused) = (crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC), file.len() - 8, 0);
    for (at, value) in
        (0..end).step_by(8).flat_map(|at| [0, 13, f64::MAX.to_bits(), !0].map(|value| (at, value)))
    {
        let mut file = file.clone();
        file[at..][..8].copy_from_slice(&value.to_le_bytes());
        let checksum = u64::from(crc.checksum(&file[..end]));
        file[end..].copy_from_slice(&checksum.to_le_bytes());
        match load(&file) {
            Ok(block) => {
                through_priors(Density::view(&block).unwrap().priors(), &mut [0.3; 2]).unwrap()
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}

#[test]
fn draws_that_have_no_density_are_refused_by_name_and_a_poor_fit_is_reported() {
    let x = sample(400, 1, |s| [normal(s), normal(s)]);
    let data = Data { dim: 2, draws: &x, ..Data::default() };
    let with =
        |second: fn(f64) -> f64| x.chunks(2).flat_map(|x| [x[0], second(x[0])]).collect::<Vec<_>>();
    assert_refused(fit(&Data { draws: &with(|_| 3.0), ..data }), "parameter 1 does not vary");
    assert_refused(fit(&Data { draws: &with(|x| 1.0 - 2.0 * x), ..data }), "linear function");
    assert_refused(fit(&Data { draws: &with(|_| f64::NAN), ..data }), "x[1]");
    assert_refused(fit(&Data { draws: &x[..6].repeat(50), ..data }), "worth 3");
    assert_refused(fit(&Data { weights: &[0.0; 400], ..data }), "every weight is 0");
    assert_refused(fit(&Data { weights: &[-1.0; 400], ..data }), "weights[0]");
    assert_refused(fit(&Data { lower: &[0.0; 2], ..data }), "outside its limits");
    assert_refused(fit(&Data { lower: &[f64::NAN; 2], ..data }), "above lower");

    let spike = sample(4000, 1, |s| [(4.0 * normal(s)).exp() * normal(s)]);
    let block = fit(&Data { dim: 1, draws: &spike, ..Data::default() }).unwrap();
    assert!(Density::view(&block).unwrap().report().to_string().contains("fits poorly"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    #[test]
    fn the_gradient_is_that_of_the_density_and_units_do_not_matter(
        z in [-4.0..4.0_f64, -4.0..4.0],
        power in -60..60,
    ) {
        let (x, unit) = (sample(300, 3, banana), 2_f64.powi(power));
        let scaled: Vec<f64> = x.iter().map(|x| x * unit).collect();
        let blocks = [&x, &scaled].map(|draws| fit(&Data { dim: 2, draws, ..Data::default() }).unwrap());
        let [prior, other] = [0, 1].map(|at| Density::view(&blocks[at]).unwrap().prior());
        assert_close(at(other, &z.map(|z| z * unit)) + 2.0 * unit.ln(), at(prior, &z), 1e-6);
        let mut gradient = [0.0; 2];
        prior.real_gradient(&z, &mut gradient);
        for (axis, slope) in gradient.into_iter().enumerate() {
            let [low, high] = [-1e-6, 1e-6].map(|step| {
                let mut moved = z;
                moved[axis] += step;
                prior.real_to_user(&moved, &mut [0.0; 2])
            });
            assert_close(slope, (high - low) / 2e-6, 1e-5);
        }
    }
}
