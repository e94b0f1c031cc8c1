//! Priors as a file holds them, so that they can be checked in place.

use super::{Cell, Term};
use crate::Result;
use crate::dist::{Dist, Marginal};
use crate::memory::archive::Archive;

/// Five little-endian words, at any address.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Record([[u8; 8]; 5]);

impl Record {
    pub fn all<'f>(file: &Archive<'f>, section: &str) -> &'f [Self] {
        bytemuck::try_cast_slice(file.data(section)).unwrap_or_default()
    }

    fn cell(self) -> Cell {
        bytemuck::cast(self.0.map(u64::from_le_bytes))
    }
}

impl Term for Record {
    fn dist(&self) -> Result<Dist> {
        self.cell().dist()
    }

    fn marginal(&self) -> Result<Marginal> {
        self.cell().marginal()
    }

    fn tail(&self) -> Option<[f64; 4]> {
        self.cell().tail()
    }
}
