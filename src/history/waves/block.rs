//! What the block of a study holds.

use super::options::Settings;
use super::{Goal, Shape, Stop, Study, Verdict};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::Batch;
use crate::target::{Cell, Prior};
use crate::{Result, gp};

/// In place of the wave that rules a run out.
pub(super) const NO_WAVE: u64 = u64::MAX;

plain_record! {
    pub(super) struct State {
        /// The first wave that has not been analysed.
        pub next: u64,
        /// The first wave that has no emulators. It is ahead of `next` after a revision.
        pub fitted: u64,
        /// The last wave that has its runs.
        pub last: u64,
        /// The runs in wave 0.
        pub imported: u64,
        pub stop: u64,
        /// The least implausibility that was found, once nothing is left.
        pub least: f64,
        /// The probability of a crash, if there is no classifier.
        pub crash_rate: f64,
        pub classified: u64,
    }
}

plain_record! {
    /// What is known of a run besides its numbers.
    pub(super) struct Mark {
        pub wave: u64,
        pub ruled_out_by: u64,
    }
}

plain_record! {
    pub(super) struct WaveRecord {
        pub log_volume: f64,
        /// The variance of that estimate.
        pub variance: f64,
        pub lost: f64,
        pub match_share: f64,
        pub caution: f64,
        /// The share of the latest emulators' predicted matches that it rules out.
        pub disputed: f64,
        /// 1 if it was widened because it would have left nothing, or ended an adopted study empty.
        pub reprieved: u64,
    }
}

plain_record! {
    /// How one emulator did.
    pub(super) struct CheckRecord {
        pub verdict: u64,
        pub points: u64,
        /// How many of the leading points it was validated on.
        pub validated: u64,
        pub widening: f64,
        pub error: f64,
        pub coverage: f64,
        pub cuts: f64,
        pub cuts_alone: f64,
        /// The variance of a run, over the exponential of the noise emulator if there is one.
        pub noise: f64,
        pub has_noise_emulator: u64,
        /// The goal's limits, as this wave applies them.
        pub lower: f64,
        pub upper: f64,
    }
}

plain_record! {
    /// A training point, as the other points predict it.
    pub struct LeftOut {
        /// Its first run.
        pub run: u64,
        /// Its output, averaged over replicates.
        pub observed: f64,
        /// The median prediction.
        pub predicted: f64,
        /// The lower end of the 95% interval, after any widening.
        pub lower: f64,
        /// The upper end.
        pub upper: f64,
        /// The error, as a quantile of a standard normal.
        pub score: f64,
    }
}

impl CheckRecord {
    pub fn verdict(&self) -> Verdict {
        Verdict::from_code(self.verdict as i64).unwrap_or(Verdict::Untargeted)
    }
}

layout! {
    read as Reading;
    pub(super) struct Parts<T>(shape: Shape) {
        header: Header = [1],
        settings: Settings = [1],
        state: State = [1],
        batch: Batch = [1],
        #[allow(dead_code, reason = "a reader has no use for it")]
        answered: u64 = [shape.runs_per_wave.div_ceil(64)],
        priors: Cell = [Prior::cells(shape.dim)],
        goals: Goal = [shape.outputs],
        waves: WaveRecord = [shape.stages()],
        checks: CheckRecord = [shape.stages(), shape.outputs],
        marks: Mark = [shape.capacity()],
        inputs: T = [shape.capacity(), shape.dim],
        outputs: T = [shape.capacity(), shape.outputs],
        /// Uniform on what is left. If nothing is, the first is the point nearest to matching.
        samples: T = [shape.samples(), shape.dim],
        /// At that point, each output's prediction and the discrepancy that it needs, if any.
        conflicts: [T; 2] = [shape.outputs],
        left_out: LeftOut = [shape.stages(), shape.outputs, shape.most_points()],
        classifier: u64 = [shape.crashes().block_words::<f64>()],
        /// For each wave and output, the blocks of its emulators.
        emulators: u64 = [shape.words_before(shape.stages())],
    }
}

impl Shape {
    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::<f64>::words(self)
    }
}

impl Object for Study<'_> {
    const TAG: Tag = Tag::new::<f64>(b"wav");
    const NAME: &'static str = "a history-matching study";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        Shape::from_extents(extents)
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, state) =
            (Batch::check(file, shape.runs_per_wave)?, file.record::<State>("state")?);
        file.require("settings", |settings: Settings| settings.checked(shape, 0).is_ok())?;
        file.require("state", |State { next, fitted, last, imported, stop, .. }: State| {
            last <= shape.waves as u64
                && last + u64::from(batch.is_open()) <= shape.waves as u64
                && next <= fitted
                && fitted <= last + 1
                && imported <= batch.runs.min(shape.imported as u64)
                && batch.runs <= imported + last * shape.runs_per_wave as u64
                && Stop::from_code(stop as i64).is_ok()
                && (0.0..=1.0).contains(&state.crash_rate)
        })?;
        Prior::check_file(file, "priors", true)?;
        file.require("goals", |goal: Goal| goal.check().is_ok())?;
        file.require("waves", |wave: WaveRecord| {
            let shares = [wave.lost, wave.match_share, wave.disputed]
                .iter()
                .all(|p| (0.0..=1.0).contains(p));
            shares && wave.log_volume <= 0.0 && wave.variance >= 0.0 && wave.caution >= 0.0
        })?;
        file.require("checks", |check: CheckRecord| {
            check.verdict <= Verdict::ALL.len() as u64
                && check.validated <= check.points
                && check.points <= shape.most_points() as u64
                && [check.widening, check.noise].iter().all(|x| x.is_finite() && *x >= 0.0)
        })?;
        let (mut run, mut wave) = (0, 0);
        file.require("marks", |mark: Mark| {
            let in_order = run >= batch.runs || (wave..=state.last).contains(&mark.wave);
            (run, wave) = (run + 1, mark.wave);
            in_order
        })?;
        file.require("left_out", |point: LeftOut| point.run < shape.capacity() as u64)?;
        // An emulator's counts are small, so they too are finite when they are read as reals.
        file.require_finite::<f64>(&["inputs", "samples", "classifier", "emulators"])?;
        check_headers(file, shape)
    }
}

/// Refuses emulators whose headers are not those of their slots. An empty slot has none.
fn check_headers(file: &Archive<'_>, shape: Shape) -> Result<()> {
    let mut slots = (0..shape.stages()).flat_map(|wave| {
        let kinds = [shape.emulator(wave), shape.noise(wave)];
        let kinds = kinds.into_iter().take(1 + usize::from(shape.is_stochastic()));
        kinds.cycle().take(shape.outputs * (1 + usize::from(shape.is_stochastic())))
    });
    let mut lines_left = 0;
    file.require("emulators", |line: [u64; 8]| {
        if lines_left > 0 {
            lines_left -= 1;
            return true;
        }
        slots.next().is_some_and(|slot| {
            lines_left = slot.block_words::<f64>() / line.len() - 1;
            line[0] == 0 || read_header(&line) == Some(slot)
        })
    })?;
    let (header, most) = (file.record::<[u64; 8]>("classifier")?, shape.crashes());
    let fits = |found: gp::Shape| {
        found == gp::Shape { capacity: found.capacity.min(most.capacity), ..most }
    };
    file.require("state", |state: State| {
        state.classified == 0 || read_header(&header).is_some_and(fits)
    })
}

fn read_header(line: &[u64; 8]) -> Option<gp::Shape> {
    gp::Gp::<f64>::shape_in("file", bytemuck::cast_ref(line)).ok()
}
