//! What a user can choose about a study.

use super::Shape;
use super::goal::in_sds;
use crate::Result;
use crate::error::{check_count, coded};
use crate::memory::plain_record;
use crate::real::check_option;

/// The largest `nth`.
pub(super) const MAX_NTH: usize = 8;

coded! {
    /// How an emulator's standard deviation `s` joins the target's own, `σ`.
    Scoring, "scoring" {
        /// gap / (σ + s): a point is ruled out only if it is outside the match band by more than
        /// `cutoff` times `s`.
        Band = 1,
        /// gap / √(σ² + s²), which rules out more, and with it matches near the band's edges.
        Classical = 2,
    }
}

impl Scoring {
    fn total(self, tolerance: f64, sd: f64) -> f64 {
        match self {
            Self::Band => tolerance + sd,
            Self::Classical => libm::hypot(tolerance, sd),
        }
    }

    pub(super) fn score(self, gap: f64, tolerance: f64, sd: f64) -> f64 {
        in_sds(gap, self.total(tolerance, sd))
    }

    /// How far outside the band a prediction is still kept, for each unit of the cutoff.
    pub(super) fn margin(self, tolerance: f64, sd: f64) -> f64 {
        self.total(tolerance, sd) - tolerance
    }
}

coded! {
    /// How the runs of each wave after the first are chosen from what is left.
    Design, "design" {
        /// Space-filling and match-seeking by turns, and mostly match-seeking in the last wave.
        Mixed = 1,
        /// As far as possible from the other runs.
        SpaceFilling = 2,
        /// Likely to match, and apart from the other runs.
        MatchSeeking = 3,
        /// Expected to say most about which points match.
        Entropy = 4,
    }
}

/// How to run a study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Keys every random draw.
    pub seed: u64,
    /// [`Scoring::Band`] by default.
    pub scoring: Scoring,
    /// The half-width of the match band, and the most implausibility that is kept; 3 by default.
    pub cutoff: f64,
    /// A wave rules a point out by its `nth` largest score; 1 by default.
    pub nth: usize,
    /// [`Design::Mixed`] by default.
    pub design: Design,
    /// The study stops once it has this many matches; 0, the default, sets no such number.
    pub matches: u64,
    /// Whether it stops once the emulators no longer improve; true by default.
    pub stop_early: bool,
    /// Whether a wave is widened once later emulators predict matches among the points that it
    /// ruled out; true by default. The classical score never is.
    pub revise: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (scoring, design) = (Scoring::Band, Design::Mixed);
        Self {
            seed: 0,
            scoring,
            cutoff: 3.0,
            nth: 1,
            design,
            matches: 0,
            stop_early: true,
            revise: true,
        }
    }
}

plain_record! {
    /// The options as a block holds them. The seed is in its batch.
    pub(super) struct Settings {
        scoring: u64,
        cutoff: f64,
        nth: u64,
        design: u64,
        matches: u64,
        stop_early: u64,
        revise: u64,
    }
}

impl Options {
    pub(super) fn stored(&self) -> Settings {
        Settings {
            scoring: self.scoring as u64,
            cutoff: self.cutoff,
            nth: self.nth as u64,
            design: self.design as u64,
            matches: self.matches,
            stop_early: self.stop_early.into(),
            revise: self.revise.into(),
        }
    }
}

impl Settings {
    /// In place of a scoring, for a study that seeks a peak. Its goal has no tolerance, so both
    /// scorings are the same one-sided rule.
    const CLIMBING: u64 = 3;

    pub fn start_climbing(&mut self) {
        self.scoring = Self::CLIMBING;
    }

    pub fn climbs(&self) -> bool {
        self.scoring == Self::CLIMBING
    }

    /// The options, if they make sense.
    pub fn checked(self, shape: Shape, seed: u64) -> Result<Options> {
        let cutoff = self.cutoff;
        check_option("cutoff", cutoff, (0.01..=100.0).contains(&cutoff), "from 0.01 to 100")?;
        Ok(Options {
            seed,
            scoring: match self.climbs() && shape.outputs == 1 {
                true => Scoring::Band,
                false => Scoring::from_code(self.scoring as i64)?,
            },
            cutoff,
            nth: check_count("nth", self.nth, 1, shape.outputs.min(MAX_NTH))?,
            design: Design::from_code(self.design as i64)?,
            matches: self.matches,
            stop_early: self.stop_early != 0,
            revise: self.revise != 0,
        })
    }
}
