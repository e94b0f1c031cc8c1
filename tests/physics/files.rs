//! The interface that all emulators share, and saved files.

use crate::fixture::{Fitted, Known, area, dirty, slope, stated, value};
use crate::support::assert_close;
use emuq::emulator::{Emulator, LeftOut, Of, Saved};
use emuq::gp::{Kernel, Trend};
use emuq::{Level, Workspace};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/informed.emuq");

fn example(skipped: Option<usize>) -> Fitted {
    let runs =
        [0.0_f64, 0.2, 0.5, 0.7, 1.0].into_iter().enumerate().filter(|run| Some(run.0) != skipped);
    let known = Known::runs(runs.map(|(_, x)| (value(&[x]), x.sqrt())))
        .exact(area(0.0, 1.0).plus(-0.5, value(&[1.0])), 1.0 / 6.0)
        .noisy(slope(0.25), 1.0, 0.01)
        .at_least(slope(3.0), 0.0);
    known
        .fit_at(Level::SCALAR, Trend::Constant, &stated(Kernel::Matern52, &[0.4], 0.5, 1e-3))
        .unwrap()
}

fn save(block: &[u64]) -> Vec<u8> {
    let emulator = Emulator::view(block).unwrap();
    let mut file = vec![0; emulator.file_size().unwrap()];
    emulator.save(&mut file).unwrap();
    file
}

#[test]
fn a_format_1_file_opens_and_predicts_as_a_new_fit_does() {
    let file = std::fs::read(FIXTURE).unwrap();
    let saved = Saved::open(&file).unwrap();
    let (mut block, mut scratch) = (dirty(saved.block_words()), dirty(saved.scratch_words()));
    let emulator = saved.load(&mut block).unwrap();
    assert_eq!(
        emulator.to_string(),
        "Matern 5/2 kernel, constant trend, 2 equalities, 1 inequality"
    );
    assert_eq!((emulator.runs(), emulator.range()), (5, (&[0.0][..], &[1.0][..])));
    let (x, mut mean, mut variance) = ([0.1, 0.6, 2.8], [0.0; 3], [0.0; 3]);
    emulator
        .predict(&mut Workspace::new(&mut scratch), Of::Run, &x, &mut mean, &mut variance)
        .unwrap();
    for point in 0..3 {
        let fresh = example(None).predict(value(&[x[point]]));
        assert_close(mean[point], fresh.0, 1e-9);
        assert_close(variance[point], fresh.1 + 1e-3, 1e-9);
    }
    assert!(save(&block) == file);
}

#[test]
fn leaving_a_run_out_is_the_same_as_refitting_without_it() {
    let whole = example(None);
    let emulator = Emulator::view(&whole.block).unwrap();
    let [mut observed, mut mean, mut variance, mut scores] = [[0.0; 5]; 4];
    let out = LeftOut {
        observed: &mut observed,
        mean: &mut mean,
        variance: &mut variance,
        scores: &mut scores,
    };
    emulator.leave_one_out(&mut Workspace::new(&mut dirty(emulator.scratch_words())), out).unwrap();
    for run in 0..5 {
        let refitted = example(Some(run)).predict(value(&[observed[run].powi(2)]));
        // The inequality is far from the runs, so its site barely depends on any of them.
        assert_close(mean[run], refitted.0, 1e-6);
        assert_close(variance[run], refitted.1 + 1e-3, 1e-6);
        assert_close(scores[run], (observed[run] - refitted.0) / variance[run].sqrt(), 1e-4);
    }
}

/// A released format's files are never rewritten, so this leaves alone one that exists.
#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixture() {
    if !std::path::Path::new(FIXTURE).exists() {
        std::fs::write(FIXTURE, save(&example(None).block)).unwrap();
    }
}
