//! CO2 storage: emulating a simulator that takes a field and gives two fields and a flux.
//! `docs/co2-storage.md` describes it.
//!
//!     cargo run --release --example co2_storage -- [--quick] [FOLDER]

mod banded;
#[path = "../case_study/mod.rs"]
mod case_study;
mod checks;
mod emulate;
mod ensemble;
mod plots;
mod report;
mod simulator;
mod study;

use std::{fs, path::Path, process::ExitCode};
use study::{Sizes, Study};

fn run(quick: bool, folder: &Path) -> case_study::Outcome {
    checks::print(if quick { 32 } else { 100 });
    let study = Study::run(if quick { Sizes::QUICK } else { Sizes::FULL })?;
    report::print(&study);
    fs::write(folder.join("fields.svg"), plots::fields(&study)?)?;
    fs::write(folder.join("cdf.svg"), plots::cdf(&study)?)?;
    println!("\nWrote fields.svg and cdf.svg in {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    case_study::main("co2_storage", run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{simulator::Run, study::median};
    use emuq::field::Expansion;

    #[test]
    fn the_permeabilitys_modes_hold_their_known_shares() {
        let block = ensemble::permeability(&simulator::Simulator::new(24, 60.0)).unwrap();
        // From NumPy's `eigvalsh` on the same matrix.
        for (count, share) in [(8, 0.62391065), (16, 0.73408877), (32, 0.81494819), (576, 1.0)] {
            assert!((Expansion::view(&block).unwrap().share(count) - share).abs() < 1e-8);
        }
    }

    #[test]
    fn the_quick_study_beats_the_mean_field_and_finds_the_atom() {
        let study = Study::run(Sizes::QUICK).unwrap();
        for field in [&study.concentration, &study.stream] {
            assert!(median(&field.by_regime.errors) < 0.8 * median(&field.errors_of_mean));
            assert!(field.by_regime.predictions.coverage > 0.85);
        }
        assert!(study.by_regime.predictions.r_squared() > 0.6);
        let (atom, seen) = (study.by_regime.atom(), study.test.share(Run::is_still));
        let samples = [Sizes::QUICK.training, Sizes::QUICK.test].map(|runs| 1.0 / runs as f64);
        let error = (seen * (1.0 - seen) * samples.iter().sum::<f64>()).sqrt();
        assert!(atom > 0.01 && (atom - seen).abs() < 4.5 * error, "{atom} against {seen}");
        assert!(study.plain.atom() < 1e-6);
        assert_eq!(plots::cdf(&study).unwrap().matches("<polygon").count(), 2);
        assert_eq!(plots::fields(&study).unwrap().matches("emulated").count(), 3);
    }
}
