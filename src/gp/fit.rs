//! Fitting: check the data, search, then condition. The emulator is built in scratch and copied
//! out at the end, so a refused fit leaves the block as it was.

use super::block::{Parts, Variances};
use super::condition::{extremes, least_nugget};
use super::features::Feature;
use super::output::Output;
use super::surface::Estimates;
use super::{Contents, ESTIMATE, Gp, Kernel, Options, Shape, Tile, likelihood, ripple, search};
use crate::error::{Fact, check_count, check_length};
use crate::memory::{Object, layout};
use crate::real::check_finite;
use crate::rng::{Purpose, Stream};
use crate::simd::Watch;
use crate::{Level, Result, Workspace, ensure, error};

/// The widest and narrowest spread of an input or output whose square is safe to work with.
pub(super) const SPREADS: core::ops::RangeInclusive<f64> = 1e-120..=1e120;
/// The share of the outputs' spread by which jitter may move the emulator off a run.
pub(super) const LARGEST_MISS: f64 = 1e-3;

layout! {
    pub(super) struct Scratch(shape: Shape) {
        block: u64 = [shape.block_words::<f64>()],
        likelihood: u64 = [likelihood::Scratch::words(shape)],
        search: u64 = [search::Scratch::words(shape)],
        ripple: u64 = [ripple::Scratch::words(shape)],
    }
}

impl Shape {
    /// Scratch for [`Gp::fit`]: a little more than the block. It is enough for every other call
    /// but those on the joint posterior and exports.
    pub const fn fit_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }
}

impl<'m> Gp<'m, f64> {
    /// Fits an emulator to the outputs `y` at the columns of `x`, by marginal likelihood.
    ///
    /// It costs n³ operations for each of about ten steps, and more if the outputs are noisy. It refuses data that leave the trend
    /// undetermined, and runs that contradict each other when the nugget is stated to be 0.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options<'_>,
        x: &[f64],
        y: &[f64],
    ) -> Result<Self> {
        check_count("the number of runs", y.len() as u64, 1, shape.capacity.max(1))?;
        let (level, watch, words) = (work.level, work.watch, Self::fit_in(block, shape.check()?)?);
        let scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        block[..words].copy_from_slice(scratch.fit((level, watch), shape, options, 0.0, (x, y))?);
        Self::view(block)
    }
}

impl<'s> Scratch<'s> {
    /// Builds the block, with a nugget and jitter that are at least `floor` of the variance.
    pub fn fit(
        self,
        (level, watch): (Level, Watch<'_>),
        shape: Shape,
        options: &Options<'_>,
        floor: f64,
        (x, y): (&[f64], &[f64]),
    ) -> Result<&'s [u64]> {
        check_data(shape, options, x, y)?;
        Gp::<f64>::create(self.block, shape.extents())?;
        let mut parts = Parts::carve(self.block, shape);
        parts.take_data(options, x, y)?;
        let first_kernel =
            if options.kernel == Kernel::Automatic { Kernel::Matern52 } else { options.kernel };
        parts.rescale(level, first_kernel);
        if let Some(term) = parts.dependent_term(level) {
            return Err(error!(
                Numerical,
                "input {} is constant or a mix of earlier ones, so its linear trend is undetermined",
                Fact::Index(term.saturating_sub(1))
            ));
        }
        // Wherever something is estimated, the search had this much jitter, so the result does too.
        let searched = parts.stated.contains(&ESTIMATE) || shape.tries_transforms(options);
        let floor = if searched { floor.max(least_nugget(y.len())) } else { floor };
        let mut likelihood = likelihood::Scratch::carve(self.likelihood, shape);
        let estimates =
            search::run((level, watch), self.block, &mut likelihood, self.search, options, floor)?;
        watch.check()?;

        let mut tile = Tile::carve(likelihood.tile, shape);
        let mut parts = Parts::carve(self.block, shape);
        let kernel = Kernel::from_code(parts.summary[0].kernel as i64)?;
        parts.finish(level, kernel, estimates, floor, &mut tile)?;
        if shape.is_flexible() {
            let activity = &mut likelihood.slopes.as_flattened_mut()[..shape.dim];
            Gp::view(self.block)?.find_activity(level, likelihood.tile, activity);
            let features = Parts::carve(self.block, shape).features;
            for (record, &activity) in features.iter_mut().zip(&*activity) {
                *record = Feature { activity, ..Feature::read(record) }.record();
            }
        }
        if shape.tries_transforms(options) && options.nugget == ESTIMATE {
            let memory = ripple::Scratch::carve(self.ripple, shape);
            let found = Gp::view(self.block)?.finds_ripple(level, likelihood.tile, memory);
            Output::mark_ripple(Parts::carve(self.block, shape).output, found);
        }
        Ok(self.block)
    }
}

