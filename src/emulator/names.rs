//! The names of an emulator's inputs and outputs.
//!
//! They are two more sections at the end of the outermost object, whose last two extents are their
//! lengths. Only a kind for many outputs has them, so any other is named as the lone part of one.

use super::kinds::Kind;
use super::tree::{self, TOP_RANK};
use super::{Emulator, Independent};
use crate::error::{Fact, check_count};
use crate::memory::{Cell, Header, Object, Section, Tag, archive::Archive, check_room, layout};
use crate::{Result, ensure, error};
use core::marker::PhantomData;

impl Cell for u8 {}

/// Where a block has the lists' lengths.
const LENGTHS: usize = size_of::<Header>() / 8 - 2;
/// The names that are compared with all later ones at a time.
const BATCH: usize = 256;

layout! {
    struct Lists(bytes: [usize; 2]) {
        input_names: u8 = [bytes[0]],
        output_names: u8 = [bytes[1]],
    }
}

/// Names, with a line feed between each and the next. An empty list means that there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Names<'a> {
    /// The inputs', in order.
    pub inputs: &'a str,
    /// The outputs', in order.
    pub outputs: &'a str,
}

impl<'a> Names<'a> {
    /// Refuses a list that cannot tell this many inputs or outputs apart.
    pub(super) fn check(self, dim: usize, outputs: usize) -> Result<()> {
        check_list("input", self.inputs, dim)?;
        check_list("output", self.outputs, outputs)
    }

    const fn bytes(self) -> [usize; 2] {
        [self.inputs.len(), self.outputs.len()]
    }

    /// What they add to a block.
    pub(super) const fn words(self) -> usize {
        Lists::words(self.bytes())
    }

    /// Puts them after the `own` words of the object in `block`, and returns the room for its parts.
    pub(super) fn write(self, block: &mut [u64], own: usize) -> &mut [u64] {
        block[LENGTHS..][..2].copy_from_slice(&self.bytes().map(|bytes| bytes as u64));
        let (room, rest) = block[own..].split_at_mut(self.words());
        room.fill(0);
        let lists = Lists::carve(room, self.bytes());
        lists.input_names.copy_from_slice(self.inputs.as_bytes());
        lists.output_names.copy_from_slice(self.outputs.as_bytes());
        rest
    }

    fn read(lists: [&'a [u8]; 2]) -> Option<Self> {
        let [inputs, outputs] = lists.map(core::str::from_utf8);
        Some(Self { inputs: inputs.ok()?, outputs: outputs.ok()? })
    }
}

fn check_list(role: &'static str, list: &str, count: usize) -> Result<()> {
    if list.is_empty() {
        return Ok(());
    }
    let (names, found) = (list.split('\n').enumerate(), list.split('\n').count());
    ensure!(found == count, Shape, "there are {} {} names, but {} are needed", found, role, count);
    for (index, name) in names.clone() {
        let plain = !name.is_empty() && !name.contains(['\0', '\r']);
        let template = "the name of {} {} is empty, or holds a NUL or a return";
        ensure!(plain, Value, template, role, Fact::Index(index));
    }
    match twins(names) {
        Some([a, b]) => Err(error!(Value, "{}s {} and {} share a name", role, a, b)),
        None => Ok(()),
    }
}

/// Two places that have the same name. A field has too many names to compare every pair.
fn twins<'a>(mut names: impl Iterator<Item = (usize, &'a str)> + Clone) -> Option<[Fact; 2]> {
    loop {
        let later = names.clone();
        let mut batch: heapless::Vec<_, BATCH> = names.by_ref().take(BATCH).collect();
        batch.sort_unstable_by_key(|&(index, name)| (name, index));
        let (lowest, highest) = (batch.first()?.1, batch.last()?.1);
        for (index, name) in later.filter(|(_, name)| (lowest..=highest).contains(name)) {
            let (first, found) = batch[batch.partition_point(|other| other.1 < name)];
            if found == name && first != index {
                return Some([first, index].map(Fact::Index));
            }
        }
    }
}

