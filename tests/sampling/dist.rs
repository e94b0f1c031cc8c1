use crate::checks::{assert_refused, follows, seeded, widen};
use crate::support::{assert_close, table};
use emuq::dist::{Dist, Family};
use emuq::rng::Stream;
use emuq::{Level, Real};
use proptest::prelude::*;

struct Point {
    x: f64,
    log_density: f64,
    cdf: f64,
}

/// Each distribution of the table that mpmath made, with its points.
fn cases() -> Vec<(Dist, Vec<Point>)> {
    let mut cases: Vec<(Dist, Vec<Point>)> = Vec::new();
    for row in table("distributions") {
        let parameters: Vec<f64> =
            row.text("parameters").split(' ').map(|text| text.parse().unwrap()).collect();
        let family = Family::from_code(row.number("family") as i64).unwrap();
        let dist = Dist::new(family, &parameters).unwrap();
        if cases.last().is_none_or(|case| case.0 != dist) {
            cases.push((dist, Vec::new()));
        }
        let [x, log_density, cdf] = ["x", "log_density", "cdf"].map(|name| row.number(name));
        cases.last_mut().unwrap().1.push(Point { x, log_density, cdf });
    }
    assert!(Family::ALL.iter().all(|&family| cases.iter().any(|case| case.0.family() == family)));
    cases
}

/// Extreme shapes, and truncation to a sliver or a far tail, cost digits.
fn tolerance(dist: &Dist) -> f64 {
    let of_shape = |shape: f64| (2e-14 * shape).max(1e-15 / shape).max(1e-11);
    let shapes = dist.parameters();
    match dist.family() {
        Family::Gamma | Family::InverseGamma | Family::StudentT => of_shape(shapes[0]),
        Family::Beta => of_shape(shapes[0]).max(of_shape(shapes[1])),
        Family::TruncatedNormal => 1e-9,
        _ => 1e-12,
    }
}

