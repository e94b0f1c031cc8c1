//! Following a long call from another thread, and stopping it.

use crate::{MICROCONTROLLER, Result, ensure};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Shared between a call, through [`Workspace::watched`](super::Workspace::watched), and the threads
/// or signal handlers that follow it. All zeros is a new one.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Monitor {
    /// The bits of an `f32`.
    done: AtomicU32,
    stopped: AtomicU32,
}

impl Monitor {
    /// An estimate of the fraction of the work that is done. It never falls, and need not reach 1.
    pub fn progress(&self) -> f64 {
        f32::from_bits(self.done.load(Relaxed)).into()
    }

    /// Asks the call to end with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted), having
    /// changed nothing. A call that is short, or nearly done, may finish instead.
    pub fn interrupt(&self) {
        self.stopped.store(1, Relaxed);
    }

    /// Only between calls: a search that has been cut short must still find the request there.
    pub(super) fn reset(&self) {
        self.done.store(0, Relaxed);
        self.stopped.store(0, Relaxed);
    }
}

/// A monitor, and the stretch of its scale that belongs to the work in hand.
#[derive(Clone, Copy)]
struct Stretch<'m> {
    monitor: &'m Monitor,
    start: f64,
    end: f64,
}

/// A call's side of a [`Monitor`], if it has one. On a microcontroller it is empty, and free.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'m>([Option<Stretch<'m>>; !MICROCONTROLLER as usize]);

impl<'m> Watch<'m> {
    pub const NONE: Self = Self([None; _]);

    pub(super) fn new(monitor: &'m Monitor) -> Self {
        Self([Some(Stretch { monitor, start: 0.0, end: 1.0 }); _])
    }

    fn stretch(self) -> Option<Stretch<'m>> {
        self.0.first().copied().flatten()
    }

    /// The watch for the part of the work that lies between two fractions of it.
    pub fn during(self, from: f64, to: f64) -> Self {
        Self(
            self.0
                .map(|all| all.map(|all| Stretch { start: all.at(from), end: all.at(to), ..all })),
        )
    }

    /// Fails once the call has been asked to stop, and from then on.
    pub fn check(self) -> Result<()> {
        let going = self.stretch().is_none_or(|stretch| stretch.monitor.stopped.load(Relaxed) == 0);
        ensure!(going, Interrupted, "the call was interrupted, and has changed nothing");
        Ok(())
    }

    /// Reports that this fraction of the work is done.
    pub fn report(self, fraction: f64) {
        self.stretch().into_iter().for_each(|stretch| stretch.raise(stretch.at(fraction)));
    }

    /// Reports that `done` of `all` steps are done, and checks.
    pub fn reach(self, done: usize, all: usize) -> Result<()> {
        self.report(done as f64 / all as f64);
        self.check()
    }

    /// For a search of unknown length: reports this share of what was left as done, and says
    /// whether to give up. Whoever started the search must then [`Self::check`].
    pub fn stops_after(self, share: f64) -> bool {
        if let Some(stretch) = self.stretch() {
            let start = stretch.monitor.progress().max(stretch.start);
            stretch.raise(Stretch { start, ..stretch }.at(share));
        }
        self.check().is_err()
    }
}

impl Stretch<'_> {
    fn at(self, fraction: f64) -> f64 {
        self.start + fraction.min(1.0) * (self.end - self.start)
    }

    fn raise(self, done: f64) {
        if done > self.monitor.progress() {
            self.monitor.done.store((done as f32).to_bits(), Relaxed);
        }
    }
}
