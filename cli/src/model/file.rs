//! Model files. An emulator that keeps no names is followed by a small object that does, which
//! other readers pass over.

use crate::work::memory;
use anyhow::Result;
use emuq::emulator::{Emulator, Names, Saved};
use emuq::error::check_count;
use emuq::memory::archive::{self, Archive};
use emuq::memory::{Header, Object, Section, Tag};

const HEADER_WORDS: usize = size_of::<Header>() / 8;

/// The inputs' names, a NUL, and the outputs'.
struct Trailer;

impl Object for Trailer {
    const TAG: Tag = Tag::new::<f64>(b"nam");
    const NAME: &'static str = "a list of names";
    type Shape = usize;

    fn read_shape(extents: &[u64; 7]) -> emuq::Result<usize> {
        check_count("the length of the names", extents[0], 1, i32::MAX as usize)
    }

    fn sections(bytes: usize) -> impl AsRef<[Section]> {
        [Section::of::<Header, 1>("header", [1]), Section::of::<u8, 1>("names", [bytes])]
    }

    fn check(_: &Archive<'_>, _: usize) -> emuq::Result<()> {
        Ok(())
    }
}

pub fn save(emulator: Emulator<'_>, names: Names<'_>) -> Result<Vec<u8>> {
    let mut file = memory(emulator.file_size()?)?;
    let end = emulator.save(&mut file)?;
    if emulator.names() != names {
        let text = [names.inputs, names.outputs].join("\0");
        let mut block = memory(HEADER_WORDS + text.len())?;
        Trailer::create(&mut block, [text.len() as u64, 0, 0, 0, 0, 0, 0])?;
        let room: &mut [u8] = bytemuck::cast_slice_mut(&mut block[HEADER_WORDS..]);
        room[..text.len()].copy_from_slice(text.as_bytes());
        file.resize(end + archive::file_size::<Trailer>(&block)?, 0);
        archive::save::<Trailer>(&block, &mut file[end..])?;
    }
    Ok(file)
}

/// The emulator's block, and the names of its inputs and of its outputs, if it has any.
pub fn load(file: &[u8]) -> Result<(Vec<u64>, [Vec<String>; 2])> {
    let saved = Saved::open(file)?;
    let mut block = memory(saved.block_words())?;
    let emulator = saved.load(&mut block)?;
    let split = |list: &str| Vec::from_iter(list.split_terminator('\n').map(crate::names::cleaned));
    let mut names = [emulator.names().inputs, emulator.names().outputs].map(split);
    if let Some(rest @ [0x89, ..]) = file.get(emulator.file_size()?..) {
        let trailer = Archive::open(rest)?;
        let mut words = memory(trailer.block_words::<Trailer>()?)?;
        trailer.load::<Trailer>(&mut words)?;
        let text = String::from_utf8_lossy(bytemuck::cast_slice(&words[HEADER_WORDS..]));
        let mut lists = text.split('\0').map(split);
        names = [(); 2].map(|()| lists.next().unwrap_or_default());
        let fit = names.each_ref().map(Vec::len) == [emulator.dim(), emulator.outputs()];
        anyhow::ensure!(fit, "the file's names do not fit its inputs and outputs");
    }
    Ok((block, names))
}
