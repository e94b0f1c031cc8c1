//! Old runs, threads and interruptions.

use crate::fixture::{Case, RIPPLE_GOALS, cube, pool, ripples, small, true_matches};
use emuq::history::{Goal, Job, Options, Shape, Stop, Workers};
use emuq::rng::Stream;

/// Runs each job on a thread of its own, last first, in scratch that is junk.
struct Scattered(usize);

impl Workers for Scattered {
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> emuq::Result<()> {
        let (jobs, words) = (jobs.collect::<Vec<_>>(), self.0);
        std::thread::scope(|scope| {
            for job in jobs.into_iter().rev() {
                scope.spawn(move || job.run(&mut vec![!0; words]).unwrap());
            }
        });
        Ok(())
    }
}

#[test]
fn threads_give_the_same_bits() {
    let crashing = |x: &[f64], stream: &mut Stream| {
        if x[2] > 0.6 { vec![f64::NAN; 2] } else { ripples(x, stream) }
    };
    let shape = small(3, 2, 2, 24);
    let (alone, mut shared) =
        (Case::usual(shape, &RIPPLE_GOALS).run(&crashing), Case::usual(shape, &RIPPLE_GOALS));
    while shared.step(&crashing) {
        let (mut study, mut work) = shared.open();
        study.advance(&mut work, &mut Scattered(shape.job_words())).unwrap();
    }
    assert!(shared.block == alone.block);
}

#[test]
fn a_study_that_adopts_another_repeats_it_and_then_goes_on() {
    let mut old = Case::usual(small(3, 2, 2, 20), &RIPPLE_GOALS).run(&ripples);
    let [mut same, mut longer] =
        [2, 3].map(|waves| Case::usual(small(3, 2, waves, 20), &RIPPLE_GOALS));
    same.open().0.adopt(&old.results()).unwrap();
    assert!(!same.step(&|_, _| unreachable!()));
    assert_eq!(same.results().samples(), old.results().samples());
    let x = pool(&cube(3), 200);
    assert_eq!(same.screen(&x), old.screen(&x));

    longer.open().0.adopt(&old.results()).unwrap();
    assert!(longer.step(&ripples) && !longer.step(&ripples));
    let wave_of = |run: usize| longer.results().runs().nth(run).unwrap().wave;
    assert_eq!([0, 39, 40, 59].map(wave_of), [1, 2, 3, 3]);
}

#[test]
fn new_targets_are_matched_on_old_runs_alone() {
    let old = Case::usual(small(3, 2, 2, 30), &RIPPLE_GOALS).run(&ripples);
    let goals = [Goal::value(0.7, 0.05), Goal::at_least(0.5)];
    let mut new = Case::usual(Shape { imported: 60, ..small(3, 2, 0, 10) }, &goals);
    new.open().0.adopt(&old.results()).unwrap();
    assert!(!new.step(&|_, _| unreachable!()));
    let summary = new.results().summary();
    assert!(
        (summary.stop, summary.runs, new.results().waves()) == (Stop::Budget, 60, 0..1)
            && summary.volume < 0.2
    );
    assert!(new.keeps(&true_matches(&cube(3), &goals, &ripples)) > 0.97);
}

#[test]
fn imported_runs_steer_the_first_wave_and_those_outside_the_priors_never_match() {
    let mut x = pool(&cube(3), 50);
    x[..3].copy_from_slice(&[0.262, 0.0, -1.01]);
    let y: Vec<f64> = x.chunks(3).flat_map(|x| ripples(x, &mut Stream::new(0, 0))).collect();
    let mut case = Case::new(
        Shape { imported: 64, ..small(3, 2, 1, 20) },
        Options::default(),
        &cube(3),
        &RIPPLE_GOALS,
    );
    case.open().0.import(&x[..30], &y[..20]).unwrap();
    case.open().0.import(&x[30..], &y[20..]).unwrap();
    let case = case.run(&ripples);
    let outside = case.results().runs().next().unwrap();
    assert!(outside.implausibility < 3.0 && !outside.matches);
    assert!(
        case.results().wave(0).unwrap().runs == 50 && case.results().wave(1).unwrap().matches >= 12
    );
}
