//! Model files.

use crate::work::memory;
use anyhow::Result;
use emuq::emulator::{Emulator, Names, Saved};

pub fn save(emulator: Emulator<'_>, names: Names<'_>) -> Result<Vec<u8>> {
    let mut block;
    let named = if emulator.names() == names {
        emulator
    } else {
        block = memory(emulator.named_words(names)?)?;
        emulator.copy_named(&mut block, names)?
    };
    let mut file = memory(named.file_size()?)?;
    named.save(&mut file)?;
    Ok(file)
}

/// The emulator's block, and the names of its inputs and of its outputs, if it has any.
pub fn load(file: &[u8]) -> Result<(Vec<u64>, [Vec<String>; 2])> {
    let saved = Saved::open(file)?;
    let mut block = memory(saved.block_words())?;
    let Names { inputs, outputs } = saved.load(&mut block)?.names();
    let split = |list: &str| Vec::from_iter(list.split_terminator('\n').map(crate::names::cleaned));
    let names = [inputs, outputs].map(split);
    Ok((block, names))
}
