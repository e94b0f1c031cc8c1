//! The saved-file format, which `docs/files.md` specifies: a preamble, one tagged section for
//! each entry of the object's layout, and a checksum, all little-endian.

use super::{Cell, Cursor, Header, Object, Section, Tag, total_words};
use crate::{Real, Result, ensure, error};

/// The format that this release writes.
pub const VERSION: u64 = 1;

/// As in PNG, the high bit and the line ending reveal a transfer in text mode.
const MAGIC: [u8; 8] = *b"\x89EMUQ\r\n\x1a";
const PREAMBLE: usize = 24;
const LABEL: usize = 32;
const NAME: usize = 16;
const CHECKSUM: usize = 8;
const NESTS: usize = !crate::MICROCONTROLLER as usize;

/// Sixteen tables are several times faster, and too much flash for a small device.
type Tables = crc::Table<{ if usize::BITS == 64 { 16 } else { 1 } }>;
static CRC: crc::Crc<u32, Tables> = crc::Crc::<u32, Tables>::new(&crc::CRC_32_ISO_HDLC);

/// Copies numbers of `width` bytes between this machine's byte order and the file's.
fn copy_ordered(to: &mut [u8], from: &[u8], width: usize) {
    to.copy_from_slice(from);
    if cfg!(target_endian = "big") {
        to.chunks_exact_mut(width).for_each(<[u8]>::reverse);
    }
}

fn word_at(bytes: &[u8], offset: usize) -> u64 {
    bytes[offset..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word))
}

impl Section {
    fn label(&self) -> [u8; LABEL] {
        let mut label = [0; LABEL];
        label[..self.name.len()].copy_from_slice(self.name.as_bytes());
        label[NAME..NAME + 8].copy_from_slice(&(self.width as u64).to_le_bytes());
        label[NAME + 8..].copy_from_slice(&(self.bytes as u64).to_le_bytes());
        label
    }

    fn file_bytes(&self) -> usize {
        self.bytes.div_ceil(8).saturating_mul(8).saturating_add(LABEL)
    }
}

/// Those of an object's sections that its file holds.
fn saved<O: Object>(sections: &[Section]) -> &[Section] {
    let optional = sections.iter().rev().take(O::OPTIONAL);
    &sections[..sections.len() - optional.take_while(|section| section.bytes == 0).count()]
}

/// The bytes that [`save`] writes for the object in `block`.
pub fn file_size<O: Object>(block: &[u64]) -> Result<usize> {
    let sections = O::sections(O::open(block)?);
    Ok(PREAMBLE
        + saved::<O>(sections.as_ref()).iter().map(Section::file_bytes).sum::<usize>()
        + CHECKSUM)
}

/// Writes the object in `block` to the start of `file`, and returns the bytes written.
pub fn save<O: Object>(block: &[u64], file: &mut [u8]) -> Result<usize> {
    let size = file_size::<O>(block)?;
    ensure!(file.len() >= size, Memory, "file holds {} bytes, but needs {}", file.len(), size);
    write(block, saved::<O>(O::sections(O::open(block)?).as_ref()), &mut file[..size]);
    Ok(size)
}

fn write(block: &[u64], sections: &[Section], file: &mut [u8]) {
    let size = file.len();
    file.fill(0);
    file[..8].copy_from_slice(&MAGIC);
    file[8..16].copy_from_slice(&VERSION.to_le_bytes());
    file[16..PREAMBLE].copy_from_slice(&(size as u64).to_le_bytes());
    let (mut cursor, mut at) = (Cursor(block), PREAMBLE);
    for &section in sections {
        file[at..][..LABEL].copy_from_slice(&section.label());
        copy_ordered(
            &mut file[at + LABEL..][..section.bytes],
            cursor.take(section.bytes),
            section.width,
        );
        at += section.file_bytes();
    }
    let (body, checksum) = file.split_at_mut(at);
    checksum.copy_from_slice(&u64::from(CRC.checksum(body)).to_le_bytes());
}

/// A saved file whose length and checksum are right.
#[derive(Clone, Copy)]
pub struct Archive<'f> {
    sections: &'f [u8],
    /// Set if `sections` is a bare block, without labels. A microcontroller reads none.
    layout: [Option<&'f [Section]>; NESTS],
}

impl<'f> Archive<'f> {
    /// Checks the file at the start of `bytes`. Anything after its stated end is ignored.
    pub fn open(bytes: &'f [u8]) -> Result<Self> {
        let known = bytes.len().min(MAGIC.len());
        ensure!(
            bytes[..known] == MAGIC[..known],
            File,
            "the file does not start like an emuq file"
        );
        ensure!(bytes.len() >= PREAMBLE, File, "the file is cut short after {} bytes", bytes.len());
        let (version, size) = (word_at(bytes, 8), word_at(bytes, 16));
        ensure!(
            version == VERSION,
            File,
            "the file is corrupt or from a later release: its format is {}, and this one reads {}",
            version,
            VERSION
        );
        ensure!(
            size <= bytes.len() as u64,
            File,
            "the file is cut short: it has {} of its {} bytes",
            bytes.len(),
            size
        );
        let end = (size as usize).saturating_sub(CHECKSUM);
        let intact = end >= PREAMBLE && word_at(bytes, end) == CRC.checksum(&bytes[..end]).into();
        ensure!(intact, File, "the file is corrupt: its checksum does not match");
        Ok(Self { sections: &bytes[PREAMBLE..end], layout: [None; NESTS] })
    }

