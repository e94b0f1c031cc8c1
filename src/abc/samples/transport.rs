//! The exact Wasserstein distance, by successive shortest paths. Each observed point in turn sends
//! its mass along the cheapest path to a simulated point with room, which may displace earlier
//! mass. Prices keep every reduced cost non-negative, so Dijkstra's search applies. With equal
//! sizes this is the Hungarian method, and costs O(n³) at worst.

use super::{Job, Shape, squared_gaps, transpose, unit};
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Result, Workspace};

const fn stride(points: usize) -> usize {
    points.div_ceil(8).saturating_mul(8)
}

layout! {
    /// Observed points are **sources**, and simulated ones are **sinks**.
    pub(super) struct Room(shape: Shape) {
        sources: f64 = [shape.dim, shape.observed],
        sinks: f64 = [shape.dim, stride(shape.simulated)],
        /// A row for each source.
        cost: f64 = [shape.observed, stride(shape.simulated)],
        /// A row for each sink.
        flow: u32 = [shape.simulated, shape.observed],
        /// The mass that each sink holds, and the source that last sent it some.
        filled: [u32; 2] = [shape.simulated],
        price: f64 = [stride(shape.simulated)],
        /// The prices, but −∞ for the padding and for sinks that the search has settled.
        open: f64 = [stride(shape.simulated)],
        /// The shortest path so far to each open sink, and the source that it last passes.
        length: f64 = [stride(shape.simulated)],
        from: f64 = [stride(shape.simulated)],
        /// The sink through which the search reached each source.
        through: u32 = [shape.observed],
        /// Each settled sink, and the length of its path.
        settled: [f64; 2] = [shape.simulated],
    }
}

const UNREACHED: u32 = u32::MAX;

pub(super) fn measure(work: &mut Workspace<'_>, mut job: Job<'_>) -> Result<()> {
    let (level, watch, shape, runs) = (work.level, work.watch, job.shape, job.distances.len());
    let mut room = Room::carve(work.take(Room::words(shape))?, shape);
    let (observed, squared, width) =
        (job.observed, job.options.order == 2, stride(shape.simulated));
    for (run, (sample, distance)) in job.samples().enumerate() {
        watch.reach(run, runs)?;
        let unit = unit(observed.iter().chain(sample).copied());
        let place = (&observed[..shape.dim], 1.0 / unit);
        room.sinks.fill(0.0);
        transpose(observed, place, (room.sources, shape.observed));
        transpose(sample, place, (room.sinks, width));
        dispatch!(level, f64, |zero| for (source, row) in
            room.cost.chunks_exact_mut(width).enumerate()
        {
            let from = (&room.sources[source..], shape.observed);
            for at in (0..width).step_by(zero.len()) {
                let squares = squared_gaps(zero, from, (room.sinks, width), at);
                if squared { squares } else { squares.sqrt() }.store(&mut row[at..]);
            }
        });
        let mean = room.solve(level);
        *distance = unit * if squared { libm::sqrt(mean) } else { mean };
    }
    Ok(())
}

