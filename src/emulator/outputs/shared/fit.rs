//! Fitting outputs that share a factor, by their joint marginal likelihood.

use super::super::{check_runs, row_of, set_row};
use super::likelihood::{self, Likelihood};
use super::{Own, Shape, Shared};
use crate::emulator::{Emulator, kinds::Kind};
use crate::error::Fact;
use crate::field::{Correlation, SIZES};
use crate::gp::{self, ESTIMATE, Gp, Kernel, Trend};
use crate::memory::{Object, check_room, layout};
use crate::optim::Search;
use crate::real::{check_finite, check_option};
use crate::{Result, Workspace, ensure};
use libm::{exp, log};

/// Starting length scales, as multiples of √dim spans, with their relative nuggets.
const STARTS: [(f64, f64); 3] = [(0.6, 1e-7), (0.1, 1e-4), (0.4, 0.1)];
/// The limit on `(span / length scale)²`, and on its reciprocal.
const ROUGHEST: f64 = 1e6;
/// Of the relative nugget. It makes the runs as good as independent.
const LARGEST_NUGGET: f64 = 1e4;

/// How to fit outputs that share a factor. Each output's variance is always estimated.
#[derive(Clone, Copy, Debug)]
pub struct SharedOptions<'a> {
    /// The correlation function. The default, `Automatic`, takes the likeliest.
    pub kernel: Kernel,
    /// As in [`gp::Options`].
    pub lengthscale: &'a [f64],
    /// The noise's variance over the process variance, or [`ESTIMATE`], which is the default.
    pub nugget: f64,
}

impl Default for SharedOptions<'_> {
    fn default() -> Self {
        Self { kernel: Kernel::Automatic, lengthscale: &[ESTIMATE], nugget: ESTIMATE }
    }
}

/// The shapes of the composite's own object, and of its part.
const fn shapes(given: gp::Shape, runs: usize, outputs: usize) -> (Shape, gp::Shape) {
    let trend = match given.terms() {
        0 => Trend::Zero,
        1 => Trend::Constant,
        _ => Trend::Linear,
    };
    (
        Shape { dim: given.dim, outputs, runs, terms: given.terms() },
        gp::Shape::new(given.dim, runs, trend),
    )
}

layout! {
    struct Scratch(shapes: (Shape, gp::Shape)) {
        unit: u64 = [shapes.1.block_words::<f64>()],
        zeros: f64 = [shapes.0.runs],
        centre: f64 = [shapes.0.dim],
        span: f64 = [shapes.0.dim],
        lengthscale: f64 = [shapes.0.dim],
        /// Each output's offset and spread.
        scales: [f64; 2] = [shapes.0.outputs],
        best: f64 = [shapes.0.dim + 1],
        search: u64 = [Search::words(shapes.0.dim + 1)],
        likelihood: u64 = [likelihood::Scratch::words(shapes.0)],
    }
}

impl<'m> Shared<'m> {
    /// The block that [`Self::fit`] needs, and its scratch, which is enough for every later call but
    /// the joint ones.
    pub fn fit_words(shape: gp::Shape, outputs: usize) -> Result<(usize, usize)> {
        let shapes @ (own, unit) = shapes(shape.check()?, shape.capacity, outputs);
        Self::read_shape(&own.extents())?;
        let scratch = Workspace::padded(Scratch::words(shapes)).max(Self::outline(own).scratch);
        let block = Own::<f64>::words(own).saturating_add(unit.block_words::<f64>());
        Ok((block, scratch.saturating_add(unit.fit_words())))
    }

