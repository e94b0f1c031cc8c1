//! Handing text to the caller.

use crate::boundary::{Call, count};
use core::ffi::c_char;
use core::fmt::{self, Display, Write};
use emuq::{Result, ensure};

/// Counts text, and keeps as much as there is room for.
struct Text<'a> {
    room: &'a mut [u8],
    length: usize,
}

impl Write for Text<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if let Some(room) = self.room.get_mut(self.length..self.length + piece.len()) {
            room.copy_from_slice(piece.as_bytes());
        }
        self.length += piece.len();
        Ok(())
    }
}

fn fill(room: &mut [u8], content: impl Display) -> i64 {
    let mut text = Text { room, length: 0 };
    // `Text` never fails.
    let _ = write!(text, "{content}\0");
    text.length as i64
}

/// The bytes of some text, with its terminator.
pub fn size(content: impl Display) -> i64 {
    fill(&mut [], content)
}

/// Writes the whole of some text and a terminator, or nothing.
pub unsafe fn write(
    call: &mut Call,
    room: i64,
    text: *mut c_char,
    content: impl Display,
) -> Result<()> {
    let (text, needed) =
        (call.output("text", text.cast::<u8>(), count("size", room)?)?, size(&content));
    ensure!(room >= needed, Memory, "size is {}, but the text needs {}", room, needed);
    fill(text, content);
    Ok(())
}
