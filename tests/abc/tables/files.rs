//! Saving tables and maps.

use super::summaries::{fitted, mapped};
use super::{Held, Runs, keeping};
use crate::support::assert_close;
use emuq::abc::Adjustment;
use emuq::abc::summaries::{Scaling, SummaryMap};
use emuq::abc::table::{Keep, Shape, Table};
use emuq::memory::Object;
use emuq::memory::archive::{self, Archive};

fn saved<O: Object>(block: &[u64]) -> Vec<u8> {
    let mut file = vec![0; archive::file_size::<O>(block).unwrap()];
    archive::save::<O>(block, &mut file).unwrap();
    file
}

fn loaded<O: Object>(file: &[u8]) -> emuq::Result<Vec<u64>> {
    let file = Archive::open(file)?;
    let mut block = vec![0; file.block_words::<O>()?];
    file.load::<O>(&mut block).map(|()| block)
}

pub fn reloaded<O: Object>(block: &[u64]) -> Vec<u64> {
    loaded::<O>(&saved::<O>(block)).unwrap()
}

/// The parameter is exactly half the first summary less the second.
fn exact_runs() -> Runs {
    Runs::of(0, 30, |at, _| {
        let (x, other) = (at as f64, (at * at % 7) as f64);
        ([x], [2.0 * x + other, other])
    })
}

/// A table at the end of its first pass.
fn half_read() -> Held {
    let shape =
        Shape { adjustment: Adjustment::Linear, pool: 12, pilot: 10, ..Shape::new(1, 2, 8) };
    let (mut held, runs) =
        (Held::new(shape, &keeping(Keep::Closest), &[], &[25.0, 2.0]), exact_runs());
    let (mut table, mut work) = held.open();
    table.add(&mut work, &runs.x, &runs.summaries).unwrap();
    assert!(table.end_pass(&mut work).unwrap());
    held
}

#[test]
fn files_of_format_1_still_load_and_go_on() {
    let (mut held, runs) = (half_read(), exact_runs());
    let fresh = fitted(Scaling::Learned, (1, 2), &runs).unwrap();
    held.block =
        loaded::<Table>(&std::fs::read("tests/fixtures/format-1/abc_table.emuq").unwrap()).unwrap();
    let (mut table, mut work) = held.open();
    table.read(&mut work, &runs.x, &runs.summaries).unwrap();
    assert_eq!(table.draws().len(), 8);
    table.draws().iter().for_each(|&draw| assert_close(draw, 11.5, 1e-12));

    let map =
        loaded::<SummaryMap>(&std::fs::read("tests/fixtures/format-1/summary_map.emuq").unwrap())
            .unwrap();
    assert_close(mapped(&map, &[3.0, 1.0])[0], mapped(&fresh, &[3.0, 1.0])[0], 1e-12);
}

#[test]
fn a_table_with_any_word_spoilt_is_refused_or_harmless() {
    let runs = Runs::of(1, 24, |at, z| ([(at % 2) as f64], [z[0]]));
    let mut choice = runs.closest(Shape { pool: 6, pilot: 6, ..Shape::choice(2, 1, 4) }, &[0.0]);
    for (held, runs) in [(&mut half_read(), exact_runs()), (&mut choice, runs)] {
        let sound = held.block.clone();
        for (at, word) in
            (8..sound.len()).flat_map(|at| [0, 3, 2_f64.to_bits(), u64::MAX].map(|word| (at, word)))
        {
            held.block.clone_from(&sound);
            held.block[at] = word;
            let Ok(block) = loaded::<Table>(&saved::<Table>(&held.block)) else { continue };
            held.block = block;
            let (mut table, mut work) = held.open();
            // Any of these may be refused, but none may panic.
            let _ = table.read(&mut work, &runs.x, &runs.summaries);
            let _ = table.coverage(&mut work, &mut vec![0.0; table.coverage_sets()]);
            let _ = table.choose(None, &mut [Default::default(); 2]);
            let _ = table.confusion(&mut work, None, &mut [0.0; 4]);
            assert!(table.report().kept <= table.shape().draws);
        }
    }
}