/// An object of kind `K`, with its names.
pub(super) struct Named<'m, K>(PhantomData<(&'m (), K)>);

impl<'m, K: Kind<'m>> Object for Named<'m, K> {
    const TAG: Tag = K::TAG;
    const NAME: &'static str = K::NAME;
    type Shape = (K::Shape, [usize; 2]);
    const OPTIONAL: usize = K::OPTIONAL + 2;

    fn read_shape(extents: &[u64; 7]) -> Result<Self::Shape> {
        let shape = K::read_shape(extents)?;
        if K::outline(shape).rank < TOP_RANK {
            return Ok((shape, [0; 2]));
        }
        let bytes = |count| check_count("the length of the names", count, 0, i32::MAX as usize);
        Ok((shape, [bytes(extents[5])?, bytes(extents[6])?]))
    }

    fn sections((shape, bytes): Self::Shape) -> impl AsRef<[Section]> {
        let (own, lists) = (K::sections(shape), Lists::sections(bytes));
        own.as_ref().iter().chain(&lists).copied().collect::<heapless::Vec<_, 32>>()
    }

    fn words((shape, bytes): Self::Shape) -> usize {
        K::words(shape).saturating_add(Lists::words(bytes))
    }

    fn check(file: &Archive<'_>, (shape, _): Self::Shape) -> Result<()> {
        K::check(file, shape)?;
        let outline = K::outline(shape);
        let names = Names::read([file.data("input_names"), file.data("output_names")]);
        let fit = names.is_some_and(|names| names.check(outline.dim, outline.outputs).is_ok());
        ensure!(fit, File, "the file's names do not fit its inputs and outputs");
        Ok(())
    }
}

impl<'m> Emulator<'m> {
    /// Its own object, the lengths of its names, the words that hold them, and its parts.
    fn split_names(&self) -> (&'m [u64], [usize; 2], &'m [u64], &'m [u64]) {
        let block = self.block();
        let (whole, parts) = block.split_at(tree::outline(block).map_or(0, |(_, words)| words));
        let named = self.rank() == TOP_RANK;
        let bytes = [0, 1].map(|list| if named { block[LENGTHS + list] as usize } else { 0 });
        let (own, lists) = whole.split_at(whole.len() - Lists::words(bytes));
        (own, bytes, lists, parts)
    }

    /// The names of its inputs and outputs.
    pub fn names(&self) -> Names<'m> {
        let (_, bytes, lists, _) = self.split_names();
        let mut cursor = crate::memory::Cursor(lists);
        Names::read(bytes.map(|bytes| cursor.take(bytes))).unwrap_or_default()
    }

    /// Whether it has to become a part, if it is to have these names.
    fn needs_a_whole(&self, names: Names<'_>) -> bool {
        self.rank() < TOP_RANK && names != Names::default()
    }

    /// The block that [`Self::copy_named`] needs.
    pub fn named_words(&self, names: Names<'_>) -> Result<usize> {
        if self.needs_a_whole(names) {
            return Independent::join_words([Ok(*self)].into_iter(), names);
        }
        names.check(self.dim(), self.outputs())?;
        let (own, _, _, parts) = self.split_names();
        Ok(own.len() + names.words() + parts.len())
    }

    /// Copies it into `block`, with these names in place of any that it has. A kind that is for one
    /// output becomes the only part of an [`Independent`], unless there are no names.
    pub fn copy_named<'c>(&self, block: &'c mut [u64], names: Names<'_>) -> Result<Emulator<'c>> {
        if self.needs_a_whole(names) {
            return Independent::join(block, [Ok(*self)].into_iter(), names);
        }
        check_room(block, self.named_words(names)?)?;
        let (own, _, _, parts) = self.split_names();
        block[..own.len()].copy_from_slice(own);
        let named = self.rank() == TOP_RANK;
        let rest = if named { names.write(block, own.len()) } else { &mut block[own.len()..] };
        rest[..parts.len()].copy_from_slice(parts);
        Emulator::view(block)
    }
}
