//! The header that opens every block and says what it holds.

use super::archive::Archive;
use super::{Section, plain_record, total_words};
use crate::{Real, Result, ensure};

/// Says what kind of object a block or file holds, and in which precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub u64);

impl Tag {
    /// The bytes `emuq`, a three-letter kind, and the width of the object's reals.
    pub const fn new<T: Real>(kind: &[u8; 3]) -> Self {
        let [a, b, c] = *kind;
        Self(u64::from_le_bytes([b'e', b'm', b'u', b'q', a, b, c, size_of::<T>() as u8]))
    }

    /// The tag of a block; that of an empty slice matches no object.
    pub fn of(block: &[u64]) -> Self {
        Self(block.first().copied().unwrap_or_default())
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn check(self, wanted: Self, name: &'static str, holder: &'static str) -> Result<()> {
        let template = "this call needs {}, but the {} holds {}";
        ensure!(self == wanted, State, template, name, holder, self.describe(wanted));
        Ok(())
    }

    fn describe(self, wanted: Self) -> &'static str {
        let same_bytes = (self.0 ^ wanted.0).trailing_zeros() / 8;
        if same_bytes >= 7 {
            "one of the other precision"
        } else if same_bytes >= 4 {
            "another kind of object"
        } else {
            "no emuq object; initialise or load one first"
        }
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn check_fits(block: &[u64], name: &'static str, words: usize) -> Result<()> {
    ensure!(
        block.len() >= words,
        Memory,
        "the block holds {} bytes, but {} of this size needs {}",
        size_of_val(block),
        name,
        (words as u64).saturating_mul(8)
    );
    Ok(())
}

plain_record! {
    /// The first section of every block.
    pub struct Header {
        /// The object's [`Tag`].
        pub tag: u64,
        /// The numbers that fix the object's layout.
        pub extents: [u64; 7],
    }
}

/// Something that lives in a block, and so can be moved, saved and loaded.
pub trait Object {
    /// Marks this object's blocks and files.
    const TAG: Tag;
    /// What messages call it, with its article.
    const NAME: &'static str;
    /// What its layout depends on.
    type Shape: Copy;
    /// How many of its last sections a file leaves out when they are empty.
    const OPTIONAL: usize = 0;

    /// Reads a shape from a header, refusing one past the limits.
    fn read_shape(extents: &[u64; 7]) -> Result<Self::Shape>;
    /// The layout, starting with the [`Header`].
    fn sections(shape: Self::Shape) -> impl AsRef<[Section]>;
    /// Refuses a file whose sections have the right sizes but hold nonsense.
    fn check(file: &Archive<'_>, shape: Self::Shape) -> Result<()>;

    /// The length of the block. An object for small devices has a way that links no names.
    #[inline(always)]
    fn words(shape: Self::Shape) -> usize {
        total_words(Self::sections(shape).as_ref())
    }

    /// The shape that a header gives, if it is this kind of object's.
    #[inline(always)]
    fn shape_in(holder: &'static str, header: &Header) -> Result<Self::Shape> {
        Tag(header.tag).check(Self::TAG, Self::NAME, holder)?;
        Self::read_shape(&header.extents)
    }

    /// The shape of the object in `block`, which is checked to hold all of it.
    #[inline(always)]
    fn open(block: &[u64]) -> Result<Self::Shape> {
        let header = bytemuck::cast_ref(block.first_chunk().unwrap_or(&[0; 8]));
        let shape = Self::shape_in("block", header)?;
        Self::fit_in(block, shape)?;
        Ok(shape)
    }

    /// The words that an object of this shape takes, if `block` has that many.
    #[inline(always)]
    fn fit_in(block: &[u64], shape: Self::Shape) -> Result<usize> {
        let words = Self::words(shape);
        check_fits(block, Self::NAME, words).map(|()| words)
    }

    /// Zeroes room for an object and writes its header.
    fn create(block: &mut [u64], extents: [u64; 7]) -> Result<()> {
        let words = Self::fit_in(block, Self::read_shape(&extents)?)?;
        block[..words].fill(0);
        block[0] = Self::TAG.0;
        block[1..8].copy_from_slice(&extents);
        Ok(())
    }
}

/// Refuses a block that is shorter than `words`.
pub(crate) fn check_room(block: &[u64], words: usize) -> Result<()> {
    let (size, needed) = (size_of_val(block), words.saturating_mul(8));
    ensure!(size >= needed, Memory, "the block holds {} bytes, but needs {}", size, needed);
    Ok(())
}
