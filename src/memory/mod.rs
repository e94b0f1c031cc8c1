//! How objects sit in the caller's memory, and in files.

pub mod archive;
mod layout;
mod object;

pub use layout::{Cell, Section};
pub(crate) use layout::{Cursor, layout, plain_record, total_words, words_holding};
pub(crate) use object::check_room;
pub use object::{Header, Object, Tag};
