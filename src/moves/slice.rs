//! Slice sampling along a line, by stepping out and shrinking (Neal, 2003).

use crate::memory::plain_record;
use crate::rng::Stream;

const LEFT: u64 = 0;
const RIGHT: u64 = 1;
const SHRINK: u64 = 2;

/// After this many misses the bracket has shrunk to rounding error, so the point stays.
const MOST_MISSES: u64 = 200;

/// What an evaluation did to a slice move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It needs another, at the new [`Slice::offset`].
    Searching,
    /// It has ended at the point just evaluated.
    Moved,
    /// It has ended where it began, having found no other point in the slice.
    Stayed,
}

plain_record! {
    /// One slice move, which takes one evaluation a step. The loss must not be noisy.
    pub struct Slice {
        /// The slice is where the log ratio to the starting point is above this.
        floor: f64,
        width: f64,
        left: f64,
        right: f64,
        offset: f64,
        phase: u64,
        /// Steps that the left and right ends may still take.
        allowed: [u64; 2],
        widened: u64,
        missed: u64,
    }
}

/// The point at `offset` times `direction` from `from`.
pub fn along(from: &[f64], direction: &[f64], offset: f64, to: &mut [f64]) {
    for ((to, from), direction) in to.iter_mut().zip(from).zip(direction) {
        *to = from + offset * direction;
    }
}

impl Slice {
    /// Starts with a bracket of `width`, which may step out at most `steps` times. With none, no
    /// evaluation is spent on its ends, which suits a width that already covers the slice.
    pub fn begin(width: f64, steps: usize, stream: &mut Stream) -> Self {
        let floor = libm::log(stream.uniform());
        let left = -width * stream.uniform::<f64>();
        let to_left = stream.below(steps + 1);
        let allowed = [to_left as u64, (steps - to_left) as u64];
        let mut slice =
            Self { floor, width, left, right: left + width, allowed, ..Self::default() };
        slice.aim(stream);
        slice
    }

    /// Where to evaluate next, for [`along`].
    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// Takes the target's log ratio of the point at [`Self::offset`] to the starting point.
    pub fn absorb(&mut self, log_ratio: f64, stream: &mut Stream) -> Progress {
        match (self.phase, log_ratio > self.floor) {
            (SHRINK, true) => return Progress::Moved,
            (SHRINK, false) => {
                *if self.offset < 0.0 { &mut self.left } else { &mut self.right } = self.offset;
                self.missed += 1;
                if self.missed >= MOST_MISSES {
                    return Progress::Stayed;
                }
            }
            (side, true) => {
                self.left -= if side == LEFT { self.width } else { 0.0 };
                self.right += if side == RIGHT { self.width } else { 0.0 };
                self.allowed[side as usize] = self.allowed[side as usize].saturating_sub(1);
                self.widened += 1;
            }
            (_, false) => self.phase += 1,
        }
        self.aim(stream);
        Progress::Searching
    }

    fn aim(&mut self, stream: &mut Stream) {
        while self.phase < SHRINK && self.allowed[self.phase as usize] == 0 {
            self.phase += 1;
        }
        self.offset = match self.phase {
            LEFT => self.left,
            RIGHT => self.right,
            _ => self.left + (self.right - self.left) * stream.uniform::<f64>(),
        };
    }

    /// The times that it has stepped out, and has shrunk. A good width makes them about equal.
    pub fn effort(&self) -> (u64, u64) {
        (self.widened, self.missed)
    }

    /// Whether a file may hold it. One that is all zero may be.
    pub fn is_valid(self) -> bool {
        [self.floor, self.width, self.left, self.right, self.offset].iter().all(|x| x.is_finite())
            && self.phase <= SHRINK
            && self.missed <= MOST_MISSES
            && self.widened.max(self.allowed[0]).max(self.allowed[1]) < 1 << 62
    }
}