    /// Fits every row of `y`, which has a column of outputs for each column of `x`. A step of the
    /// search costs about n³ + 3n²p operations for n runs of p outputs.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: gp::Shape,
        options: &SharedOptions<'_>,
        x: &[f64],
        y: &[f64],
    ) -> Result<Emulator<'m>> {
        let (level, (runs, outputs)) = (work.level, check_runs(shape.check()?, x, y)?);
        check_finite("y", y)?;
        let (block_words, scratch_words) =
            Self::fit_words(gp::Shape { capacity: runs, ..shape }, outputs)?;
        let shapes @ (shape, unit_shape) = shapes(shape, runs, outputs);
        options.check(shape)?;
        check_room(block, block_words)?;
        work.require(scratch_words)?;
        let (own, mut work) = work.split(Scratch::words(shapes))?;
        let mut scratch = Scratch::carve(own, shapes);
        let memory = likelihood::Scratch::carve(core::mem::take(&mut scratch.likelihood), shape);
        let correlation = Correlation::Matern52;
        let mut likelihood = Likelihood {
            level,
            watch: work.watch,
            shape,
            correlation,
            nugget: 0.0,
            jitter: 0.0,
            scratch: memory,
        };
        let mut fit_unit = |scratch: &mut Scratch<'_>, kernel, nugget| {
            let lengthscale = &*scratch.lengthscale;
            let options =
                gp::Options { kernel, lengthscale, variance: 1.0, nugget, ..Default::default() };
            scratch.zeros.fill(0.0);
            let unit = Gp::fit(scratch.unit, &mut work, unit_shape, &options, x, scratch.zeros)?;
            Ok(unit.nugget() + unit.jitter())
        };
        scratch.take_inputs(&mut likelihood, options, x);
        // This refuses whatever is wrong with the inputs, before the search can meet it.
        fit_unit(&mut scratch, Kernel::Matern52, 1.0)?;
        scratch.take_outputs(&mut likelihood, y)?;
        let kernel = scratch.search(&mut likelihood, options)?;
        likelihood.watch.check()?;
        let nugget = exp(scratch.best[shape.dim]);
        likelihood.nugget = fit_unit(&mut scratch, kernel, nugget)?;
        place(x, (scratch.centre, scratch.lengthscale), likelihood.scratch.z);
        ensure!(
            likelihood.condition().is_finite(),
            Numerical,
            "some runs contradict their neighbours, which needs a larger or an estimated nugget"
        );
        Self::create(block, shape.extents())?;
        let (own, rest) = block.split_at_mut(Own::<f64>::words(shape));
        rest[..scratch.unit.len()].copy_from_slice(scratch.unit);
        scratch.write(&likelihood, y, Own::carve(own, shape));
        Emulator::view(block)
    }
}

impl Shape {
    fn extents(self) -> [u64; 7] {
        [self.dim, self.outputs, self.runs, self.terms, 0, 0, 0].map(|extent| extent as u64)
    }
}

impl SharedOptions<'_> {
    fn check(&self, Shape { dim, runs, terms, .. }: Shape) -> Result<()> {
        let Self { lengthscale, nugget, .. } = *self;
        gp::Options { lengthscale, nugget, ..Default::default() }.check(dim)?;
        check_option("nugget", nugget, nugget <= 1e30, "at most 1e30")?;
        ensure!(
            runs > terms,
            Shape,
            "there are {} runs, but the trend and variances need {}",
            runs,
            terms + 1
        );
        Ok(())
    }

    fn stated(&self, input: usize) -> Option<f64> {
        Some(self.lengthscale[input % self.lengthscale.len()]).filter(|&length| length != ESTIMATE)
    }
}

/// Writes `(x − centre) / unit`, with all runs of each input in turn.
fn place(x: &[f64], (centre, unit): (&[f64], &[f64]), out: &mut [f64]) {
    for (input, column) in out.chunks_exact_mut(x.len() / centre.len()).enumerate() {
        let values = row_of(x, centre.len(), input);
        column.iter_mut().zip(values).for_each(|(to, x)| *to = (x - centre[input]) / unit[input]);
    }
}

