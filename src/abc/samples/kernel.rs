//! The maximum mean discrepancy (Gretton and others, 2012), in its biased form, which is never
//! negative and is 0 for equal samples. It costs a kernel value for each pair of points.

use super::{Job, Shape, squared_gaps, transpose};
use crate::abc::summaries::median;
use crate::memory::layout;
use crate::simd::{Lanes, Pack, dispatch, exp};
use crate::{Level, Result, Workspace, ensure};

/// The most observed points whose distances give the bandwidth.
const PROBES: usize = 128;
/// Rows are padded to whole packs of the widest vectors.
const PACK: usize = 16;

const fn stride(points: usize) -> usize {
    points.div_ceil(PACK).saturating_mul(PACK)
}

layout! {
    pub(super) struct Room(shape: Shape) {
        observed: f64 = [shape.dim, stride(shape.observed)],
        simulated: f64 = [shape.dim, stride(shape.simulated)],
        gaps: f64 = [PROBES * PROBES / 2],
    }
}

pub(super) fn measure(work: &mut Workspace<'_>, mut job: Job<'_>) -> Result<()> {
    let (level, watch, shape, runs) = (work.level, work.watch, job.shape, job.distances.len());
    let room = Room::carve(work.take(Room::words(shape))?, shape);
    let bandwidth = match job.options.bandwidth {
        Some(stated) => stated,
        None => median_gap(job.observed, shape, room.gaps)?,
    };
    let place = (&job.observed[..shape.dim], core::f64::consts::FRAC_1_SQRT_2 / bandwidth);
    // The padding is infinitely far from every point, so its kernel values are 0.
    room.observed.fill(f64::INFINITY);
    room.simulated.fill(f64::INFINITY);
    transpose(job.observed, place, (room.observed, stride(shape.observed)));
    let data = (&*room.observed, shape.observed);
    let own = mean_kernel(level, data, None);
    for (run, (sample, distance)) in job.samples().enumerate() {
        watch.reach(run, runs)?;
        transpose(sample, place, (room.simulated, stride(shape.simulated)));
        let sample = (&*room.simulated, shape.simulated);
        let squared =
            own + mean_kernel(level, sample, None) - 2.0 * mean_kernel(level, sample, Some(data));
        *distance = if squared < 0.0 { 0.0 } else { libm::sqrt(squared) };
    }
    Ok(())
}

/// The median distance between different points, among some that are evenly spaced in the sample.
fn median_gap(points: &[f64], shape: Shape, gaps: &mut [f64]) -> Result<f64> {
    let probes = points.chunks_exact(shape.dim).step_by(shape.observed.div_ceil(PROBES));
    let shrink = 1.0 / super::unit(points.iter().copied());
    let mut count = 0;
    for (index, a) in probes.clone().enumerate() {
        for b in probes.clone().take(index) {
            let steps = a.iter().zip(b).map(|(a, b)| a * shrink - b * shrink);
            gaps[count] = steps.map(|step| step * step).sum();
            count += usize::from(gaps[count] > 0.0);
        }
    }
    ensure!(count > 0, Value, "the observed points are all the same, so state a bandwidth");
    gaps[..count].iter_mut().for_each(|gap| *gap = libm::sqrt(*gap));
    Ok(median(&mut gaps[..count]) / shrink)
}

/// The mean of `exp(−‖a − b‖²)` over pairs from two samples, or from one with itself.
fn mean_kernel(
    level: Level,
    (rows, count): (&[f64], usize),
    other: Option<(&[f64], usize)>,
) -> f64 {
    let (others, other_count) = other.unwrap_or((rows, count));
    let (others, mut total) = ((others, stride(other_count)), 0.0);
    dispatch!(level, f64, |zero| for point in 0..count {
        let (zero, from) = (Pack([zero; 2]), (&rows[point..], stride(count)));
        // Within one sample, pairs in different packs are taken once and counted twice.
        let start = if other.is_some() { 0 } else { point / PACK * PACK };
        let mut sum = zero;
        for at in (start..others.1).step_by(zero.len()) {
            let weight = if other.is_none() && at >= start + PACK { 2.0 } else { 1.0 };
            sum = exp(-squared_gaps(zero, from, others, at)).mul_add(zero.splat(weight), sum);
        }
        total += sum.sum();
    });
    total / (count as f64 * other_count as f64)
}
