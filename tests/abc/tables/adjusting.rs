//! Regression adjustment.

use super::{Runs, keeping, linear, row};
use crate::checks::{LIMIT, assert_refused};
use crate::support::{Moments, assert_close};
use emuq::abc::checks::{Check, Finding};
use emuq::abc::table::{Keep, Shape};
use emuq::abc::{Accepted, Adjustment, adjust, adjust_words};
use emuq::dist::Dist;
use emuq::math::normal;
use emuq::{Result, Workspace};

fn adjusted(
    method: Adjustment,
    priors: &[Dist],
    runs: &Runs,
    (observed, weights): (&[f64], Option<&[f64]>),
) -> Result<(Vec<f64>, Check)> {
    let (n, mut out) = (runs.summaries.len() / observed.len(), runs.x.clone());
    let mut scratch = vec![u64::MAX; adjust_words(runs.x.len() / n, observed.len(), n)];
    let accepted = Accepted { observed, summaries: &runs.summaries, weights };
    let check =
        adjust(&mut Workspace::new(&mut scratch), method, priors, (&runs.x, accepted), &mut out)?;
    Ok((out, check))
}

#[test]
fn it_is_exact_for_a_linear_gaussian_model_at_any_tolerance() {
    let runs = linear::runs(1, 20_000);
    for &adjustment in Adjustment::ALL {
        let mut held =
            runs.closest(Shape { adjustment, ..Shape::new(2, 3, 10_000) }, &linear::OBSERVED);
        // The error of the fitted line halves what the draws are worth.
        assert_eq!(
            linear::is_posterior(held.table().draws(), 5000.0),
            adjustment != Adjustment::None
        );
    }
}

#[test]
fn weights_undo_the_proposal_that_made_the_draws() {
    // The prior is N(0, 1), the proposal is N(1, 4), and the posterior is N(s / 2, 1 / 2).
    let runs = Runs::of(2, 20_000, |_, z| ([1.0 + 2.0 * z[0]], [1.0 + 2.0 * z[0] + z[1]]));
    let weights: Vec<f64> =
        runs.x.iter().map(|x| 1e300 * ((x - 1.0).powi(2) / 8.0 - x * x / 2.0).exp()).collect();
    let (draws, _) = adjusted(Adjustment::Linear, &[], &runs, (&[1.0], Some(&weights))).unwrap();
    let mean = |of: &dyn Fn(f64) -> f64| {
        let pairs = draws.iter().zip(&weights).map(|(&x, w)| (of(x) * (w / 1e300), w / 1e300));
        pairs.clone().map(|pair| pair.0).sum::<f64>() / pairs.map(|pair| pair.1).sum::<f64>()
    };
    // They are worth over 10,000 draws, of which the fitted line takes a third.
    let error = LIMIT * (0.5_f64 / 6000.0).sqrt();
    assert_close(mean(&|x| x), 0.5, error);
    assert_close(mean(&|x| (x - 0.5).powi(2)), 0.5, error);
}

#[test]
fn constant_repeated_and_collinear_summaries_change_nothing() {
    let plain = adjusted(Adjustment::Linear, &[], &linear::runs(3, 500), (&linear::OBSERVED, None))
        .unwrap();
    let pad = |[a, b, c]: [f64; 3]| [4.0, 1e150 * a, b, b, 1e-150 * c, a - 3.0 * c, 0.0];
    let runs = Runs::of(3, 500, |_, z| (linear::simulate(z).0, pad(linear::simulate(z).1)));
    let padded = adjusted(Adjustment::Linear, &[], &runs, (&pad(linear::OBSERVED), None)).unwrap();
    plain.0.iter().zip(&padded.0).for_each(|(&a, &b)| assert_close(a, b, 1e-10));
    assert_eq!((padded.1.count, padded.1.finding), (3, Finding::Passed));

    let matches = Runs::of(3, 50, |_, z| ([z[0], 2.0], [4.0]));
    assert_eq!(adjusted(Adjustment::Ridge, &[], &matches, (&[4.0], None)).unwrap().0, matches.x);
}

