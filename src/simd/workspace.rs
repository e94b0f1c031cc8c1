//! What a call may use besides its object.

use super::{Level, Monitor, Watch};
use crate::{Result, ensure};

/// Words skipped, at most, to bring scratch to a cache line.
const SLACK: usize = 7;

/// Scratch memory, which is dead between calls, and the SIMD level. Each thread has its own.
pub struct Workspace<'s> {
    /// The instruction set that kernels use.
    pub level: Level,
    scratch: &'s mut [u64],
    pub(crate) watch: Watch<'s>,
}

impl<'s> Workspace<'s> {
    /// A workspace at the fastest level.
    pub fn new(scratch: &'s mut [u64]) -> Self {
        Self::with_level(scratch, Level::best())
    }

    /// A workspace at a chosen level.
    pub fn with_level(scratch: &'s mut [u64], level: Level) -> Self {
        Self { level, scratch, watch: Watch::NONE }
    }

    /// Starts `monitor` afresh, and has long calls report to it and obey it. It must serve no other
    /// workspace meanwhile.
    #[must_use]
    pub fn watched(self, monitor: &'s Monitor) -> Self {
        monitor.reset();
        Self { watch: Watch::new(monitor), ..self }
    }

    /// The workspace for a call that does the part of this one's work between two fractions.
    pub fn during(&mut self, from: f64, to: f64) -> Workspace<'_> {
        Workspace { level: self.level, scratch: self.scratch, watch: self.watch.during(from, to) }
    }

    /// [`Self::during`], for one of `count` equal parts.
    pub fn part(&mut self, index: usize, count: usize) -> Workspace<'_> {
        self.during(index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// The scratch that a caller must provide for `take(words)`.
    pub(crate) const fn padded(words: usize) -> usize {
        if words == 0 { 0 } else { words.saturating_add(SLACK) }
    }

    /// `words` of scratch that start on a cache line. Success does not depend on the address.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn take(&mut self, words: usize) -> Result<&mut [u64]> {
        ensure!(
            self.scratch.len() >= Self::padded(words),
            Memory,
            "scratch holds {} bytes, but this call needs {}",
            size_of_val(self.scratch),
            (Self::padded(words) as u64).saturating_mul(8)
        );
        let skip = self.scratch.as_ptr().addr().wrapping_neg() % 64 / 8;
        Ok(self.scratch.get_mut(skip..skip + words).unwrap_or_default())
    }

    /// Refuses scratch that is shorter than the answer to a size query.
    pub fn require(&mut self, words: usize) -> Result<()> {
        self.take(words.saturating_sub(SLACK)).map(drop)
    }

    /// As `take`, and a workspace of what is left for the calls that this one makes. It needs
    /// `padded(words)` on top of what they do.
    pub(crate) fn split(&mut self, words: usize) -> Result<(&mut [u64], Workspace<'_>)> {
        self.take(words)?;
        let (own, rest) = self.scratch.split_at_mut(Self::padded(words));
        let skip = own.as_ptr().addr().wrapping_neg() % 64 / 8;
        let own = own.get_mut(skip..skip + words).unwrap_or_default();
        Ok((own, Workspace { level: self.level, scratch: rest, watch: self.watch }))
    }
}
