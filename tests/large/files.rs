//! Saving and loading sparse emulators.

use crate::ensembles::{CREASE, Design, Ensemble, uniforms};
use crate::fixture::{both_forms, fit_sparse, predict, sparse, view};
use crate::support::assert_close;
use emuq::emulator::{Emulator, Independent, Names, Of, Saved};
use std::fs;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/sparse_f64");

fn save(block: &[u64]) -> Vec<u8> {
    let mut file = vec![0; view(block).file_size().unwrap()];
    view(block).save(&mut file).unwrap();
    file
}

fn load(file: &[u8]) -> Vec<u64> {
    let saved = Saved::open(file).unwrap();
    let mut block = vec![u64::MAX; saved.block_words()];
    assert!(saved.load(&mut block).unwrap().scratch_words() <= saved.scratch_words());
    block
}

fn results(block: &[u64]) -> Vec<f64> {
    let [mean, variance] = predict(block, Of::Run, &uniforms(2, 8));
    mean.into_iter().chain(variance.into_iter().map(f64::sqrt)).collect()
}

#[test]
fn sparse_emulators_survive_a_file_alone_and_as_outputs() {
    let blocks = both_forms().map(|(_, block)| block);
    blocks.iter().for_each(|block| assert_eq!(&load(&save(block)), block));
    let (parts, names) = (blocks.iter().map(|block| Emulator::view(block)), Names::default());
    let mut joined = vec![0; Independent::join_words(parts.clone(), names).unwrap()];
    Independent::join(&mut joined, parts, names).unwrap();
    let second: Vec<f64> = results(&load(&save(&joined))).into_iter().skip(1).step_by(2).collect();
    assert_eq!(second, results(&blocks[1]));
}

#[test]
fn a_format_1_file_opens_and_gives_its_known_results() {
    let file = fs::read(format!("{FIXTURE}.emuq")).unwrap();
    let (block, known) = (load(&file), fs::read_to_string(format!("{FIXTURE}.txt")).unwrap());
    assert!(sparse(&block).uses_neighbours() && save(&block) == file);
    assert_eq!(known.lines().count(), 8);
    for (found, known) in results(&block).into_iter().zip(known.lines()) {
        assert_close(found, known.parse().unwrap(), 1e-9);
    }
}

/// A released format's files are never rewritten, so this leaves alone one that exists.
#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixture() {
    if !fs::exists(format!("{FIXTURE}.emuq")).unwrap() {
        let block = fit_sparse(&Ensemble::new(CREASE, Design::Uniform, 200, 1), 12);
        fs::write(format!("{FIXTURE}.emuq"), save(&block)).unwrap();
        let lines: Vec<_> = results(&block).iter().map(|value| format!("{value:?}\n")).collect();
        fs::write(format!("{FIXTURE}.txt"), lines.concat()).unwrap();
    }
}
