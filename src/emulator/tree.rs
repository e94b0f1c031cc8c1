//! Walking a composite: an object, then each of its parts with their own parts, with no gaps.

use super::Emulator;
use super::kinds::Operations;
use crate::memory::archive::Archive;
use crate::memory::{Tag, check_room};
use crate::{Result, ensure, error};

/// How an object fits into a composite.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub dim: usize,
    pub outputs: usize,
    /// The emulators that follow it as its own parts.
    pub parts: usize,
    /// 0 if it never has parts. A part ranks below its whole, which bounds the nesting.
    pub rank: usize,
    /// Its `scratch_words`, less the most that any of its parts needs.
    pub scratch: usize,
}

impl Outline {
    /// An emulator of one output, with no parts.
    pub const fn leaf(dim: usize, scratch: usize) -> Self {
        Self { dim, outputs: 1, parts: 0, rank: 0, scratch }
    }
}

/// The rank of emulators that are never parts.
pub(super) const TOP_RANK: usize = 3;
const RANKS: usize = TOP_RANK + 1;

/// The outline and own words of the object at the start of `block`.
pub(super) fn outline(block: &[u64]) -> Result<(Outline, usize)> {
    (Operations::find(Tag::of(block))?.in_block)(block)
}

/// Takes objects from `next` until the first has all of its parts.
fn walk(mut next: impl FnMut() -> Result<Outline>) -> Result<()> {
    let mut open = heapless::Vec::<Outline, RANKS>::new();
    loop {
        let object = next()?;
        if let Some(whole) = open.last_mut() {
            let fits = object.dim == whole.dim && object.outputs == 1 && object.rank < whole.rank;
            ensure!(fits, Shape, "a part of the emulator does not fit the whole");
            whole.parts -= 1;
        }
        open.push(object).map_err(|_| error!(Internal, "emulators are nested too deeply"))?;
        while open.last().is_some_and(|whole| whole.parts == 0) {
            open.pop();
        }
        if open.is_empty() {
            return Ok(());
        }
    }
}

/// The emulator at the start of `block` with nothing after it, and its parts.
pub(super) fn measure(block: &[u64]) -> Result<(&[u64], Parts<'_>)> {
    let (mut end, mut first) = (0, None);
    walk(|| {
        ensure!(
            end == 0 || end < block.len(),
            Memory,
            "the block ends before the emulator's parts do"
        );
        let (outline, words) = outline(&block[end..])?;
        first.get_or_insert((outline.parts, words));
        end += words;
        Ok(outline)
    })?;
    let (count, own) = first.unwrap_or_default();
    Ok((&block[..end], Parts { rest: &block[own..end], count }))
}

/// Every object in a block that has been measured.
pub(super) fn objects(mut rest: &[u64]) -> impl Iterator<Item = (Operations, &[u64])> {
    core::iter::from_fn(move || {
        let operations = Operations::find(Tag::of(rest)).ok()?;
        let own;
        (own, rest) = rest.split_at((operations.in_block)(rest).ok()?.1);
        Some((operations, own))
    })
}

/// The parts of an emulator, in order.
#[derive(Clone, Copy)]
pub struct Parts<'m> {
    rest: &'m [u64],
    count: usize,
}

impl<'m> Iterator for Parts<'m> {
    type Item = Result<Emulator<'m>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.count = self.count.checked_sub(1)?;
        Some(Emulator::view(self.rest).inspect(|part| self.rest = &self.rest[part.block().len()..]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }
}

impl ExactSizeIterator for Parts<'_> {}

/// The file of an emulator of any kind, checked in full.
#[derive(Clone, Copy)]
pub struct Saved<'f> {
    bytes: &'f [u8],
    words: usize,
    scratch: usize,
}

impl<'f> Saved<'f> {
    /// Checks the emulator at the start of `bytes`.
    pub fn open(bytes: &'f [u8]) -> Result<Self> {
        Self::after(Archive::open(bytes)?, bytes)
    }

    /// [`Self::open`], for a caller who has opened the `first` object of `bytes` already.
    pub fn after(first: Archive<'f>, bytes: &'f [u8]) -> Result<Self> {
        let (mut end, mut words, mut scratch) = (0, 0, [0; RANKS]);
        walk(|| {
            ensure!(end < bytes.len(), File, "the file is cut short: parts are missing");
            let file = if end == 0 { first } else { Archive::open(&bytes[end..])? };
            let (outline, own) = (Operations::find(file.tag()?)?.in_file)(&file)?;
            (end, words) = (end + file.size(), words + own);
            scratch[outline.rank] = outline.scratch.max(scratch[outline.rank]);
            Ok(outline)
        })?;
        Ok(Self { bytes: &bytes[..end], words, scratch: scratch.iter().sum() })
    }

    /// The words of block that [`Self::load`] needs.
    pub fn block_words(&self) -> usize {
        self.words
    }

    /// At least the `scratch_words` that the emulator will have.
    pub fn scratch_words(&self) -> usize {
        self.scratch
    }

    /// Writes the emulator into `block`.
    pub fn load<'m>(&self, block: &'m mut [u64]) -> Result<Emulator<'m>> {
        check_room(block, self.words)?;
        let (mut rest, mut at) = (self.bytes, 0);
        while !rest.is_empty() {
            let file = Archive::reopen(rest);
            at += (Operations::find(file.tag()?)?.unpack)(&file, &mut block[at..])?;
            rest = &rest[file.size()..];
        }
        Emulator::view(block)
    }
}
