//! The names of an emulator's inputs and outputs.

use crate::error::Fact;
use crate::{Result, ensure};

/// Names, with a line feed between each and the next. An empty list means that there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Names<'a> {
    /// The inputs', in order.
    pub inputs: &'a str,
    /// The outputs', in order.
    pub outputs: &'a str,
}

impl Names<'_> {
    /// Refuses a list that cannot tell this many inputs or outputs apart.
    pub(super) fn check(self, dim: usize, outputs: usize) -> Result<()> {
        check_list("input", self.inputs, dim)?;
        check_list("output", self.outputs, outputs)
    }
}

fn check_list(role: &'static str, list: &str, count: usize) -> Result<()> {
    if list.is_empty() {
        return Ok(());
    }
    let found = list.split('\n').count();
    ensure!(found == count, Shape, "there are {} {} names, but {} are needed", found, role, count);
    for (index, name) in list.split('\n').enumerate() {
        let (place, plain) = (Fact::Index(index), !name.is_empty() && !name.contains(['\0', '\r']));
        ensure!(
            plain,
            Value,
            "the name of {} {} is empty, or holds a NUL or a return",
            role,
            place
        );
        let twin = list.split('\n').position(|other| other == name).unwrap_or(index);
        ensure!(twin == index, Value, "{}s {} and {} share a name", role, Fact::Index(twin), place);
    }
    Ok(())
}
