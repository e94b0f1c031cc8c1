//! The filters against another implementation, and the study's parts against known answers.

#[path = "../../tests/support/mod.rs"]
mod support;

use crate::forcing::Forcing;
use crate::sediment::Deposition;
use crate::*;
use emuq::{Level, rng::Stream};
use support::{Moments, assert_close};

/// Compares the mean of twelve runs of 300 particles with the mean and sd of another
/// implementation's three or more, which were rounded to whole numbers. The spread that is allowed
/// has a cap, so that a wild run cannot excuse a wrong mean.
fn assert_log_likelihood(model: Model, core: &Core, theta: Option<&[f64]>, (mean, sd): (f64, f64)) {
    let orbit = Orbit::load().unwrap();
    let mut tracker = Tracker::new(model, core, &orbit).unwrap();
    let (published, memory) =
        (tracker.published(), &mut vec![0; tracker.shape(300).block_words::<f64>()]);
    let run = |seed| tracker.work(tracker.whole(theta.unwrap_or(&published), 300, seed), memory);
    let found = Moments::of((0..12).map(run).map(Result::unwrap));
    let error = (found.variance.min(64.0).max(sd * sd) * (1.0 / 3.0 + 1.0 / 12.0)).sqrt();
    println!(
        "{model} {}: {:.1} ({:.1}) against {mean} ({sd})",
        model.ages,
        found.mean,
        found.variance.sqrt()
    );
    assert!((found.mean - mean).abs() < 0.5 + 3.0 * error, "{model}: {found:?}, not {mean}");
}

#[test]
fn log_likelihoods_at_the_published_values_match_another_implementation() {
    let core = Core::odp846().unwrap();
    let table = [
        (60.0, 3.0),
        (23.0, 4.0),
        (99.0, 2.5),
        (56.0, 0.4),
        (116.0, 2.0),
        (117.0, 4.0),
        (80.0, 1.5),
    ];
    for (model, expected) in Model::all(Ages::Tuned).into_iter().zip(table) {
        assert_log_likelihood(model, &core, None, expected);
    }
    assert_log_likelihood(Model::all(Ages::Inferred)[5], &core, None, (91.0, 8.0));
}

#[test]
#[ignore = "needs CR14_SYNTHETIC to name the forced simulation of Carson and others, as a CSV file"]
fn log_likelihoods_of_the_authors_simulation_match_too() {
    let text = fs::read_to_string(std::env::var("CR14_SYNTHETIC").unwrap()).unwrap();
    let core = Core::parse("synthetic", &text).unwrap();
    let (own, rest) =
        ([0.65, 0.2, 0.5, 0.5, 11.0, 0.2, 0.5], [4.2, 0.8, 0.1, 4.5e-5, 0.002, 0.8, 3.5e-4]);
    for (ages, forced, unforced) in
        [(Ages::Tuned, (165.0, 1.0), (62.0, 3.0)), (Ages::Inferred, (81.0, 3.0), (-27.0, 37.0))]
    {
        let [.., with, without] = Model::all(ages);
        assert_log_likelihood(
            with,
            &core,
            Some(&[&own[..], &[0.2, 0.1, 0.3], &rest].concat()),
            forced,
        );
        assert_log_likelihood(without, &core, Some(&[own, rest].concat()), unforced);
    }
}

#[test]
fn the_forcing_between_rows_is_that_of_bergers_series() {
    let (orbit, mut forcing) = (Orbit::load().unwrap(), Forcing::default());
    for (age, terms) in [
        (0.004, [-0.9008, 0.2782, 0.1915]),
        (1.0, [0.9368, -0.4083, 1.327]),
        (21.2437, [-1.5184, -2.1617, 1.6559]),
        (77.7561, [-1.1969, 0.2238, -0.0063]),
    ] {
        for (term, expected) in terms.into_iter().enumerate() {
            forcing.weigh([0, 1, 2, 3, 4].map(|index| f64::from(index == term)));
            forcing.cover(&orbit, age..age);
            assert_close(forcing.at(age), expected, 1e-3);
        }
    }
}

#[test]
fn passage_times_have_the_density_that_weighs_them() {
    let (deposition, mut normals) = (Deposition::new([4.5e-5, 0.002, 0.8, 0.0]), vec![0.0; 40_000]);
    let mut stream = Stream::new(1, 0);
    stream.normals(Level::best(), &mut normals);
    let times: Vec<f64> =
        normals.iter().map(|&z| deposition.passage(0.1, z, stream.uniform())).collect();
    for bound in [0.05, 0.2, 0.8] {
        let density =
            |step| deposition.log_passage(bound * (f64::from(step) + 0.5) / 1e3, 0.1).exp();
        let chance = (0..1000).map(density).sum::<f64>() * bound * sediment::YEARS / 1e3;
        assert!(
            Moments::of(times.iter().map(|&time| f64::from(time < bound))).z_score(chance).abs()
                < 4.5
        );
    }
    let difference = deposition.log_passage(3.0, 1.2) - deposition.log_passage(3.3, 1.4);
    assert_close(deposition.log_passage_ratio((3.0, 1.2), (3.3, 1.4)), difference, 1e-12);
}

#[test]
fn a_fit_is_the_same_on_any_threads_and_from_its_checkpoint_and_can_be_plotted() {
    let folder = std::env::temp_dir().join(format!("emuq-glacial-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let (core, orbit) = (Core::odp846().unwrap().youngest(12), &Orbit::load().unwrap());
    let model = Model::all(Ages::Inferred)[2];
    let [alone, shared, resumed] = ["--threads 1", "--threads 3 --checkpoints", "--checkpoints"]
        .map(|flags| {
            let words =
                "--population 100 --particles 32 --mixing 0.5".split(' ').chain(flags.split(' '));
            let settings = &Settings {
                folder: folder.clone(),
                ..Settings::read(words.map(String::from)).unwrap()
            };
            let mut study = Study { core: core.clone(), orbit, settings, fits: Vec::new() };
            study.show(model).unwrap();
            study.fits.remove(0)
        });
    assert!(
        alone.draws.len() == 100 && alone.draws == shared.draws && alone.draws == resumed.draws
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
    fs::remove_dir_all(folder).unwrap();
}
