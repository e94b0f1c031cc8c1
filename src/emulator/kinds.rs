//! The list of emulators, and the view that takes any of them.

use super::informed::Informed;
use super::names::Named;
use super::tree::{self, Outline, Parts};
use super::{Components, Independent, Regimes, Shared, Stochastic, Surrogate};
use crate::gp::Gp;
use crate::gp::sparse::Sparse;
use crate::memory::archive::{self, Archive};
use crate::memory::{Object, Tag};
use crate::{Result, ensure, error};
use core::fmt;
use core::ops::Deref;

/// One kind of emulator.
pub(super) trait Kind<'m>: Object + Surrogate + Sized {
    /// How it fits into a composite.
    fn outline(shape: Self::Shape) -> Outline;
    /// The emulator at the start of `block`, whose `parts` have its inputs and one output each.
    fn assemble(block: &'m [u64], parts: Parts<'m>) -> Result<Self>;
}

/// What the code for composites needs to do with an object of any kind.
#[derive(Clone, Copy)]
pub(super) struct Operations {
    /// Its outline and its own words, without those of its parts.
    pub in_block: fn(&[u64]) -> Result<(Outline, usize)>,
    pub in_file: fn(&Archive<'_>) -> Result<(Outline, usize)>,
    pub file_size: fn(&[u64]) -> Result<usize>,
    pub save: fn(&[u64], &mut [u8]) -> Result<usize>,
    pub unpack: fn(&Archive<'_>, &mut [u64]) -> Result<usize>,
}

impl Operations {
    const fn of<'m, K: Kind<'m>>() -> Self {
        Self {
            in_block: |block| {
                let shape = Named::<'m, K>::open(block)?;
                Ok((K::outline(shape.0), Named::<'m, K>::words(shape)))
            },
            in_file: |file| {
                let shape = file.validate::<Named<'m, K>>()?;
                Ok((K::outline(shape.0), Named::<'m, K>::words(shape)))
            },
            file_size: archive::file_size::<Named<'m, K>>,
            save: archive::save::<Named<'m, K>>,
            unpack: |file, block| file.unpack::<Named<'m, K>>(block),
        }
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        /// An emulator as its own type, which may have more to offer than [`Surrogate`].
        #[derive(Clone, Copy)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "there is no heap to box a view in")]
        pub enum Variant<'m> {
            $($(#[$doc])* $kind($kind<'m>),)*
        }

        impl<'m> Variant<'m> {
            fn assemble(block: &'m [u64], parts: Parts<'m>) -> Result<Self> {
                $(if Tag::of(block) == <$kind>::TAG {
                    return Kind::assemble(block, parts).map(Self::$kind);
                })*
                Err(no_emulator())
            }

            fn surrogate(&self) -> &(dyn Surrogate + 'm) {
                match self {
                    $(Self::$kind(emulator) => emulator,)*
                }
            }
        }

        impl Operations {
            pub fn find(tag: Tag) -> Result<Self> {
                $(if tag == <$kind>::TAG {
                    return Ok(Self::of::<$kind>());
                })*
                Err(no_emulator())
            }
        }
    };
}

kinds! {
    /// An exact Gaussian process.
    Gp,
    /// A sparse Gaussian process, for a large ensemble.
    Sparse,
    /// Outputs that each have an emulator of their own.
    Independent,
    /// Outputs that share one factor.
    Shared,
    /// A field as its principal components.
    Components,
    /// Switches and steps, or a classifier.
    Regimes,
    /// A stochastic simulator.
    Stochastic,
    /// A Gaussian process with physical knowledge.
    Informed,
}

fn no_emulator() -> crate::Error {
    error!(State, "this call needs an emulator in double precision; fit or load one first")
}

/// A read-only view of any emulator. It dereferences to [`Surrogate`].
#[derive(Clone, Copy)]
pub struct Emulator<'m> {
    block: &'m [u64],
    parts: Parts<'m>,
    variant: Variant<'m>,
}

impl<'m> Emulator<'m> {
    /// The emulator at the start of `block`.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let (block, parts) = tree::measure(block)?;
        Ok(Self { block, parts, variant: Variant::assemble(block, parts)? })
    }

    /// The emulators whose blocks lie end to end in `blocks`. An error is the last item.
    pub fn sequence(mut blocks: &'m [u64]) -> impl Iterator<Item = Result<Self>> + Clone {
        core::iter::from_fn(move || {
            let next = (!blocks.is_empty()).then(|| Self::view(blocks))?;
            blocks = next.map_or(&[], |emulator| &blocks[emulator.block.len()..]);
            Some(next)
        })
    }

    /// Whether blocks and files with this tag hold an emulator.
    pub fn has_tag(tag: Tag) -> bool {
        Operations::find(tag).is_ok()
    }

    /// The words that it takes, parts included.
    pub fn block(&self) -> &'m [u64] {
        self.block
    }

    /// The emulators that it is made of, if any.
    pub fn parts(&self) -> Parts<'m> {
        self.parts
    }

    /// The emulator as its own type.
    pub fn variant(&self) -> Variant<'m> {
        self.variant
    }

    /// See [`Outline::rank`].
    pub(super) fn rank(&self) -> usize {
        tree::outline(self.block).map_or(0, |(outline, _)| outline.rank)
    }

    /// The bytes that [`Self::save`] writes.
    pub fn file_size(&self) -> Result<usize> {
        tree::objects(self.block).map(|(operations, block)| (operations.file_size)(block)).sum()
    }

    /// Writes it to the start of `file`, and returns the bytes written.
    pub fn save(&self, file: &mut [u8]) -> Result<usize> {
        let size = self.file_size()?;
        ensure!(file.len() >= size, Memory, "file holds {} bytes, but needs {}", file.len(), size);
        tree::objects(self.block).try_fold(0, |at, (operations, block)| {
            Ok(at + (operations.save)(block, &mut file[at..])?)
        })
    }
}

/// Its [`Surrogate::summary`].
impl fmt::Display for Emulator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary(f)
    }
}

impl<'m> Deref for Emulator<'m> {
    type Target = dyn Surrogate + 'm;

    fn deref(&self) -> &Self::Target {
        self.variant.surrogate()
    }
}