fn check_data(shape: Shape, options: &Options<'_>, x: &[f64], y: &[f64]) -> Result<()> {
    ensure!(shape.contents == Contents::Full, Value, "only an export can leave out the factor");
    options.check(shape.dim)?;
    check_length("x", x.len(), y.len() * shape.dim)?;
    check_finite("x", x)?;
    check_finite("y", y)?;
    let estimating = [options.variance, options.nugget]
        .iter()
        .chain(options.lengthscale)
        .any(|&v| v == ESTIMATE);
    let needed = shape.terms() + usize::from(estimating);
    ensure!(
        y.len() >= needed,
        Shape,
        "there are {} runs, but the trend and the estimated hyperparameters need at least {}",
        y.len(),
        needed
    );
    Ok(())
}

impl Parts<'_, f64> {
    fn take_data(&mut self, options: &Options<'_>, x: &[f64], y: &[f64]) -> Result<()> {
        let dim = self.scale.len();
        self.summary[0].runs = y.len() as u64;
        self.x[..x.len()].copy_from_slice(x);
        self.y[..y.len()].copy_from_slice(y);
        self.stated[dim..].copy_from_slice(&[options.variance, options.nugget]);
        for (input, &stated) in options.lengthscale.iter().cycle().take(dim).enumerate() {
            let (lower, upper) = extremes(x[input..].iter().step_by(dim));
            ensure!(
                lower == upper || SPREADS.contains(&(upper - lower)),
                Value,
                "input {} spans {}, which is outside 1e-120 to 1e120; rescale it",
                Fact::Index(input),
                upper - lower
            );
            (self.lower[input], self.upper[input]) = (lower, upper);
            self.centre[input] = 0.5 * lower + 0.5 * upper;
            self.stated[input] = stated;
            self.lengthscale[input] = if stated == ESTIMATE { self.span(input) } else { stated };
            let lengths = (upper - lower) / self.lengthscale[input];
            ensure!(
                lower == upper || (1e-50..=1e50).contains(&lengths),
                Value,
                "input {} spans {} length scales, which is outside 1e-50 to 1e50",
                Fact::Index(input),
                lengths
            );
        }
        // The search starts on the leading runs, so they must be a fair sample of a sorted table.
        let mut stream = Stream::keyed(0, Purpose::Restart, 0);
        for row in 0..y.len() {
            self.order[row] = row as u32;
            self.order.swap(row, stream.below(row + 1));
        }
        let spread = self.offset_and_spread().1;
        let usable = spread == 0.0 || SPREADS.contains(&spread);
        ensure!(usable, Value, "y spans {}, which is outside 1e-120 to 1e120; rescale it", spread);
        Ok(())
    }

    /// The range of an input, or a stand-in if it never varies.
    pub fn span(&self, input: usize) -> f64 {
        let (lower, upper) = (self.lower[input], self.upper[input]);
        if upper > lower { upper - lower } else { upper.abs().clamp(1.0, *SPREADS.end()) }
    }

    /// Conditions on every run, with as little jitter as works.
    fn finish(
        &mut self,
        level: Level,
        kernel: Kernel,
        Estimates { variance, nugget }: Estimates,
        floor: f64,
        tile: &mut Tile<'_, f64>,
    ) -> Result<()> {
        self.rescale(level, kernel);
        self.pivot(level, kernel, tile);
        let relative = nugget / variance;
        ensure!(
            relative <= 1e30,
            Value,
            "the nugget is {} times the variance; the limit is 1e30",
            relative
        );
        let mut diagonal = relative.max(floor);
        while !self.factorise(level, kernel, diagonal, tile) {
            diagonal = (10.0 * diagonal).max(least_nugget(self.runs()));
            ensure!(
                diagonal < 1e-3,
                Numerical,
                "the runs' correlation matrix cannot be factorised"
            );
        }
        self.solve(level);
        self.invert_squares();
        let (jitter, estimated) = (diagonal - relative, self.stated.last() == Some(&ESTIMATE));
        let exporting = floor > least_nugget(self.runs());
        if !estimated && !exporting {
            let (run, weight) = self.heaviest_run();
            self.check_miss(run, jitter * weight)?;
        }
        let unexplained =
            if estimated { nugget } else { 0.0 } + if exporting { jitter * variance } else { 0.0 };
        Variances { process: variance, nugget, jitter: jitter * variance, unexplained }
            .write(self.variances);
        Ok(())
    }

    /// The run with the largest weight in the mean, and that weight's size. Times the relative
    /// jitter, it is how far jitter moves the emulator off that run.
    pub fn heaviest_run(&self) -> (usize, f64) {
        let weights = self.order.iter().zip(&self.weights.as_flattened()[..self.runs()]);
        let runs = weights.map(|(&run, weight)| (run as usize, weight.abs()));
        runs.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a })
    }

    /// How far jitter may move the emulator off a run.
    pub fn largest_miss(&self) -> f64 {
        let (offset, spread) = self.offset_and_spread();
        LARGEST_MISS * spread + 8.0 * f64::EPSILON * offset.abs()
    }

    /// Refuses to let jitter do a nugget's work, which would hide a real misfit.
    pub fn check_miss(&self, run: usize, miss: f64) -> Result<()> {
        ensure!(
            miss <= self.largest_miss(),
            Numerical,
            "run {} contradicts its neighbours by {}, which needs a larger or an estimated nugget",
            Fact::Index(run),
            miss
        );
        Ok(())
    }
}