impl Room<'_> {
    /// The least mean cost.
    fn solve(&mut self, level: Level) -> f64 {
        let (sources, sinks, width) = (self.through.len(), self.filled.len(), self.price.len());
        // Each source has `sinks` units of mass, and each sink has room for `sources`.
        self.flow.fill(0);
        self.filled.fill([0; 2]);
        self.price.fill(f64::INFINITY);
        for row in self.cost.chunks_exact(width) {
            let prices = self.price.iter_mut().zip(row);
            prices.for_each(|(price, &cost)| *price = if cost < *price { cost } else { *price });
        }
        self.price[sinks..].fill(f64::NEG_INFINITY);
        for source in 0..sources {
            let mut left = sinks as u32;
            while left > 0 {
                let sink = self.search(level, source);
                left -= self.send(source, sink, left);
            }
        }
        let mut total = 0.0;
        for sink in 0..sinks {
            for source in self.senders(sink) {
                total += f64::from(self.flow[sink * sources + source])
                    * self.cost[source * width + sink];
            }
        }
        total / (sources * sinks) as f64
    }

    /// The sources that may have mass in a sink.
    fn senders(&self, sink: usize) -> core::ops::Range<usize> {
        let (sources, [held, last]) = (self.through.len(), self.filled[sink]);
        let last = last as usize;
        if self.flow[sink * sources + last] == held { last..last + 1 } else { 0..sources }
    }

    /// Finds the nearest sink with room, and moves the prices so that the path to it is free.
    fn search(&mut self, level: Level, start: usize) -> usize {
        let (sources, width) = (self.through.len(), self.price.len());
        self.open.copy_from_slice(self.price);
        self.length.fill(f64::INFINITY);
        self.through.fill(UNREACHED);
        self.through[start] = 0;
        let (mut sink, mut count) = (self.relax(level, start, 0.0), 0);
        while self.filled[sink][0] == sources as u32 {
            let (full, length) = (sink, self.length[sink]);
            (self.settled[count], count) = ([full as f64, length], count + 1);
            (self.open[full], self.length[full]) = (f64::NEG_INFINITY, f64::INFINITY);
            for source in self.senders(full) {
                if self.flow[full * sources + source] > 0 && self.through[source] == UNREACHED {
                    self.through[source] = full as u32;
                    // An edge that carries mass has no reduced cost.
                    let own = self.cost[source * width + full] - self.price[full];
                    sink = self.relax(level, source, length - own);
                }
            }
            if sink == full {
                sink = self.relax(level, start, f64::INFINITY);
            }
        }
        for &[full, length] in &self.settled[..count] {
            self.price[full as usize] += length - self.length[sink];
        }
        sink
    }

    /// Tries paths through a source that is `base` away, and returns the nearest open sink.
    fn relax(&mut self, level: Level, source: usize, base: f64) -> usize {
        let width = self.price.len();
        let (costs, open) = (&self.cost[source * width..][..width], &*self.open);
        let (lengths, from) = (&mut *self.length, &mut *self.from);
        dispatch!(level, f64, |zero| {
            let (mut least, base, name) =
                (zero.splat(f64::INFINITY), zero.splat(base), zero.splat(source as f64));
            let known = costs.chunks_exact(zero.len()).zip(open.chunks_exact(zero.len()));
            let paths = lengths.chunks_exact_mut(zero.len()).zip(from.chunks_exact_mut(zero.len()));
            for ((cost, price), (length, from)) in known.zip(paths) {
                let (old, new) = (zero.load(length), base + zero.load(cost) - zero.load(price));
                old.if_at_most(new, zero.load(from), name).store(from);
                old.min(new).store(length);
                least = least.min(old.min(new));
            }
            let (least, mut at) = (zero.splat(-(-least).largest()), 0);
            loop {
                let hits = zero.load(&lengths[at..]).bits_at_most(least);
                if hits != 0 {
                    break at + hits.trailing_zeros() as usize;
                }
                at += zero.len();
            }
        })
    }

    /// Sends as much of `left` as the path to a sink allows, and returns how much that is.
    fn send(&mut self, start: usize, end: usize, left: u32) -> u32 {
        let sources = self.through.len();
        let (mut mass, mut source) =
            (left.min(sources as u32 - self.filled[end][0]), self.from[end] as usize);
        while source != start {
            let sink = self.through[source] as usize;
            (mass, source) =
                (mass.min(self.flow[sink * sources + source]), self.from[sink] as usize);
        }
        self.filled[end][0] += mass;
        let mut sink = end;
        loop {
            let source = self.from[sink] as usize;
            self.flow[sink * sources + source] += mass;
            self.filled[sink][1] = source as u32;
            if source == start {
                return mass;
            }
            sink = self.through[source] as usize;
            self.flow[sink * sources + source] -= mass;
        }
    }
}
