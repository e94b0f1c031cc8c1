//! Fitting: check the rows, set aside the redundant, search, then condition. The emulator is built
//! in scratch and copied out at the end, so a refused fit leaves the block as it was.

use super::block::{Knowledge, Parts, rows_in};
use super::condition::{Measures, Misfit};
use super::prior::check_smoothness;
use super::redundancy::{Structure, contradiction, measure_basis, most_strained};
use super::surface::{self, Failure, Surface};
use super::tiles::Form;
use super::{Functionals, Informed, Shape, search};
use crate::error::{Fact, check_length};
use crate::gp::condition::{extremes, least_nugget};
use crate::gp::{ESTIMATE, Kernel, Options, Trend};
use crate::memory::{Object, layout};
use crate::real::check_not_negative;
use crate::{Error, Result, Workspace, ensure, error};

/// A limit of this size or more is no limit.
pub const UNBOUNDED: f64 = 1e300;
/// Spans and spreads outside this range could overflow in a covariance of derivatives.
const SCALES: core::ops::RangeInclusive<f64> = 1e-100..=1e100;

/// All that is known of the function. An empty array stands for its default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Information<'a> {
    /// What it is known of.
    pub rows: Functionals<'a>,
    /// How many of the leading rows are runs, which share the nugget.
    pub runs: usize,
    /// Each row's value, or its lower limit.
    pub y: &'a [f64],
    /// Each row's upper limit; by default `y`, which makes it an equality.
    pub y_upper: &'a [f64],
    /// The variance of each equality's own noise; 0 by default.
    pub noise: &'a [f64],
}

impl Information<'_> {
    /// The shape of its emulator.
    pub fn shape(&self, trend: Trend) -> Shape {
        let (dim, rows, terms) = (self.rows.dim, self.rows.rows(), self.rows.terms());
        let bounds = self.y.iter().zip(self.y_upper).filter(|(low, high)| low < high).count();
        let basis = self.rows.basis.len() / rows.max(1);
        Shape { dim, rows, terms, runs: self.runs, bounds, basis, trend }
    }

    fn check(&self, shape: Shape) -> Result<()> {
        self.rows.check(shape.basis)?;
        check_length("y", self.y.len(), self.rows.rows())?;
        for (name, values) in [("y_upper", self.y_upper), ("noise", self.noise)] {
            check_length(name, values.len(), if values.is_empty() { 0 } else { self.y.len() })?;
        }
        check_not_negative("noise", self.noise)?;
        let own = self.shape(shape.trend);
        let room = own.bounds <= shape.bounds;
        ensure!(
            room,
            Shape,
            "bounds is {}, but {} rows are inequalities",
            shape.bounds,
            own.bounds
        );
        let same = Shape { bounds: shape.bounds, ..own } == shape;
        ensure!(same, Shape, "the shape is not that of the information");
        for index in 0..shape.rows {
            let (Knowledge { low, high, noise, .. }, row) =
                (self.knowledge(index), Fact::Index(index));
            let possible = low < high || (low == high && low.is_finite());
            ensure!(possible, Value, "row {} cannot lie between {} and {}", row, low, high);
            if low < high {
                ensure!(
                    index >= shape.runs,
                    Value,
                    "row {} is a run, so it must be an equality",
                    row
                );
                ensure!(
                    noise == 0.0,
                    Value,
                    "row {} is an inequality, so it cannot have noise",
                    row
                );
            }
        }
        Ok(())
    }

    fn knowledge(&self, row: usize) -> Knowledge {
        let limit = |y: f64| if y.abs() >= UNBOUNDED { f64::INFINITY.copysign(y) } else { y };
        let (low, high) =
            (limit(self.y[row]), limit(*self.y_upper.get(row).unwrap_or(&self.y[row])));
        Knowledge {
            low,
            high,
            noise: self.noise.get(row).copied().unwrap_or(0.0),
            ..Knowledge::default()
        }
    }
}

layout! {
    struct Scratch(shape: Shape) {
        surface: u64 = [surface::Scratch::words(shape)],
        search: u64 = [search::Scratch::words(shape)],
        per_basis: f64 = [shape.basis],
    }
}

impl Shape {
    /// Scratch for [`Informed::fit`]. It is enough for every other call but the joint ones.
    pub const fn fit_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }
}

