//! Old runs, threads and interruptions.

use crate::fixture::{Case, RIPPLE_GOALS, Simulator, cube, pool, ripples, small, true_matches};
use emuq::history::{Goal, Job, Options, Shape, Stop, Workers};
use emuq::protocol::AskTell;
use emuq::rng::Stream;
use emuq::{Error, ErrorKind, Monitor};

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

/// Is interrupted once it has run some jobs.
struct Fitful {
    jobs: usize,
    scratch: Vec<u64>,
    interruption: Error,
}

impl Workers for Fitful {
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> emuq::Result<()> {
        for job in jobs {
            self.jobs = self.jobs.checked_sub(1).ok_or(self.interruption)?;
            job.run(&mut self.scratch)?;
        }
        Ok(())
    }
}

/// Interrupts the work after each wave at ever later points, and expects an untroubled study's bits.
fn interrupted(shape: Shape, goals: &[Goal], simulator: Simulator<'_>) -> Case {
    let [mut calm, mut case] = [(); 2].map(|()| Case::usual(shape, goals));
    let (monitor, mut interruptions) = (Monitor::default(), 0);
    while calm.step(simulator) && case.step(simulator) {
        let (mut study, work) = case.open();
        let mut work = work.watched(&monitor);
        monitor.interrupt();
        let interruption = study.ask(&mut work).map(drop).unwrap_err();
        assert_eq!(interruption.kind(), ErrorKind::Interrupted);

        let (mut study, mut work) = case.open();
        let (scratch, mut jobs) = (vec![!0; shape.job_words()], 1);
        let mut workers = Fitful { jobs, scratch, interruption };
        while let Err(error) = study.advance(&mut work, &mut workers) {
            assert_eq!(error.kind(), ErrorKind::Interrupted);
            (jobs, interruptions) = (jobs + jobs.div_ceil(3), interruptions + 1);
            workers.jobs = jobs;
        }
    }
    assert!(!case.step(simulator) && interruptions > 10 && case.block == calm.block);
    case
}

#[test]
fn an_interrupted_ask_gives_the_same_bits_when_it_is_asked_again() {
    let shape = |dim, runs| Shape { particles: 200, ..small(dim, 1, 4, runs) };
    let cliff =
        |x: &[f64], _: &mut Stream| vec![x[0] + 0.3 * x[1] - 1.4 * f64::from(x[1] + x[2] > 1.1)];
    let revised = interrupted(shape(3, 30), &[Goal::value(-0.7, 0.04)], &cliff);
    let empty = interrupted(shape(1, 12), &[Goal::value(-1.0, 0.1)], &|x, _| vec![x[0] * x[0]]);
    let results = revised.results();
    assert!(results.waves().any(|wave| results.wave(wave).unwrap().caution > 1.0));
    assert_eq!(empty.results().summary().stop, Stop::Empty);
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
