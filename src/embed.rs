//! A block as source code, so that firmware can use it in place from flash.

use crate::error::coded;
use crate::memory::Object;
use crate::{Result, ensure};
use core::fmt;

coded! {
    /// A language to write in.
    Language, "language" {
        /// A `const uint64_t` array.
        C = 1,
        /// A `pub static` array of `u64`.
        Rust = 2,
    }
}

/// Displays as the definition of an array that holds an object, for a little-endian target.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    language: Language,
    name: &'a str,
    describes: &'static str,
    words: &'a [u64],
}

impl<'a> Source<'a> {
    /// The object in `block`, as an array called `name`.
    pub fn new<O: Object>(block: &'a [u64], language: Language, name: &'a str) -> Result<Self> {
        let words = &block[..O::fit_in(block, O::open(block)?)?];
        ensure!(
            name.len() <= 63
                && name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
            Value,
            "name must be a letter, then at most 62 letters, digits and underscores"
        );
        ensure!(cfg!(target_endian = "little"), State, "source needs a little-endian host");
        Ok(Self { language, name, describes: O::NAME, words })
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { name, describes, .. }, length) = (self, self.words.len());
        let about =
            format_args!("The block of {describes}, written by emuq for little-endian use.");
        let close = match self.language {
            Language::C => {
                writeln!(f, "/* {about} */\n#include <stdint.h>\n")?;
                writeln!(f, "static const uint64_t {name}[{length}] = {{")?;
                '}'
            }
            Language::Rust => {
                writeln!(f, "/// {about}\n#[rustfmt::skip]\n#[allow(non_upper_case_globals)]")?;
                writeln!(f, "pub static {name}: [u64; {length}] = [")?;
                ']'
            }
        };
        for line in self.words.chunks(4) {
            f.write_str("   ")?;
            line.iter().try_for_each(|word| write!(f, " {word:#018x},"))?;
            writeln!(f)?;
        }
        writeln!(f, "{close};")
    }
}
