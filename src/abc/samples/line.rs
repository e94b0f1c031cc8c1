//! The Wasserstein distance on a line, which pairs the samples' quantiles, and its sliced form.

use super::{Job, Shape, unit};
use crate::diagnostics::ranks::{key, value};
use crate::linalg::vector::dot;
use crate::memory::layout;
use crate::rng::{Purpose, Stream};
use crate::{Result, Workspace};

layout! {
    pub(super) struct Room(shape: Shape) {
        direction: f64 = [shape.dim],
        observed: u64 = [shape.observed],
        simulated: u64 = [shape.simulated],
    }
}

pub(super) fn measure(work: &mut Workspace<'_>, mut job: Job<'_>) -> Result<()> {
    let (level, watch, shape, options) = (work.level, work.watch, job.shape, *job.options);
    let room = Room::carve(work.take(Room::words(shape))?, shape);
    let (slices, observed) = (if shape.dim > 1 { options.slices } else { 1 }, job.observed);
    let mut stream = Stream::keyed(options.seed, Purpose::Slices, 0);
    for slice in 0..slices {
        watch.reach(slice, slices)?;
        if shape.dim > 1 {
            stream.normals(level, room.direction);
            let length = libm::sqrt(dot(level, room.direction, room.direction));
            room.direction.iter_mut().for_each(|entry| *entry /= length);
        }
        let sort = |points: &[f64], keys: &mut [u64]| {
            for (place, point) in keys.iter_mut().zip(points.chunks_exact(shape.dim)) {
                // Measuring from an observed point keeps the digits of a sample far from zero.
                let terms = point.iter().zip(observed).zip(&*room.direction);
                let along = || terms.map(|((value, origin), entry)| (value - origin) * entry).sum();
                *place = key(if shape.dim > 1 { along() } else { point[0] });
            }
            keys.sort_unstable();
            keys.iter_mut().for_each(|place| *place = value([*place, 0]).to_bits());
        };
        sort(observed, room.observed);
        for (sample, distance) in job.samples() {
            sort(sample, room.simulated);
            let sorted = [&*room.observed, &*room.simulated].map(bytemuck::cast_slice);
            let found = between(sorted, options.order == 2);
            *distance = match options.order {
                1 => *distance + found / slices as f64,
                _ => libm::hypot(*distance, found / libm::sqrt(slices as f64)),
            };
        }
    }
    Ok(())
}

/// The distance between two sorted samples.
fn between([a, b]: [&[f64]; 2], squared: bool) -> f64 {
    let unit = unit([a[0], b[0], a[a.len() - 1], b[b.len() - 1]].into_iter());
    let shrink = 1.0 / unit;
    let cost = |a: f64, b: f64| {
        let gap = (a * shrink - b * shrink).abs();
        if squared { gap * gap } else { gap }
    };
    let mean = if a.len() == b.len() {
        a.iter().zip(b).map(|(&a, &b)| cost(a, b)).sum::<f64>() / a.len() as f64
    } else {
        // Probability is counted in whole parts, of which each point of `a` has `b.len()`.
        let (m, n) = (a.len() as u64, b.len() as u64);
        let (mut i, mut j, mut done, mut sum) = (0, 0, 0, 0.0);
        while i < m {
            let ends = ((i + 1) * n, (j + 1) * m);
            let end = ends.0.min(ends.1);
            sum += (end - done) as i64 as f64 * cost(a[i as usize], b[j as usize]);
            (i, j, done) = (i + u64::from(ends.0 == end), j + u64::from(ends.1 == end), end);
        }
        sum / done as f64
    };
    unit * if squared { libm::sqrt(mean) } else { mean }
}
