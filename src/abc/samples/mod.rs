//! Distances between whole samples, for ABC with no summaries. Each is a user's distance for any
//! ABC method. Points are equally weighted, and the two samples may differ in size.

mod kernel;
mod line;
mod transport;

use crate::error::{check_columns, check_count, check_length, coded};
use crate::linalg::vector::all_finite;
use crate::real::{check_finite, check_option};
use crate::{Result, Workspace};

/// The most points in a sample for the exact Wasserstein distance in more than one dimension.
pub const MAX_EXACT: usize = 2048;
/// The most points in any sample, the most coordinates and the most slices.
const MAX_COUNT: usize = 1 << 30;

coded! {
    /// A distance between samples.
    Metric, "metric" {
        /// The Wasserstein distance: the least cost of moving one sample onto the other.
        Wasserstein = 1,
        /// The power mean of the Wasserstein distances along random directions.
        Sliced = 2,
        /// The maximum mean discrepancy under a Gaussian kernel.
        Mmd = 3,
    }
}

/// How samples are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Which distance.
    pub metric: Metric,
    /// The order of a Wasserstein distance: 1 or 2.
    pub order: usize,
    /// The directions of the sliced distance.
    pub slices: usize,
    /// The kernel's standard deviation. `None` takes the median distance between observed points.
    pub bandwidth: Option<f64>,
    /// Keys the directions.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { metric: Metric::Wasserstein, order: 1, slices: 50, bandwidth: None, seed: 0 }
    }
}

/// The sizes of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The coordinates of each point.
    pub dim: usize,
    /// The points in the observed sample.
    pub observed: usize,
    /// The points in each simulated sample.
    pub simulated: usize,
}

impl Options {
    /// Refuses options or sizes that are out of range.
    pub fn check(&self, shape: Shape) -> Result<()> {
        check_count("dim", shape.dim as u64, 1, MAX_COUNT)?;
        check_count("order", self.order as u64, 1, 2)?;
        check_count("slices", self.slices as u64, 1, MAX_COUNT)?;
        let (name, most) = match self.metric {
            Metric::Wasserstein if shape.dim > 1 => {
                ("a sample's size, unless the distance is sliced,", MAX_EXACT)
            }
            _ => ("a sample's size", MAX_COUNT),
        };
        check_count(name, shape.observed as u64, 1, most)?;
        check_count(name, shape.simulated as u64, 1, most)?;
        let width = self.bandwidth.unwrap_or(1.0);
        check_option("bandwidth", width, width > 0.0 && width.is_finite(), "finite and above 0")
    }

    /// Scratch for [`Self::measure`], however many samples it is given.
    pub const fn scratch_words(&self, shape: Shape) -> usize {
        Workspace::padded(match self.metric {
            Metric::Mmd => kernel::Room::words(shape),
            Metric::Wasserstein if shape.dim > 1 => transport::Room::words(shape),
            _ => line::Room::words(shape),
        })
    }

    /// Writes the distance from `observed`, which has a column for each point, to each of the
    /// samples that follow one another in `simulated`. A sample with a value that is not finite
    /// has failed, and gets NaN. Work on the observed sample is shared, so pass many at once.
    pub fn measure(
        &self,
        work: &mut Workspace<'_>,
        shape: Shape,
        (observed, simulated): (&[f64], &[f64]),
        distances: &mut [f64],
    ) -> Result<()> {
        self.check(shape)?;
        check_length("observed", observed.len(), shape.dim.saturating_mul(shape.observed))?;
        check_finite("observed", observed)?;
        let each = shape.dim.saturating_mul(shape.simulated);
        check_length(
            "distances",
            distances.len(),
            check_columns("simulated", simulated.len(), each)?,
        )?;
        work.require(self.scratch_words(shape))?;
        for (distance, sample) in distances.iter_mut().zip(simulated.chunks_exact(each)) {
            *distance = if all_finite(work.level, sample) { 0.0 } else { f64::NAN };
        }
        let job = Job { options: self, shape, observed, simulated, distances };
        match self.metric {
            Metric::Mmd => kernel::measure(work, job),
            Metric::Wasserstein if shape.dim > 1 => transport::measure(work, job),
            _ => line::measure(work, job),
        }
    }
}

/// A checked call.
struct Job<'a> {
    options: &'a Options,
    shape: Shape,
    observed: &'a [f64],
    simulated: &'a [f64],
    /// 0 for each sample to measure, and NaN for each that failed.
    distances: &'a mut [f64],
}

impl Job<'_> {
    /// Each sample that did not fail, and its distance.
    fn samples(&mut self) -> impl Iterator<Item = (&[f64], &mut f64)> {
        let samples = self.simulated.chunks_exact(self.shape.dim * self.shape.simulated);
        samples.zip(self.distances.iter_mut()).filter(|sample| !sample.1.is_nan())
    }
}

/// A power of two near the largest magnitude. Dividing by it is exact, and keeps squares in range.
fn unit(values: impl Iterator<Item = f64>) -> f64 {
    let largest = values.fold(0.0, |top, value| value.abs().max(top));
    libm::ldexp(1.0, libm::frexp(largest).1.clamp(-1000, 1000))
}

/// Writes each coordinate of the points as a row of `stride` values, less `origin`, times `factor`.
fn transpose(points: &[f64], (origin, factor): (&[f64], f64), (rows, stride): (&mut [f64], usize)) {
    for (index, (row, centre)) in rows.chunks_exact_mut(stride).zip(origin).enumerate() {
        let values = points[index..].iter().step_by(origin.len());
        row.iter_mut().zip(values).for_each(|(to, value)| *to = value * factor - centre * factor);
    }
}

/// The squared distances from a point, whose coordinates are `from.1` apart, to a vector of the
/// points in `rows`, starting at `at`.
#[inline(always)]
fn squared_gaps<V: crate::simd::Lanes<f64>>(
    zero: V,
    from: (&[f64], usize),
    (rows, stride): (&[f64], usize),
    at: usize,
) -> V {
    let mut sum = zero;
    for (row, &own) in rows.chunks_exact(stride).zip(from.0.iter().step_by(from.1)) {
        let gap = zero.load(&row[at..]) - zero.splat(own);
        sum = gap.mul_add(gap, sum);
    }
    sum
}