/// Lists every point that misses, rather than the first.
fn assert_everywhere(error: impl Fn(&Dist, &Point) -> f64) {
    let mut misses = Vec::new();
    for (dist, points) in cases() {
        for (point, error) in points.iter().map(|point| (point, error(&dist, point))) {
            if error.is_nan() || error > tolerance(&dist) {
                misses.push(format!("{dist:?} at {:e} ({:e}): {error:e}", point.x, point.cdf));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn log_densities_match_mpmath() {
    assert_everywhere(|dist, point| {
        let mut batch = [0.0];
        dist.log_densities(&[point.x], &mut batch);
        assert_eq!(batch[0], dist.log_density(point.x));
        (batch[0] - point.log_density).abs() / point.log_density.abs().max(1.0)
    });
}

#[test]
fn distribution_functions_keep_their_digits_in_the_far_tail() {
    assert_everywhere(|dist, point| (dist.cdf(point.x) / point.cdf - 1.0).abs());
}

#[test]
fn quantiles_invert_the_exact_distribution_function() {
    assert_everywhere(|dist, point| {
        let (found, p) = (dist.quantile(point.cdf), point.cdf);
        if dist.family() == Family::DiscreteUniform {
            return (found - point.x).abs();
        }
        // The miss in probability, relative to the nearer tail, beyond what rounding explains.
        let slack = 4.0 * f64::EPSILON * point.x.abs().max(dist.parameters()[0].abs().min(1.0));
        let miss = ((found - point.x).abs() - slack).max(0.0).ln() + point.log_density;
        (miss.exp() - f64::EPSILON * p).max(0.0) / p.min(1.0 - p)
    });
}

fn batch<T: Real>(dist: &Dist, level: Level) -> Vec<f64> {
    let mut out = vec![T::NAN; 20_000];
    dist.samples(level, &mut Stream::new(1, 0), &mut out);
    widen(&out)
}

#[test]
fn draws_follow_the_exact_distribution_function() {
    for (dist, points) in cases() {
        let mut light = Stream::new(2, 0).light();
        let singly = (0..20_000).map(|_| dist.sample(&mut light)).collect();
        for draws in Level::available().map(|level| batch::<f64>(&dist, level)).chain([singly]) {
            assert!(follows(&draws, points.iter().map(|point| (point.x, point.cdf))), "{dist:?}");
            assert!(draws.iter().all(|&x| dist.log_density(x).is_finite()), "{dist:?}");
        }
    }
}

#[test]
fn a_million_gamma_draws_are_exact_and_do_not_depend_on_splitting() {
    for shape in [0.3, 1.0, 4.0] {
        let (dist, mut draws) = (Dist::gamma(shape, 1.0).unwrap(), vec![0.0; 1_000_000]);
        dist.samples(Level::best(), &mut Stream::new(1, 0), &mut draws);
        let probabilities = (1..100).map(|step| f64::from(step) / 100.0);
        assert!(follows(&draws, probabilities.map(|p| (dist.quantile(p), p))), "{shape}");
        let (mut stream, mut pieces) = (Stream::new(1, 0), [0.0; 1000]);
        pieces.chunks_mut(7).for_each(|piece| dist.samples(Level::best(), &mut stream, piece));
        assert_eq!(pieces, draws[..1000]);
    }
}

#[test]
fn single_precision_draws_are_finite_and_inside_the_support() {
    for (dist, points) in cases() {
        if dist.parameters().iter().all(|&p| p == 0.0 || (1e-30..1e9).contains(&p.abs())) {
            let draws = batch::<f32>(&dist, Level::best());
            assert!(draws.iter().all(|&x| dist.log_density(x).is_finite()), "{dist:?}");
            let resolved = |point: &&Point| {
                let density = point.log_density.exp();
                (1e-30..1e30).contains(&point.x.abs()) && density * point.x.abs() < 1e4
            };
            let cdf = points.iter().filter(resolved).map(|point| (point.x, point.cdf));
            assert!(follows(&draws, cdf), "{dist:?}");
        }
    }
}

#[test]
fn the_real_line_map_inverts_and_reports_its_slope() {
    for (dist, points) in cases() {
        for point in points {
            let z = dist.to_real(point.x);
            assert_close(dist.from_real(z).0, point.x, 1e-12);
            let step = 1e-4 * if z == point.x { z.abs().max(1e-3) } else { 1.0 };
            let [low, high] = [z - step, z + step].map(|z| dist.from_real(z).0);
            let resolved = high - low > 1e-10 * point.x.abs();
            if resolved && dist.family() != Family::DiscreteUniform {
                assert_close(dist.from_real(z).1, ((high - low) / (2.0 * step)).ln(), 1e-3);
            }
        }
    }
}

#[test]
fn the_mapped_density_of_an_integer_prior_gives_each_integer_its_mass() {
    let (dist, mut masses) = (Dist::discrete_uniform(2.0, 5.0).unwrap(), [0.0; 4]);
    for step in -200_000..200_000 {
        let (x, log_slope) = dist.from_real(f64::from(step) * 1e-4);
        masses[x as usize - 2] += 1e-4 * (dist.log_density(x) + log_slope).exp();
    }
    masses.into_iter().for_each(|mass| assert_close(mass, 0.25, 1e-4));
}

#[test]
fn the_ends_of_the_support_and_nan_are_handled() {
    for (dist, points) in cases() {
        let (lower, upper) = dist.support();
        assert_eq!((dist.quantile(0.0), dist.quantile(1.0)), (lower, upper));
        assert_eq!((dist.cdf(f64::NEG_INFINITY), dist.cdf(upper)), (0.0, 1.0));
        for outside in [lower.next_down(), upper.next_up()] {
            assert_eq!(dist.log_density(outside), f64::NEG_INFINITY);
        }
        let unknown = [dist.quantile(1.5), dist.cdf(f64::NAN), dist.log_density(f64::NAN)];
        assert!(unknown.iter().all(|value| value.is_nan()));
        let peak = dist.log_density(dist.mode());
        assert!(points.iter().all(|point| point.log_density <= peak + 1e-6), "{dist:?}");
    }
}

#[test]
fn bad_parameters_are_refused_by_name() {
    assert_refused(Dist::uniform(1.0, 1.0), "upper");
    assert_refused(Dist::uniform(-1e308, 1e308), "upper - lower");
    assert_refused(Dist::log_uniform(0.0, 1.0), "lower");
    assert_refused(Dist::normal(f64::NAN, 1.0), "mean");
    assert_refused(Dist::normal(0.0, 0.0), "sd");
    assert_refused(Dist::truncated_normal(0.0, 1.0, 1e5, 2e5), "probability");
    assert_refused(Dist::gamma(1e8, 1.0), "shape");
    assert_refused(Dist::discrete_uniform(0.5, 2.0), "integer");
    assert_refused(Dist::new(Family::Beta, &[1.0]), "number of parameters");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn quantiles_bracket_their_probability_for_any_shape(
        family in prop::sample::select(&[Family::Gamma, Family::InverseGamma, Family::Beta, Family::StudentT][..]),
        logs in [-7.0..7.0_f64, -7.0..7.0_f64],
        p in 1e-9..1.0_f64,
    ) {
        let [a, b] = logs.map(|log| 10_f64.powf(log));
        let dist = Dist::new(family, &[a, b, b]).unwrap();
        let x = dist.quantile(p);
        let step = (1e-12 * x.abs()).max(1e-300);
        let below = if x == f64::MIN { 0.0 } else { dist.cdf(x - step) };
        prop_assert!(below <= p + 1e-6 && p - 1e-6 <= dist.cdf(x + step), "{dist:?} gave {x:e}");
    }
}