impl Scratch<'_> {
    fn take_inputs(
        &mut self,
        likelihood: &mut Likelihood<'_>,
        options: &SharedOptions<'_>,
        x: &[f64],
    ) {
        for input in 0..likelihood.shape.dim {
            let values = row_of(x, likelihood.shape.dim, input);
            let (low, high) =
                (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
            self.centre[input] = 0.5 * low + 0.5 * high;
            // An input that never varies has a stand-in. One out of range is refused for its span.
            self.span[input] = if high > low { high - low } else { high.abs().max(1.0) };
            let usable = self.span[input].clamp(*SIZES.start(), *SIZES.end());
            self.lengthscale[input] = options.stated(input).unwrap_or(usable);
        }
        place(x, (self.centre, self.span), likelihood.scratch.x);
    }

    /// Scales each output to a spread of 1, and finds those that the trend alone fits.
    fn take_outputs(&mut self, likelihood: &mut Likelihood<'_>, y: &[f64]) -> Result<()> {
        let (shape @ Shape { runs, outputs, terms, .. }, scratch) =
            (likelihood.shape, &mut likelihood.scratch);
        scratch.data.fill(0.0);
        let mut columns =
            scratch.data.chunks_exact_mut(shape.weights()).map(|column| &mut column[..runs]);
        for (term, column) in columns.by_ref().take(terms).enumerate() {
            match term.checked_sub(1) {
                Some(input) => column.copy_from_slice(&scratch.x[input * runs..][..runs]),
                None => column.fill(1.0),
            }
        }
        for (output, column) in columns.enumerate() {
            let offset = if terms > 0 { y[output] } else { 0.0 };
            let values = row_of(y, outputs, output).map(|y| y - offset);
            let spread = values.clone().fold(0.0, |top, value| value.abs().max(top));
            let (usable, place) = (spread == 0.0 || SIZES.contains(&spread), Fact::Index(output));
            ensure!(
                usable,
                Value,
                "output {} spans {}, which is outside 1e-120 to 1e120",
                place,
                spread
            );
            self.scales[output] = [offset, spread];
            column
                .iter_mut()
                .zip(values)
                .for_each(|(to, value)| *to = value / spread.max(*SIZES.start()));
        }
        scratch.z.copy_from_slice(scratch.x);
        scratch.counts.fill(0.0);
        likelihood.nugget = LARGEST_NUGGET;
        likelihood.condition();
        let likelihood::Scratch { counts, quadratics, .. } = &mut likelihood.scratch;
        for ((counts, quadratic), [offset, spread]) in
            counts.iter_mut().zip(&**quadratics).zip(&*self.scales)
        {
            let residual = spread * libm::sqrt(quadratic * LARGEST_NUGGET / runs as f64);
            *counts = f64::from(residual > 1e-14 * (spread + offset.abs()));
        }
        Ok(())
    }

    /// Leaves the best variables in `best` and `lengthscale`, and returns their kernel.
    fn search(
        &mut self,
        likelihood: &mut Likelihood<'_>,
        options: &SharedOptions<'_>,
    ) -> Result<Kernel> {
        let Shape { dim, runs, .. } = likelihood.shape;
        let (mut search, floor) =
            (Search::carve(self.search, dim + 1), (2e-15 * runs as f64).max(1e-12));
        for (input, x) in likelihood.scratch.x.chunks_exact(runs).enumerate() {
            let pinned = 2.0 * log(self.span[input] / self.lengthscale[input]);
            let free = options.stated(input).is_none() && x.iter().any(|&x| x != 0.0);
            (search.lower[input], search.upper[input]) =
                if free { (-log(ROUGHEST), log(ROUGHEST)) } else { (pinned, pinned) };
        }
        (search.lower[dim], search.upper[dim], likelihood.jitter) = match options.nugget {
            ESTIMATE => (log(floor), log(LARGEST_NUGGET), 0.0),
            stated => (log(stated.max(floor)), log(stated.max(floor)), (floor - stated).max(0.0)),
        };
        let place_start = |variables: &mut [f64], (length, nugget): (f64, f64)| {
            variables.fill(-log(length * length * dim as f64));
            variables[dim] = log(nugget);
        };
        // One kernel has every start, and each of the others sets out from the best so far.
        let named = Some(options.kernel).filter(|&kernel| kernel != Kernel::Automatic);
        let first = named.unwrap_or(Kernel::Matern52);
        let others = Kernel::ALL.iter().filter(|&&kernel| named.is_none() && kernel != first);
        let trials =
            STARTS.map(|start| (first, Some(start))).into_iter().chain(others.map(|&k| (k, None)));
        let (mut leader, tolerance) = ((f64::INFINITY, first), 1e-4 * runs as f64);
        place_start(search.x, STARTS[0]);
        search.confine();
        self.best.copy_from_slice(search.x);
        for (kernel, start) in trials {
            if !likelihood.scratch.counts.contains(&1.0) {
                break;
            }
            search.x.copy_from_slice(self.best);
            start.into_iter().for_each(|start| place_start(search.x, start));
            likelihood.correlation = Correlation::from_code(kernel as i64)?;
            let value = search.minimise(likelihood, tolerance).0.value;
            if value < leader.0 - tolerance {
                self.best.copy_from_slice(search.x);
                leader = (value, kernel);
            }
        }
        for input in (0..dim).filter(|&input| search.lower[input] < search.upper[input]) {
            self.lengthscale[input] = self.span[input] * exp(-0.5 * self.best[input]);
        }
        likelihood.correlation = Correlation::from_code(leader.1 as i64)?;
        Ok(leader.1)
    }

    fn write(&self, likelihood: &Likelihood<'_>, y: &[f64], own: Own<'_, f64>) {
        let (shape @ Shape { runs, outputs, terms, .. }, found) =
            (likelihood.shape, &likelihood.scratch);
        own.centre.copy_from_slice(self.centre);
        own.z.copy_from_slice(found.z);
        own.y.copy_from_slice(y);
        // The posterior mean of the variance, under a flat prior on its logarithm.
        let freedom = (runs - terms).saturating_sub(2).max(1) as f64;
        for (output, column) in found.solved.chunks_exact(shape.weights()).skip(terms).enumerate() {
            let [offset, spread] = self.scales[output];
            own.variances[output] = spread * spread * found.quadratics[output] / freedom;
            let weights =
                column.iter().enumerate().map(|(at, weight)| match at.checked_sub(runs) {
                    None => spread * weight,
                    Some(0) => spread * weight + offset,
                    Some(term) => {
                        spread * weight * (self.lengthscale[term - 1] / self.span[term - 1])
                    }
                });
            set_row(own.weights, outputs, output, weights);
        }
    }
}
