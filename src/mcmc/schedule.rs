//! What each iteration of warm-up is for.
//!
//! The metric is fitted afresh from each of a row of windows. They start short, so that a poor
//! metric is soon replaced, and grow by a quarter. The last runs from about 40% of warm-up to 80%.
//! What remains tunes the step alone.

use super::block::{Chain, Settings};
use super::walker::Walker;

/// Where an iteration stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// The first tenth, when the chain may be far from the posterior.
    Search,
    /// The rest of the short windows.
    Shape,
    /// The last window.
    Refine,
    /// After the metric is fixed.
    Tune,
    /// After warm-up.
    Sample,
}

impl Settings {
    /// The end of the window that starts at this iteration.
    pub(super) fn window_end(&self, start: u64) -> u64 {
        let end = start + (start / 4).max(5);
        if 5 * end > 2 * self.warmup { self.warmup * 4 / 5 } else { end }
    }

    pub(super) fn stage(&self, chain: &Chain) -> Stage {
        let fixed = self.warmup * 4 / 5;
        match chain.iterations {
            done if done >= self.warmup => Stage::Sample,
            done if done >= fixed => Stage::Tune,
            _ if chain.window[1] == fixed => Stage::Refine,
            _ if 10 * chain.window[0] >= self.warmup => Stage::Shape,
            _ => Stage::Search,
        }
    }
}

impl Walker<'_> {
    /// Where to remember the present point, if it is this one's turn. So the points
    /// that fit are spread over the whole window.
    pub(super) fn next_memory(&mut self) -> Option<&mut [f64]> {
        let ([start, end], room) = (self.chain.window, self.shape.window() as u64);
        let (done, held) = (self.chain.iterations - start, self.state.remembered);
        if held >= room || done * room < held * end.saturating_sub(start) {
            return None;
        }
        self.state.remembered += 1;
        let (slot, each) = (self.index * room as usize + held as usize, self.shape.remembered());
        Some(&mut self.windows[slot * each..][..each])
    }
}