impl<'m> Informed<'m> {
    /// Fits an emulator to all of the information, by its marginal likelihood.
    ///
    /// It refuses rows that contradict each other, derivatives that the kernel lacks, and
    /// equalities that leave the coefficients undetermined.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options<'_>,
        information: &Information<'_>,
    ) -> Result<Self> {
        let shape = shape.check()?;
        information.check(shape)?;
        options.check(shape.dim)?;
        let kernel = match options.kernel {
            Kernel::Automatic => check_smoothness(Kernel::Matern52, &information.rows)
                .map_or(Kernel::SquaredExponential, |()| Kernel::Matern52),
            named => named,
        };
        check_smoothness(kernel, &information.rows)?;
        let (level, watch, words) = (work.level, work.watch, Self::fit_in(block, shape)?);
        let memory = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        let scratch = surface::Scratch::carve(memory.surface, shape);
        Self::create(scratch.block, shape.extents())?;
        let estimable = shape.runs > 0 || options.nugget != ESTIMATE;
        let options = Options { nugget: if estimable { options.nugget } else { 0.0 }, ..*options };
        let (spread, offset, bounds, misfit) = (1.0, 0.0, 0, Misfit::default());
        let mut surface = Surface {
            level,
            watch,
            shape,
            options,
            kernel,
            scratch,
            spread,
            offset,
            bounds,
            misfit,
        };

        surface.parts().store(information);
        surface.measure_inputs()?;
        surface.simplify(memory.per_basis)?;
        surface.measure_values()?;
        let mut search = search::Scratch::carve(memory.search, shape);
        search.best.fill(0.0);
        let mut stated = options.lengthscale.iter().chain([&options.variance, &options.nugget]);
        let searching = stated.any(|&value| value == ESTIMATE);
        surface.check_determined(search.best, searching)?;
        surface.parts().summary[0].jitter = if searching { least_nugget(shape.rows) } else { 0.0 };
        let converged = !searching || search::run(&mut surface, &mut search, &information.rows);
        watch.check()?;
        surface.parts().summary[0].converged = converged.into();
        if !surface.finish(search.best)? {
            return Err(surface.blame(search.best));
        }
        block[..words].copy_from_slice(surface.scratch.block);
        Self::view(block)
    }
}

impl Parts<'_, f64> {
    fn store(&mut self, information: &Information<'_>) {
        fn copy<T: Copy>(to: &mut [T], given: &[T], default: T) {
            if given.is_empty() { to.fill(default) } else { to.copy_from_slice(given) }
        }
        let rows = &information.rows;
        copy(self.counts, rows.counts, 1);
        copy(self.weight, rows.weight, 1.0);
        copy(self.order, rows.order, 0);
        copy(self.mean, rows.mean, 0.0);
        copy(self.basis, rows.basis, 0.0);
        self.x.copy_from_slice(rows.x);
        for (term, upper) in
            rows.iter().flat_map(|row| row.terms()).zip(self.x_upper.chunks_mut(rows.dim))
        {
            upper.iter_mut().enumerate().for_each(|(input, upper)| *upper = term.upper(input));
        }
        self.knowledge
            .iter_mut()
            .enumerate()
            .for_each(|(row, to)| *to = information.knowledge(row));
        self.summary[0].has_mean = (!rows.mean.is_empty()).into();
    }
}

