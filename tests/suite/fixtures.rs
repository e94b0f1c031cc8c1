//! Files that were written in format 1 still open, and mean what they meant.

use crate::files::part_way;
use crate::session::{Session, Subject, whole};
use crate::subjects;
use crate::support::assert_close;
use emuq::Level;
use std::fs;
use std::path::{Path, PathBuf};

/// Each subject's name, its whole turns, and whether a request was left part answered.
const FIXTURES: [(&str, usize, bool); 21] = [
    ("chains_abc_1_f64", 60, true),
    ("smc_tempered_f64", 4, true),
    ("asm_adaptive_f64", 3, true),
    ("waves_f64", 2, true),
    ("pgas_moves_f64", 26, true),
    ("gpss_gibbs_f64", 75, true),
    ("synthetic_f64", 12, true),
    ("gpabc_f64", 2, true),
    ("emulator_f64", 2, false),
    ("emulator_default_f64", 2, false),
    ("abc_probabilistic_f64", 2, true),
    ("abc_closest_f32", 2, true),
    ("mcmc_nuts_1_f64", 30, true),
    ("filter_ensemble_1_f64", 6, false),
    ("filter_guided_1_f64", 6, false),
    ("filter_residual_2_f64", 8, false),
    ("filter_systematic_0_f32", 4, false),
    ("nested_slices_f64", 9, true),
    ("smoother_f64", 2, true),
    ("ssm_smc2_0_f64", 5, true),
    ("study_sobol_f64", 2, true),
];

fn find(name: &str) -> (Box<dyn Subject>, PathBuf) {
    let subject = subjects::all().into_iter().find(|subject| subject.name() == name).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    (subject, folder.join(name).with_extension("emuq"))
}

#[test]
fn format_1_files_open_whole_give_their_known_results_and_carry_on() {
    for (name, level) in FIXTURES.iter().flat_map(|f| Level::available().map(|level| (f.0, level)))
    {
        let (subject, path) = find(name);
        let (file, mut session) = (fs::read(&path).unwrap(), Session::blank(&*subject, level));
        session.load(&file).unwrap();
        assert!(session.save() == file, "{name} lost something");

        let known = fs::read_to_string(path.with_extension("txt")).unwrap();
        let found = session.read().unwrap();
        assert_eq!(found.len(), known.lines().count());
        for (&found, known) in found.iter().zip(known.lines()) {
            assert_close(
                found,
                known.parse().unwrap(),
                if name.ends_with("f32") { 1e-6 } else { 1e-9 },
            );
        }
        while session.turn(&mut whole).unwrap() {}
        assert_ne!(session.read().unwrap(), found);
    }
}

/// Reads each file with nothing but what `docs/files.md` says.
#[test]
fn files_are_as_the_docs_specify() {
    let docs = include_str!("../../docs/files.md");
    for (name, ..) in FIXTURES {
        let file = fs::read(find(name).1).unwrap();
        let word = |at: usize| u64::from_le_bytes(*file[at..].first_chunk().unwrap());
        assert_eq!(
            (&file[..8], word(8), word(16)),
            (&b"\x89EMUQ\r\n\x1a"[..], 1, file.len() as u64)
        );
        assert_eq!(&file[56..60], b"emuq");
        let mut at = 24;
        while at < file.len() - 8 {
            let section = str::from_utf8(&file[at..at + 16]).unwrap().trim_end_matches('\0');
            assert!(docs.contains(&format!("`{section}`")), "{section} is not documented");
            assert!([4, 8].contains(&word(at + 16)));
            at += 32 + word(at + 24).next_multiple_of(8) as usize;
        }
        let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
        let crc =
            file[..at].iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
        assert_eq!((at + 8, word(at)), (file.len(), u64::from(!crc)));
    }
}

/// A released format's files are never rewritten, so this leaves alone any that exist.
#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    for (name, turns, open) in FIXTURES {
        let (subject, path) = find(name);
        if !path.exists() {
            let mut session = part_way(&*subject, Level::SCALAR, turns, open);
            fs::write(&path, session.save()).unwrap();
            let lines: Vec<_> =
                session.read().unwrap().iter().map(|x| format!("{x:?}\n")).collect();
            fs::write(path.with_extension("txt"), lines.concat()).unwrap();
        }
    }
}
