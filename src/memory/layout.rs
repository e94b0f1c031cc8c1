//! One table describes a piece of memory; its size, typed views, saving and loading all read it.

use bytemuck::Pod;

/// Sections start a whole number of cache lines into their block.
pub(crate) const LINE_WORDS: usize = 8;

/// Plain data made of numbers of one width, which fixes its byte order in a file.
pub trait Cell: Pod {
    /// Bytes in each number.
    const WIDTH: usize = size_of::<Self>();
}

impl Cell for u32 {}
impl Cell for u64 {}
impl<T: crate::Real> Cell for T {}
impl<C: Cell, const N: usize> Cell for [C; N] {
    const WIDTH: usize = C::WIDTH;
}

/// Declares a record of 8-byte fields that can be a section of a block.
macro_rules! plain_record {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $vis struct $name { $($fields)* }

        impl $crate::memory::Cell for $name {
            const WIDTH: usize = 8;
        }
    };
}
pub(crate) use plain_record;

/// One named array of a layout.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub(super) name: &'static str,
    pub(super) width: usize,
    pub(super) bytes: usize,
}

impl Section {
    /// An array of `C` with these extents. Sizes saturate, so an absurd one fits no buffer.
    #[inline(always)]
    pub const fn of<C: Cell, const N: usize>(name: &'static str, extents: [usize; N]) -> Self {
        let (mut bytes, mut axis) = (size_of::<C>(), 0);
        while axis < N {
            bytes = product(bytes, extents[axis]);
            axis += 1;
        }
        Self { name, width: C::WIDTH, bytes }
    }

    /// Its length, without padding.
    #[inline(always)]
    pub(crate) const fn bytes(self) -> usize {
        self.bytes
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
const fn product(a: usize, b: usize) -> usize {
    a.saturating_mul(b)
}

#[inline(always)]
const fn words_for(bytes: usize) -> usize {
    bytes.div_ceil(8 * LINE_WORDS) * LINE_WORDS
}

/// The words that hold these sections.
#[inline(always)]
pub(crate) fn total_words(sections: &[Section]) -> usize {
    sections.iter().fold(0, |words, section| words.saturating_add(words_for(section.bytes)))
}

/// The words that hold sections of these lengths.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) const fn words_holding(lengths: &[usize]) -> usize {
    // No layout has the 64 sections that it would take to overflow this sum.
    let (mut lines, mut index) = (0_usize, 0);
    while index < lengths.len() {
        lines += lengths[index].div_ceil(8 * LINE_WORDS);
        index += 1;
    }
    lines.saturating_mul(LINE_WORDS)
}

/// Deals out sections from the front of some memory whose length has been checked.
pub(crate) struct Cursor<M>(pub M);

impl<'m> Cursor<&'m [u64]> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn take<C: Pod>(&mut self, bytes: usize) -> &'m [C] {
        let words;
        (words, self.0) = self.0.split_at(words_for(bytes));
        bytemuck::cast_slice(&bytemuck::cast_slice::<u64, u8>(words)[..bytes])
    }
}

impl<'m> Cursor<&'m mut [u64]> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn take<C: Pod>(&mut self, bytes: usize) -> &'m mut [C] {
        let words;
        (words, self.0) = core::mem::take(&mut self.0).split_at_mut(words_for(bytes));
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<u64, u8>(words)[..bytes])
    }
}

/// Declares a struct of mutable slices from a table of `name: Cell = [extents]`, with `sections`,
/// `words` and `carve`. `read as Name` adds its read-only twin.
macro_rules! layout {
    // `Object` reads the header before the block is carved, so it is not dead code.
    (@read $carved:ident header $field:ident) => { let _ = &$carved.$field; };
    (@read $carved:ident $name:ident $field:ident) => {};
    (
        $(#[$doc:meta])* $vis:vis struct $name:ident $(<$real:ident>)? ($shape:ident: $shape_type:ty) {
            $($(#[$field_doc:meta])* $field:ident: $cell:ty = $extents:expr),* $(,)?
        }
    ) => {
        $(#[$doc])*
        $vis struct $name<'m $(, $real)?> {
            $($(#[$field_doc])* pub $field: &'m mut [$cell]),*
        }

        impl<'m $(, $real: $crate::Real)?> $name<'m $(, $real)?> {
            #[inline(always)]
            pub const fn sections(
                $shape: $shape_type,
            ) -> [$crate::memory::Section; [$(stringify!($field)),*].len()] {
                [$($crate::memory::Section::of::<$cell, _>(stringify!($field), $extents)),*]
            }

            /// All that a device needs of the table: it has no room for the names.
            #[cfg_attr(not(target_os = "none"), inline(always))]
            pub const fn lengths(shape: $shape_type) -> [usize; [$(stringify!($field)),*].len()] {
                let [$($field),*] = Self::sections(shape);
                [$($field.bytes()),*]
            }

            #[cfg_attr(not(target_os = "none"), inline(always))]
            pub const fn words(shape: $shape_type) -> usize {
                $crate::memory::words_holding(&Self::lengths(shape))
            }

            /// `memory` holds at least `words(shape)`.
            #[inline(always)]
            pub fn carve(memory: &'m mut [u64], shape: $shape_type) -> Self {
                let mut cursor = $crate::memory::Cursor(memory);
                let [$($field),*] = Self::lengths(shape);
                let carved = Self { $($field: cursor.take($field)),* };
                $($crate::memory::layout!(@read carved $field $field);)*
                carved
            }
        }
    };
    (
        read as $twin:ident;
        $(#[$doc:meta])* $vis:vis struct $name:ident <$real:ident> ($shape:ident: $shape_type:ty) {
            $($(#[$field_doc:meta])* $field:ident: $cell:ty = $extents:expr),* $(,)?
        }
    ) => {
        layout! {
            $(#[$doc])* $vis struct $name<$real>($shape: $shape_type) {
                $($(#[$field_doc])* $field: $cell = $extents),*
            }
        }

        #[derive(Clone, Copy)]
        $vis struct $twin<'m, $real> {
            $($(#[$field_doc])* pub $field: &'m [$cell]),*
        }

        impl<'m, $real: $crate::Real> $twin<'m, $real> {
            #[inline(always)]
            pub fn carve(memory: &'m [u64], shape: $shape_type) -> Self {
                let mut cursor = $crate::memory::Cursor(memory);
                let [$($field),*] = $name::<$real>::lengths(shape);
                let carved = Self { $($field: cursor.take($field)),* };
                $($crate::memory::layout!(@read carved $field $field);)*
                carved
            }
        }
    };
}
pub(crate) use layout;