impl Surface<'_> {
    /// Finds each input's span over all rows, and its range over the equalities.
    fn measure_inputs(&mut self) -> Result<()> {
        let (dim, parts) = (self.shape.dim, Parts::<f64>::carve(self.scratch.block, self.shape));
        let rows = rows_in!(parts);
        for input in 0..dim {
            let all = parts.x[input..]
                .iter()
                .step_by(dim)
                .chain(parts.x_upper[input..].iter().step_by(dim));
            let (low, high) = extremes(all);
            let span = if low < high { high - low } else { high.abs().max(1.0) };
            let (place, stated) = (Fact::Index(input), self.options.lengthscale);
            let template = "input {} spans {}, which is outside 1e-100 to 1e100; rescale it";
            ensure!(SCALES.contains(&span), Value, template, place, span);
            let length = stated[input % stated.len()];
            let usable = length == ESTIMATE || (1e-30..=1e30).contains(&(span / length));
            let template = "input {} spans {} length scales, which is outside 1e-30 to 1e30";
            ensure!(usable, Value, template, place, span / length);
            (self.scratch.span[input], parts.centre[input]) = (span, 0.5 * low + 0.5 * high);

            let equalities =
                rows.iter().zip(&*parts.knowledge).filter(|(_, known)| known.is_equality());
            let ends =
                equalities.flat_map(|(row, _)| row.terms()).map(|t| (t.x[input], t.upper(input)));
            let range = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            (parts.lower[input], parts.upper[input]) = range.unwrap_or((low, high));
        }
        Ok(())
    }

    /// Sets aside the redundant rows, and refuses those that contradict each other outright.
    fn simplify(&mut self, per_basis: &mut [f64]) -> Result<()> {
        let (shape, scratch) = (self.shape, &mut self.scratch);
        let parts = Parts::<f64>::carve(scratch.block, shape);
        measure_basis(parts.basis, per_basis);
        let (structure, rows) = (Structure { span: scratch.span, per_basis }, rows_in!(parts));
        for (index, row) in rows.iter().enumerate() {
            let size = libm::sqrt(structure.of_functions(row, row).clamp(0.0, f64::INFINITY));
            let template = "row {} is too large or too small to compute with; rescale it";
            ensure!(size == 0.0 || SCALES.contains(&size), Value, template, Fact::Index(index));
            scratch.size[index] = size;
        }
        structure.merge_bounds(&rows, parts.knowledge)?;
        let noisy = if self.options.nugget == 0.0 { 0 } else { shape.runs };
        let memory =
            (parts.factor, Measures::carve(scratch.measures, shape).residual, &mut *scratch.strain);
        structure.set_aside(self.level, (&rows, parts.knowledge, noisy), memory)?;
        self.bounds = parts.knowledge.iter().filter(|known| known.is_bound()).count();
        Ok(())
    }

    /// Finds the size of function that the known values call for.
    fn measure_values(&mut self) -> Result<()> {
        let parts = Parts::<f64>::carve(self.scratch.block, self.shape);
        let all = rows_in!(parts);
        let rows = all.iter().zip(&*parts.knowledge).zip(&*self.scratch.size);
        let rows = rows.filter(|&((_, known), &size)| size > 0.0 && known.redundant == 0);
        let values = rows.clone().filter_map(|((row, known), _)| {
            let form = Some(Form::of(row))
                .filter(|form| form.code == Form::VALUE && known.is_equality())?;
            Some((known.low - row.mean()) / form.weight).filter(|_| self.shape.trend != Trend::Zero)
        });
        let middle = values.map(|y| (y, y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let offset = middle.map_or(0.0, |(low, high)| 0.5 * low + 0.5 * high);
        let gaps = rows.map(|((row, known), size)| {
            let expected = row.mean() + offset * row.trend(0, parts.centre);
            (expected.max(known.low).min(known.high) - expected).abs() / size
        });
        let spread = gaps.fold(0.0, f64::max);
        let usable = spread == 0.0 || SCALES.contains(&spread);
        ensure!(usable, Value, "y spans {}, which is outside 1e-100 to 1e100; rescale it", spread);
        let stand_in = if offset == 0.0 { 1.0 } else { offset.abs().clamp(1e-100, 1e100) };
        (self.spread, self.offset) = (if spread > 0.0 { spread } else { stand_in }, offset.abs());
        Ok(())
    }

    /// Refuses equalities that are too few, or that cannot tell the basis functions apart.
    fn check_determined(&mut self, point: &[f64], searching: bool) -> Result<()> {
        let (level, shape) = (self.level, self.shape);
        let count = self.parts().knowledge.iter().filter(|known| known.is_equality()).count();
        let needed = shape.coefficients() + usize::from(searching);
        let template =
            "there are {} equalities, but the coefficients and estimated hyperparameters need {}";
        ensure!(count >= needed, Shape, template, count, needed);
        self.place(point);
        let Some(term) = self.parts().dependent_function(level, shape) else { return Ok(()) };
        Err(match (term.checked_sub(shape.trend_terms()), term.checked_sub(1)) {
            (Some(function), _) => error!(
                Numerical,
                "basis function {} is zero at the equalities, or a mix of the trend and earlier ones",
                Fact::Index(function)
            ),
            (None, Some(input)) => error!(
                Numerical,
                "the equalities do not determine the linear trend in input {}",
                Fact::Index(input)
            ),
            (None, None) => error!(
                Numerical,
                "no equality fixes the function's level; add a value, or use the zero trend"
            ),
        })
    }

    /// Conditions at `point`, with as little jitter as works. False if the rows cannot all hold.
    fn finish(&mut self, point: &[f64]) -> Result<bool> {
        let least = least_nugget(self.shape.rows);
        loop {
            match self.build(point) {
                Ok(_) => return Ok(!self.misses()),
                Err(Failure::Unsettled) => return Ok(false),
                Err(Failure::Singular) => {
                    let jitter = &mut self.parts().summary[0].jitter;
                    *jitter = (10.0 * *jitter).max(least);
                    ensure!(*jitter < 1e-3, Numerical, "the rows' covariance cannot be factorised");
                }
            }
        }
    }

    /// Names the rows that cannot all hold. A search spreads their strain over innocent rows, so
    /// this looks again with short length scales.
    fn blame(&mut self, point: &mut [f64]) -> Error {
        let found = contradiction(&most_strained(self.scratch.strain));
        let (roughness, rest) = point.split_at_mut(self.shape.dim);
        roughness.fill(4.0);
        rest.fill(0.0);
        match self.finish(point) {
            Ok(false) => contradiction(&most_strained(self.scratch.strain)),
            _ => found,
        }
    }
}
