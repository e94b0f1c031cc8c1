//! Damaged files, and files whose checksum is right but whose contents are not.

use crate::session::{Session, Subject, whole};
use crate::subjects;
use emuq::{ErrorKind, Level};

/// A session after some whole turns and, if `open`, part of one more.
pub fn part_way(subject: &dyn Subject, level: Level, turns: usize, open: bool) -> Session<'_> {
    let mut session = Session::start(subject, level);
    for _ in 0..turns {
        session.turn(&mut whole).unwrap();
    }
    if open {
        session.turn(&mut |n| whole(n.div_ceil(3))).unwrap();
    }
    session
}

#[test]
fn every_truncation_and_bit_flip_is_refused_with_the_block_untouched() {
    for subject in subjects::all() {
        let mut session = part_way(&*subject, Level::best(), 2, true);
        let (mut file, before) = (session.save(), session.block().to_vec());
        let mut refuse = |file: &[u8]| {
            assert_eq!(session.load(file).unwrap_err().kind(), ErrorKind::File);
            assert!(session.block() == before);
        };
        (0..file.len()).step_by(subject.stride()).for_each(|length| refuse(&file[..length]));
        for bit in (0..8 * file.len()).step_by(subject.stride()) {
            file[bit / 8] ^= 1 << (bit % 8);
            refuse(&file);
            file[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn a_file_of_another_kind_or_precision_is_refused() {
    let kind = |name: String| (name[..3].to_owned(), name.ends_with("f32"));
    let subjects = subjects::all();
    for saver in &subjects {
        let file = Session::start(&**saver, Level::best()).save();
        for loader in subjects.iter().filter(|loader| kind(loader.name()) != kind(saver.name())) {
            let error = Session::blank(&**loader, Level::best()).load(&file).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::State);
        }
    }
}

#[test]
fn nonsense_with_a_right_checksum_is_refused_or_runs_without_a_panic() {
    let crc = crc::Crc::<u32, crc::Table<16>>::new(&crc::CRC_32_ISO_HDLC);
    let reals = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, 1.0, -1.0].map(f64::to_bits);
    let singles = [f32::INFINITY, f32::MIN].map(|x| u64::from(x.to_bits()) * 0x1_0000_0001);
    let values = [&[0, 1, 2, 3, 4, 66, 1 << 30, (1 << 62) - 1, !0][..], &reals, &singles].concat();
    for subject in subjects::all() {
        let mut counts = [0, 0];
        for (turns, open) in [(1, false), (2, true), (3, true)] {
            let mut session = part_way(&*subject, Level::best(), turns, open);
            let sound = session.save();
            let end = sound.len() - 8;
            // Every word of the records at the front, and a sample of the arrays behind them.
            for at in
                (0..end).step_by(8).filter(|at| *at < 800 || at % (56 * subject.stride()) == 0)
            {
                for value in &values {
                    let mut file = sound.clone();
                    file[at..][..8].copy_from_slice(&value.to_le_bytes());
                    let checksum = u64::from(crc.checksum(&file[..end]));
                    file[end..].copy_from_slice(&checksum.to_le_bytes());
                    let accepted = file != sound && session.load(&file).is_ok();
                    counts[usize::from(accepted)] += 1;
                    for _ in 0..if accepted && counts[1] % subject.thinning() == 0 { 3 } else { 0 }
                    {
                        let _ = (session.read(), session.turn(&mut whole));
                    }
                }
            }
        }
        assert!(counts[0] > 0 && counts[1] > 0, "{}: {counts:?}", subject.name());
    }
}
