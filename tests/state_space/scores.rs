//! Ranks, the CRPS and the verdict on forecasts.

use crate::checks::{assert_refused, assert_share, follows};
use crate::filters::{Run, answer, shapes};
use crate::kalman::{NILE, assert_all_close, flows, pass};
use crate::models::nile::{self, R};
use crate::support::assert_close;
use emuq::filter::Shape;
use emuq::kalman::Given;
use emuq::protocol::{AskTell, Task};
use emuq::scores::{Report, Verdict, judge, of_normals};
use emuq::{Level, rng::Stream};

fn scored(mean: &[f64], sd: &[f64], y: &[f64]) -> [Vec<f64>; 2] {
    let (mut ranks, mut crps) = (y.to_vec(), y.to_vec());
    of_normals(mean, sd, y, &mut ranks, &mut crps).unwrap();
    [ranks, crps]
}

/// The report on standard normal forecasts of some function of each draw and the one before.
fn report(seed: u64, n: usize, truth: impl Fn(f64, f64) -> f64) -> Report {
    let mut z = vec![0.0; n + 1];
    Stream::new(seed, 0).normals(Level::best(), &mut z);
    let y: Vec<f64> = z.windows(2).map(|pair| truth(pair[1], pair[0])).collect();
    let [ranks, crps] = scored(&vec![0.0; n], &vec![1.0; n], &y);
    judge(&ranks, &crps).unwrap()
}

#[test]
fn right_forecasts_pass_99_times_in_100_and_each_fault_is_named() {
    let alarms =
        (0..4000).filter(|&seed| report(seed, 100, |z, _| z).verdict != Verdict::Calibrated);
    assert_share(alarms.count() as f64 / 4000.0, 4000, 0.01);
    let skewed = |z: f64, _| z + 0.2 * (z * z - 0.6) * (-0.05 * z * z).exp();
    let cases: [(&dyn Fn(f64, f64) -> f64, _, _); 7] = [
        (&|z, _| z + 0.3, Verdict::Low, "run low"),
        (&|z, _| z - 9.0, Verdict::High, "run high"),
        (&|z, _| 1.3 * z, Verdict::Narrow, "too narrow"),
        (&|z, _| 0.7 * z, Verdict::Wide, "too wide"),
        (&skewed, Verdict::Misshapen, "skew"),
        (&|z, last| 0.96 * z - 0.28 * last, Verdict::Dependent, "dynamics"),
        (&|z, _| if z > 2.5 { z } else { f64::NAN }, Verdict::TooFew, "too few"),
    ];
    for (truth, verdict, words) in cases {
        let report = report(1, 1000, truth);
        assert_eq!(
            (report.verdict, report.histogram.iter().sum()),
            (verdict, report.count),
            "{report:?}"
        );
        assert!(report.to_string().contains(words) && report.to_string().len() < 256);
    }
    assert_refused(judge(&[1.5], &[0.0]), "ranks[0]");
}

#[test]
fn every_filter_scores_the_nile_as_the_kalman_filter_does() {
    let (y, series) = (flows("gaps"), nile::flows("gaps"));
    let [mean, sd] = pass(&NILE, &y, Given::Past).forecast;
    let exact = scored(&mean, &sd, &y);
    let summary = judge(&exact[0], &exact[1]).unwrap();
    assert_eq!((summary.verdict, summary.count), (Verdict::Calibrated, 60));
    for shape in shapes(1, 4000).filter(|shape| !shape.guided).chain([Shape::ensemble(1, 4000, 1)])
    {
        let (mut run, mut seen, mut stream) =
            (Run::new(shape, 1), vec![0.0; 4000], Stream::new(1, 0));
        let ((mut filter, mut work), [mut ranks, mut crps]) = (run.open(), [[0.0; 100]; 2]);
        filter.extend(100).unwrap();
        while let Some(request) = filter.ask(&mut work).unwrap() {
            let (ticket, task, t) = (request.ticket, request.task, request.time as usize);
            let outcome = answer(&series, request);
            filter.tell(&mut work, ticket, 0, 4000, outcome).unwrap();
            if matches!(task, Task::Initialise | Task::Step) {
                stream.normals(Level::best(), &mut seen);
                seen.iter_mut()
                    .zip(filter.particles().unwrap())
                    .for_each(|(y, x)| *y = x + R.sqrt() * *y);
                filter
                    .score(&mut work, Some(&seen), &y[t..=t], &mut ranks[t..=t], &mut crps[t..=t])
                    .unwrap();
            }
        }
        // With 2,000 effective particles a rank has an error of at most 0.011.
        assert!(
            ranks
                .iter()
                .zip(&exact[0])
                .all(|(a, b)| (a - b).abs() < 0.05 || a.is_nan() && b.is_nan())
        );
        assert_close(judge(&ranks, &crps).unwrap().crps, summary.crps, 0.015);
        assert_refused(
            filter.score(&mut work, Some(&seen), &[1.0], &mut [0.0], &mut [0.0]),
            "before it is weighed",
        );
    }
}

#[test]
fn a_small_sample_of_counts_has_uniform_ranks_and_the_crps_of_its_definition() {
    let mut stream = Stream::new(1, 0);
    let ranks = (0..3000).map(|seed| {
        let [y, x @ ..] = [(); 4].map(|()| (3.0 * stream.uniform::<f64>()).floor());
        let (mut run, [mut rank, mut crps]) = (Run::new(Shape::new(1, 3), seed), [[0.0]; 2]);
        let (mut filter, mut work) = run.open();
        filter.answer(&mut work, &x).unwrap();
        filter.score(&mut work, None, &[y], &mut rank, &mut crps).unwrap();
        let distance = |to: f64| x.iter().map(|x| (x - to).abs()).sum::<f64>() / 3.0;
        assert_close(crps[0], distance(y) - x.map(distance).iter().sum::<f64>() / 6.0, 1e-14);
        rank[0]
    });
    assert!(follows(
        &ranks.collect::<Vec<_>>(),
        (1..20).map(|k| (f64::from(k) / 20.0, f64::from(k) / 20.0))
    ));
    let centred = (2.0_f64.sqrt() - 1.0) / std::f64::consts::PI.sqrt();
    assert_all_close(
        &scored(&[1.0; 2], &[2.0, 0.0], &[1.0, 4.0]).concat(),
        &[0.5, 1.0, 2.0 * centred, 3.0],
        1e-15,
    );
}
