//! Bad input is named, and changes nothing.

use crate::fixture::{Case, RIPPLE_GOALS, cube, ripples, small};
use emuq::calibration::{Likelihood, Source};
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Shape, Study};
use emuq::protocol::AskTell;
use emuq::{Result, Workspace};

#[track_caller]
fn refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_study_that_makes_no_sense_does_not_start() {
    let (shape, usual) = (small(3, 2, 2, 20), Options::default());
    let mut block = vec![7; shape.block_words()];
    let mut start = |shape, options, first| {
        Study::init(&mut block, shape, &options, &cube(3), &[first, Goal::NONE]).map(drop)
    };
    let goal = RIPPLE_GOALS[0];
    refused(start(shape, usual, Goal::NONE), "no output has a target");
    refused(start(shape, usual, Goal::interval(2.0, 1.0)), "upper limit is 1");
    refused(start(shape, usual, Goal::value(f64::NAN, 1.0)), "lower limit is NaN");
    refused(start(shape, usual, Goal::value(1.0, -1.0)), "sd is -1");
    refused(start(shape, Options { nth: 2, ..usual }, goal), "only 1 outputs");
    refused(start(shape, Options { cutoff: 0.0, ..usual }, goal), "cutoff is 0");
    refused(start(Shape { replicates: 3, ..shape }, usual, goal), "multiple of the 3 replicates");
    refused(start(Shape { waves: 0, ..shape }, usual, goal), "waves is 0");
    refused(start(Shape { dim: 2, ..shape }, usual, goal), "priors holds 3");
    assert!(block.iter().all(|&word| word == 7));
}

#[test]
fn absurd_sizes_saturate() {
    let huge = Shape {
        imported: usize::MAX,
        replicates: 0,
        ..Shape::new(usize::MAX, usize::MAX, usize::MAX, usize::MAX)
    };
    assert!(
        huge.block_words().min(huge.scratch_words()) > usize::MAX / 16 && huge.check().is_err()
    );
}

#[test]
fn wrong_imports_and_questions_are_refused() {
    let (priors, shape) =
        ([Dist::log_uniform(0.1, 1.0).unwrap(); 3], Shape { imported: 1, ..small(3, 2, 1, 12) });
    let mut case = Case::new(shape, Options::default(), &priors, &RIPPLE_GOALS);
    let before = case.block.clone();
    let (mut study, _) = case.open();
    refused(study.import(&[0.5; 6], &[1.0; 4]), "room for 1");
    refused(study.import(&[0.5, 0.0, 0.5], &[1.0; 2]), "input 1 of run 0 is 0");
    refused(study.import(&[0.5, f64::NAN, 0.5], &[1.0; 2]), "x[1] is NaN");
    refused(study.import_wave(&[0.5; 39], &[1.0; 26]), "from 1 to 12");
    refused(study.ask(&mut Workspace::new(&mut [0; 100])), "scratch");
    assert!(case.block == before);

    let mut case = case.run(&ripples);
    refused(case.open().0.import(&[0.5; 3], &[1.0; 2]), "before the first ask");
    let (results, mut work) = case.read();
    refused(results.wave(0), "wave 0 has not been analysed");
    refused(results.check(1, 2), "output is 2");
    refused(results.screen(&mut work, &[0.5; 4], &mut [0.0], &mut [0]), "columns of 3");
    refused(
        results.pair_grid(&mut work, [1, 1], false, &mut [0.0; 4], &mut [0.0], &mut [0.0]),
        "two different",
    );
}

#[test]
fn calibration_keeps_to_the_studys_own_target_for_an_output_of_vast_range() {
    let goals = [Goal::value(5.0, 0.5), Goal::value(0.2, 0.1)];
    let case = Case::usual(small(2, 2, 1, 20), &goals).run(&|x, _| vec![(20.0 * x[0]).exp(), x[1]]);
    let calibrate =
        |goals: [Goal; 2]| Likelihood::new(Source::Study(case.results()), &goals).map(drop);
    calibrate(goals).unwrap();
    calibrate([goals[0], Goal::value(0.5, 0.2)]).unwrap();
    for other in [Goal::value(50.0, 0.5), Goal::value(5.0, 2.0), Goal::NONE] {
        refused(calibrate([other, goals[1]]), "output 0 has so vast a range");
    }
}