#[test]
fn draws_keep_their_bounds_and_their_integers() {
    let priors =
        [Dist::uniform(0.0, 1.0), Dist::exponential(1.0), Dist::discrete_uniform(0.0, 9.0)]
            .map(Result::unwrap);
    let runs = Runs::of(4, 2000, |position, z| {
        let share = if position == 0 { 0.0 } else { normal::cdf(z[0]) };
        let x = [share, -normal::cdf(z[1]).ln(), (10.0 * normal::cdf(z[2])).floor()];
        (x, [x[0] + 0.2 * z[3], x[1] + 0.5 * z[4], x[2] + z[5]])
    });
    let data = (&[0.9, 0.1, 8.0][..], None);
    let (free, _) = adjusted(Adjustment::Linear, &[], &runs, data).unwrap();
    let (bound, _) = adjusted(Adjustment::Linear, &priors, &runs, data).unwrap();
    for (index, prior) in priors.iter().enumerate() {
        let possible =
            |draws: &[f64]| row(draws, 3, index).iter().all(|&x| prior.log_density(x).is_finite());
        assert!(possible(&bound) && !possible(&free));
        let [before, after] = [&runs.x, &bound].map(|draws| Moments::of(row(draws, 3, index)).mean);
        assert!((after - data.0[index]).abs() < 0.6 * (before - data.0[index]).abs());
    }
}

#[test]
fn it_is_exact_for_a_log_normal_parameter() {
    let runs = Runs::of(5, 8000, |_, z| ([z[0].exp()], [z[0] + z[1]]));
    let shape = Shape { adjustment: Adjustment::Linear, ..Shape::new(1, 1, 8000) };
    let mut held =
        runs.read(shape, &keeping(Keep::Closest), &[Dist::log_normal(0.0, 1.0).unwrap()], &[1.0]);
    let logs = Moments::of(held.table().draws().iter().map(|draw| draw.ln()));
    assert_close(logs.mean, 0.5, LIMIT * (0.75_f64 / 8000.0).sqrt());
    assert_close(logs.variance, 0.5, LIMIT * (0.5_f64 / 8000.0).sqrt());
}

#[test]
fn ridge_beats_least_squares_when_most_summaries_are_noise() {
    let errors = |method| {
        let squares = (0..200).map(|seed| {
            let noise = super::normals(1000 + seed, 40 * 15);
            let runs = Runs::of(seed, 40, |at, z| {
                (
                    [z[0]],
                    std::array::from_fn::<_, 15, _>(|index| {
                        noise[15 * at + index] + if index == 0 { 0.3 * z[0] } else { 0.0 }
                    }),
                )
            });
            let (draws, _) = adjusted(method, &[], &runs, (&[1.0; 15], None)).unwrap();
            (Moments::of(draws).mean - 0.3 / 1.09).powi(2)
        });
        Moments::of(squares).mean
    };
    assert!(errors(Adjustment::Ridge) < 0.5 * errors(Adjustment::Linear));
}

#[test]
fn extrapolation_and_crowding_are_reported_and_bad_input_is_refused() {
    let finding = |n, observed: &[f64]| {
        let (draws, check) =
            adjusted(Adjustment::Linear, &[], &linear::runs(6, n), (observed, None)).unwrap();
        assert!(draws.iter().all(|draw| draw.is_finite()));
        check.finding
    };
    assert_eq!(finding(300, &[3.0, -3.0, 0.0]), Finding::Extrapolated);
    assert_eq!([2, 3, 4].map(|n| finding(n, &linear::OBSERVED)), [Finding::TooFew; 3]);
    let (runs, unit) = (linear::runs(6, 3), Dist::uniform(5.0, 6.0).unwrap());
    let refusal =
        |priors: &[Dist], weights| adjusted(Adjustment::Ridge, priors, &runs, (&[0.0; 3], weights));
    assert_refused(refusal(&[unit, unit], None), "not a value that it can take");
    assert_refused(refusal(&[unit], None), "priors");
    assert_refused(refusal(&[], Some(&[0.0; 3])), "every weight is 0");
    assert_refused(refusal(&[], Some(&[1.0, -1.0, 1.0])), "weights[1]");
}
