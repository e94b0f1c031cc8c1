//! Composites in blocks and files, and what every kind refuses.

use crate::fixture::*;
use crate::support::assert_close;
use crate::{components, expansion, independent, shared};
use emuq::ErrorKind::{File, Memory, Shape, Value};
use emuq::emulator::{Emulator, Names, Of, Saved, SharedOptions};
use emuq::field::{Expansion, Keep, Options};
use emuq::memory::archive::{self, Archive};
use emuq::{Level, gp::Trend, rng::Stream};
use std::{fs, path::PathBuf};

const POINTS: [f64; 4] = [0.25, 0.5, 0.75, 0.125];

/// A small emulator of each kind, with two inputs and three outputs.
fn kinds() -> [(&'static str, Vec<u64>); 3] {
    let x = uniforms(1, 16);
    let y = components::bumps(&x, 3);
    [
        ("independent", independent::fit(&x, &y).unwrap()),
        ("shared", shared::fit(Trend::Linear, &SharedOptions::default(), &x, &y).unwrap()),
        ("components", components::fit(Trend::Constant, Keep::Modes(2), &x, &y).unwrap()),
    ]
}

fn fixture(name: &str, extension: &str) -> PathBuf {
    format!("{}/tests/fixtures/format-1/{name}_f64.{extension}", env!("CARGO_MANIFEST_DIR")).into()
}

/// What the object in a file predicts, once it is known to save as the same file.
fn results(name: &str, file: &[u8]) -> Vec<f64> {
    if name != "expansion" {
        let block = load(file).unwrap();
        assert!(save(&block) == file);
        return predict(&block, Of::Run, &POINTS).concat();
    }
    let (opened, mut fields) = (Archive::open(file).unwrap(), vec![0.0; 6]);
    let mut block = vec![0; opened.block_words::<Expansion<'_>>().unwrap()];
    opened.load::<Expansion<'_>>(&mut block).unwrap();
    assert!(save_expansion(&block) == file);
    Expansion::view(&block).unwrap().fields(Level::best(), &POINTS, &mut fields).unwrap();
    fields
}

fn save_expansion(block: &[u64]) -> Vec<u8> {
    let mut file = vec![0; archive::file_size::<Expansion<'_>>(block).unwrap()];
    archive::save::<Expansion<'_>>(block, &mut file).unwrap();
    file
}

#[test]
fn format_1_files_open_and_give_their_known_results() {
    for name in ["independent", "shared", "components", "expansion"] {
        let found = results(name, &fs::read(fixture(name, "emuq")).unwrap());
        let known = fs::read_to_string(fixture(name, "txt")).unwrap();
        assert_eq!(found.len(), known.lines().count());
        found
            .iter()
            .zip(known.lines())
            .for_each(|(&a, b)| assert_close(a, b.parse().unwrap(), 1e-8));
    }
}

/// A released format's files are never rewritten, so this leaves alone any that exist.
#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    let options = Options { keep: Keep::Modes(2), weights: &[1.0, 2.0, 3.0] };
    let basis = expansion::of_samples(Level::SCALAR, options, 3, &normals(1, 15)).unwrap();
    let emulators = kinds().map(|(name, block)| (name, save(&block)));
    for (name, file) in emulators.into_iter().chain([("expansion", save_expansion(&basis))]) {
        if !fixture(name, "emuq").exists() {
            let lines: Vec<_> = results(name, &file).iter().map(|x| format!("{x:?}\n")).collect();
            fs::write(fixture(name, "txt"), lines.concat()).unwrap();
            fs::write(fixture(name, "emuq"), file).unwrap();
        }
    }
}

#[test]
fn a_cut_or_damaged_composite_is_refused_and_what_follows_one_is_ignored() {
    for (name, block) in kinds() {
        let file = save(&block);
        assert!(load(&file.repeat(2)).unwrap() == block && view(&block.repeat(2)).block() == block);
        assert_refused(view(&block).save(&mut vec![0; file.len() - 1]), Memory, "file holds");
        let mut short = vec![0; block.len() - 1];
        assert_refused(Saved::open(&file).unwrap().load(&mut short), Memory, "block holds");
        assert!(short.iter().all(|&word| word == 0));
        assert!((0..block.len()).all(|end| Emulator::view(&block[..end]).is_err()), "{name}");
        for at in (0..file.len()).step_by(4) {
            assert_refused(load(&file[..at]), File, "");
            let mut damaged = file.clone();
            damaged[at] ^= 4;
            assert_refused(load(&damaged), File, "");
        }
    }
}

fn named(block: &[u64], names: Names<'_>) -> emuq::Result<Vec<u64>> {
    let words = view(block).named_words(names)?;
    build(words, |copy| Ok(view(block).copy_named(copy, names)?.block().len()))
}

#[test]
fn every_kind_takes_names_and_keeps_them_in_a_file() {
    let (lone, short) = (independent::parts().remove(0), Names { inputs: "a\nb", outputs: "" });
    for (kind, block) in kinds().into_iter().chain([("one", lone)]) {
        let names = if kind == "one" { Names { outputs: "flow", ..NAMES } } else { NAMES };
        let copy = load(&save(&named(&block, names).unwrap())).unwrap();
        assert_eq!(view(&copy).names(), names, "{kind}");
        assert_eq!(predict(&copy, Of::Run, &POINTS), predict(&block, Of::Run, &POINTS));
        assert_eq!(leave_one_out(&copy), leave_one_out(&block));
        assert!(named(&copy, short).unwrap() == named(&block, short).unwrap(), "{kind}");
        assert_eq!(view(&named(&copy, Names::default()).unwrap()).names(), Names::default());
        assert!(named(&block, view(&block).names()).unwrap() == block, "{kind}");
        assert_refused(named(&block, Names { inputs: "a", outputs: "" }), Shape, "1 input names");
        assert_refused(view(&block).copy_named(&mut [0; 64], names), Memory, "block holds");
    }
}

#[test]
fn a_repeat_is_found_among_thousands_of_names() {
    let x = uniforms(1, 16);
    let field = components::fit(Trend::Constant, Keep::Modes(1), &x, &components::bumps(&x, 3000));
    let (field, names) = (field.unwrap(), Vec::from_iter((0..3000).map(|day| format!("day{day}"))));
    named(&field, Names { inputs: "", outputs: &names.join("\n") }).unwrap();
    for (first, second) in [(0, 1), (255, 256), (700, 2999), (2998, 2999)] {
        let mut names = names.clone();
        names[second] = names[first].clone();
        let refusal = named(&field, Names { inputs: "", outputs: &names.join("\n") });
        assert_refused(refusal, Value, &format!("outputs {first} and {second} share"));
    }
}

#[test]
fn a_whole_is_refused_as_its_own_part() {
    let whole = save(&join(&independent::parts()[..1], Default::default()).unwrap());
    let head = &whole[..Archive::open(&whole).unwrap().size()];
    assert_refused(load(&[head, &whole].concat()), Shape, "does not fit the whole");
}

#[test]
fn nonsense_with_a_right_checksum_is_refused_or_runs_without_a_panic() {
    let crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    for (name, block) in kinds() {
        let (sound, mut accepted) = (save(&block), 0);
        let end = Archive::open(&sound).unwrap().size() - 8;
        let values = [0, 1, 2, 9, 1 << 30, !0, f64::MAX.to_bits(), (-1_f64).to_bits()];
        for (at, value) in (0..end).step_by(8).flat_map(|at| values.map(|value| (at, value))) {
            let mut file = sound.clone();
            file[at..][..8].copy_from_slice(&value.to_le_bytes());
            let checksum = u64::from(crc.checksum(&file[..end]));
            file[end..][..8].copy_from_slice(&checksum.to_le_bytes());
            let Ok(block) = load(&file) else { continue };
            if (view(&block).outputs(), view(&block).runs()) == (3, 8) {
                accepted += 1;
                summaries(&block, &POINTS, &[0.0; 6]);
                draw(&block, &POINTS, 1);
            }
        }
        assert!(accepted > 0, "{name}");
    }
}

#[test]
fn every_kind_refuses_bad_calls_before_it_writes() {
    for (_, block) in kinds() {
        let (emulator, stream, mut out) = (view(&block), &mut Stream::new(1, 0), [7.0; 6]);
        with_scratch(emulator.joint_words(2).max(emulator.scratch_words()), |work| {
            assert_refused(emulator.mean(work, &POINTS[..3], &mut out), Shape, "x holds 3");
            assert_refused(emulator.mean(work, &POINTS[..2], &mut out), Shape, "mean holds 6");
            assert_refused(
                emulator.mean(work, &[0.0, 0.0, 0.0, f64::NAN], &mut out),
                Value,
                "x[3]",
            );
            assert_refused(
                emulator.predict(work, Of::Run, &POINTS, &mut out, &mut []),
                Shape,
                "variance",
            );
            assert_refused(emulator.quantile(work, Of::Run, 1.0, &POINTS, &mut out), Value, "p");
            assert_refused(
                emulator.normal_scores(work, &POINTS, &[f64::NAN; 6], &mut out),
                Value,
                "y[0]",
            );
            assert_refused(emulator.draw(work, &POINTS, stream, &mut out[1..]), Shape, "draws");
            assert_refused(emulator.draw(work, &[], stream, &mut out), Shape, "points");
            let (mean, covariance) = out.split_at_mut(2);
            assert_refused(
                emulator.covariance_of(work, 3, &POINTS, mean, covariance),
                Shape,
                "output is 3",
            );
            emulator.mean(work, &[], &mut []).unwrap();
        });
        with_scratch(10, |work| {
            assert_refused(emulator.mean(work, &POINTS, &mut out), Memory, "scratch");
            assert_refused(emulator.draw(work, &POINTS, stream, &mut out), Memory, "scratch");
        });
        assert_eq!(out, [7.0; 6]);
    }
}