    /// The file at the start of `bytes`, which [`Self::open`] has accepted.
    pub(crate) fn reopen(bytes: &'f [u8]) -> Self {
        let sections = &bytes[PREAMBLE..word_at(bytes, 16) as usize - CHECKSUM];
        Self { sections, layout: [None; NESTS] }
    }

    /// Checks an object whose whole block is at the start of `words`, which are from a section.
    pub(crate) fn check_block<O: Object>(words: &[u8]) -> Result<O::Shape> {
        let header: [u64; 8] = core::array::from_fn(|at| word_at(words, words.len().min(8 * at)));
        let shape = O::shape_in("file", bytemuck::cast_ref(&header))?;
        ensure!(O::words(shape) <= words.len() / 8, File, "the file's {} is cut short", O::NAME);
        let layout = O::sections(shape);
        O::check(&Archive { sections: words, layout: [Some(layout.as_ref()); NESTS] }, shape)?;
        Ok(shape)
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        PREAMBLE + self.sections.len() + CHECKSUM
    }

    /// What the file holds.
    pub fn tag(&self) -> Result<Tag> {
        Ok(Tag(self.record::<Header>("header")?.tag))
    }

    /// The shape of the object, once every section has been checked.
    pub fn validate<O: Object>(&self) -> Result<O::Shape> {
        let shape = O::shape_in("file", &self.record("header")?)?;
        let mut rest = self.sections;
        for section in saved::<O>(O::sections(shape).as_ref()) {
            let fits = rest.len() >= section.file_bytes() && rest[..LABEL] == section.label();
            ensure!(fits, File, "the file's section {} is missing or the wrong size", section.name);
            rest = &rest[section.file_bytes()..];
        }
        ensure!(rest.is_empty(), File, "the file has {} bytes of unknown sections", rest.len());
        O::check(self, shape)?;
        Ok(shape)
    }

    /// The words of block that [`Self::load`] needs.
    pub fn block_words<O: Object>(&self) -> Result<usize> {
        Ok(total_words(O::sections(self.validate::<O>()?).as_ref()))
    }

    /// Validates the whole file, and only then writes its object into `block`.
    pub fn load<O: Object>(&self, block: &mut [u64]) -> Result<()> {
        self.validate::<O>()?;
        self.unpack::<O>(block).map(drop)
    }

    /// Writes an object that has been validated into `block`, and returns its words.
    pub(crate) fn unpack<O: Object>(&self, block: &mut [u64]) -> Result<usize> {
        let shape = O::shape_in("file", &self.record("header")?)?;
        let words = O::fit_in(block, shape)?;
        block[..words].fill(0);
        let mut cursor = Cursor(block);
        for (&section, (_, data)) in O::sections(shape).as_ref().iter().zip(self.entries()) {
            copy_ordered(cursor.take(section.bytes), data, section.width);
        }
        Ok(words)
    }

    /// The name and data of each whole section.
    fn entries(&self) -> impl Iterator<Item = (&'f [u8], &'f [u8])> + use<'f> {
        let mut rest = self.sections;
        core::iter::from_fn(move || {
            let (label, body) = rest.split_at_checked(LABEL)?;
            let data = body.get(..usize::try_from(word_at(label, NAME + 8)).ok()?)?;
            rest = body.get(data.len().next_multiple_of(8)..)?;
            Some((label[..NAME].split(|&byte| byte == 0).next()?, data))
        })
    }

    /// The bytes of a section; none if there is no section of that name.
    pub(crate) fn data(&self, name: &str) -> &'f [u8] {
        if let Some(&Some(layout)) = self.layout.first() {
            let at = layout.iter().position(|section| section.name == name);
            return at.map_or(&[], |at| {
                &self.sections[8 * total_words(&layout[..at])..][..layout[at].bytes]
            });
        }
        self.entries().find(|entry| entry.0 == name.as_bytes()).unwrap_or_default().1
    }

    /// The contents of a section; nothing if there is none of that name.
    pub(crate) fn cells<C: Cell>(&self, name: &str) -> impl Iterator<Item = C> + use<'f, C> {
        self.data(name).chunks_exact(size_of::<C>()).map(|bytes| {
            let mut cell = C::zeroed();
            copy_ordered(bytemuck::bytes_of_mut(&mut cell), bytes, C::WIDTH);
            cell
        })
    }

    /// The first cell of a section.
    pub(crate) fn record<C: Cell>(&self, name: &'static str) -> Result<C> {
        self.cells(name).next().ok_or_else(|| nonsense(name))
    }

    /// Refuses the file unless `good` accepts every cell of the section.
    pub(crate) fn require<C: Cell>(
        &self,
        name: &'static str,
        good: impl FnMut(C) -> bool,
    ) -> Result<()> {
        self.cells(name).all(good).then_some(()).ok_or_else(|| nonsense(name))
    }

    /// Refuses the file unless these sections hold only finite values.
    pub(crate) fn require_finite<T: Real>(&self, names: &[&'static str]) -> Result<()> {
        names.iter().try_for_each(|name| self.require(name, T::finite))
    }
}

fn nonsense(section: &'static str) -> crate::Error {
    error!(File, "the file's section {} holds impossible values", section)
}
