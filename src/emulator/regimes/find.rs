//! Finding regimes from the outputs: first atoms, and then gaps among the runs that are left.
//!
//! Each must be too marked to be a chance among the spacings of a smooth distribution.

use super::{MAX_REGIMES, Source, jump};
use crate::memory::layout;
use core::ops::Range;
use heapless::Vec;
use libm::pow;

/// How often, at most, a test may be passed by chance anywhere in the outputs.
const CHANCE: f64 = 0.02;
/// The spacings on each side that say how dense the outputs are nearby.
const NEARBY: usize = 8;
/// The fewest runs on each side of a gap.
const SIDE: usize = 3;
/// The narrowest gap, as a share of the range.
const NARROWEST: f64 = 0.05;

layout! {
    pub(super) struct Scratch(size: (usize, usize)) {
        order: u32 = [size.1],
        sorted: f64 = [size.1],
        residual: f64 = [size.1],
        jump: u64 = [jump::Scratch::words(size)],
    }
}

/// Whether outputs from `low` to `high` differ by no more than a solver's tolerance might, when all
/// the outputs together span `range`.
pub(super) fn is_flat((low, high): (f64, f64), range: f64) -> bool {
    high - low <= (1e-4 * low.abs()).clamp(1e-9 * range, 1e-3 * range)
}

/// The mean of up to `count` spacings below the first of `cluster`, and of as many above its last.
fn spacings(sorted: &[f64], cluster: &Range<usize>, count: usize) -> [(f64, usize); 2] {
    let (first, last) = (cluster.start, cluster.end - 1);
    [(first.saturating_sub(count), first), (last, (last + count).min(sorted.len() - 1))]
        .map(|(from, to)| ((sorted[to] - sorted[from]) / (to - from) as f64, to - from))
}

/// The lowest and highest value of each atom, of which the largest `most` are kept.
fn atoms(sorted: &[f64], most: usize) -> Vec<(usize, f64, f64), { MAX_REGIMES + 1 }> {
    let (n, groups) = (sorted.len(), sorted.chunk_by(|a, b| a == b));
    let (distinct, range) = (groups.clone().count(), sorted[n - 1] - sorted[0]);
    let tied = groups.filter(|group| group.len() > 1).count();
    let staircase = distinct <= most && 3 * distinct <= n;
    let is_atom = |cluster: &Range<usize>| {
        let (size, width) = (cluster.len(), sorted[cluster.end - 1] - sorted[cluster.start]);
        let closeness = if width == 0.0 {
            // Rounded outputs and symmetric designs have many ties that mean nothing.
            tied.saturating_sub(1) as f64 / distinct as f64
        } else {
            let [below, above] = spacings(sorted, cluster, NEARBY / 2);
            width / below.0.min(above.0)
        };
        let enough =
            size > 2 || (size == 2 && width == 0.0 && (cluster.start == 0 || cluster.end == n));
        let tight = width == 0.0 || closeness < 0.2;
        enough && tight && distinct as f64 * pow(closeness, (size - 1) as f64) < CHANCE
    };
    let (mut found, mut start) = (Vec::new(), 0);
    while start < n {
        let reach = sorted[start..].partition_point(|&y| is_flat((sorted[start], y), range));
        let ties = sorted[start..].partition_point(|&y| y == sorted[start]);
        let clusters = (ties..=reach.max(ties)).rev().map(|size| start..start + size);
        let mut whole = clusters.filter(|c| sorted.get(c.end) != Some(&sorted[c.end - 1]));
        let atom = if staircase { whole.next_back() } else { whole.find(is_atom) };
        start = atom.as_ref().map_or(start + ties, |atom| atom.end);
        found.extend(atom.map(|atom| (atom.len(), sorted[atom.start], sorted[atom.end - 1])));
        found.sort_unstable_by_key(|atom| core::cmp::Reverse(atom.0));
        found.truncate(most);
    }
    if found.iter().map(|atom| atom.0).sum::<usize>() < n {
        found.truncate(most - 1);
    }
    found
}

/// The value just above each gap, of which the widest `most` are kept.
fn gaps(sorted: &[f64], most: usize) -> Vec<(f64, f64), { MAX_REGIMES + 1 }> {
    let (n, mut found) = (sorted.len(), Vec::<(f64, f64), _>::new());
    for above in SIDE..(n + 1).saturating_sub(SIDE) {
        let gap = sorted[above] - sorted[above - 1];
        let [low, high] = spacings(sorted, &(above - 1..above + 1), NEARBY);
        // The tail of the ratio of one exponential spacing to the mean of several.
        let count = (low.1 + high.1) as f64;
        let chance = n as f64 * pow(1.0 + gap / (count * low.0.max(high.0)), -count);
        if chance < CHANCE && gap > NARROWEST * (sorted[n - 1] - sorted[0]) {
            found.extend([(gap, sorted[above])]);
            found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            found.truncate(most);
        }
    }
    found
}

/// The distinct `values` of these runs, in order.
fn sort_distinct<'s>(values: &[f64], runs: &[u32], room: &'s mut [f64]) -> &'s [f64] {
    let room = &mut room[..runs.len()];
    room.iter_mut().zip(runs).for_each(|(slot, &run)| *slot = values[run as usize]);
    room.sort_unstable_by(f64::total_cmp);
    let count = retain(room, |last, value| last != Some(value));
    &room[..count]
}

/// Moves to the front the items that `keep(last kept, item)` accepts, and counts them.
fn retain<T: Copy>(items: &mut [T], keep: impl Fn(Option<T>, T) -> bool) -> usize {
    (0..items.len()).fold(0, |count: usize, index| {
        let kept = keep(count.checked_sub(1).map(|last| items[last]), items[index]);
        items[count] = items[index];
        count + usize::from(kept)
    })
}

impl Scratch<'_> {
    /// Labels the runs from 1, in order of each regime's lowest output, with at most `most` labels.
    pub fn label(self, most: usize, (x, y): (&[f64], &[f64]), labels: &mut [i32]) -> Source {
        let (dim, order) = (x.len() / y.len(), &mut self.order[..y.len()]);
        let row = |run: u32| (y[run as usize], &x[run as usize * dim..][..dim]);
        order.iter_mut().zip(0..).for_each(|(slot, run)| *slot = run);
        order.sort_unstable_by(|&a, &b| {
            row(a).partial_cmp(&row(b)).unwrap_or(core::cmp::Ordering::Equal)
        });
        // A run that was simply repeated is no sign of an atom.
        let count = retain(order, |last, run| last.map(row) != Some(row(run)));
        let (order, sorted) = (&mut order[..count], &mut self.sorted[..count]);
        sorted.iter_mut().zip(&*order).for_each(|(slot, &run)| *slot = row(run).0);

        let atoms = atoms(sorted, most);
        let atom_of = |y: f64| atoms.iter().position(|atom| (atom.1..=atom.2).contains(&y));
        let count = retain(order, |_, run| atom_of(row(run).0).is_none());
        let (rest, room) = (&order[..count], (most - atoms.len()).saturating_sub(1));
        let (mut values, mut source) = (y, Source::Outputs);
        let mut cuts = gaps(sort_distinct(y, rest, sorted), room);
        if cuts.is_empty() && count >= 2 * (dim + SIDE) {
            let residual = &mut self.residual[..y.len()];
            jump::Scratch::carve(self.jump, (dim, y.len())).detrend((x, y), rest, residual);
            let distinct = sort_distinct(residual, rest, sorted);
            // What is left of a straight line is rounding error, which comes in steps.
            let range = row(rest[count - 1]).0 - row(rest[0]).0;
            cuts = gaps(distinct, room);
            cuts.retain(|cut| cut.0 > NARROWEST * range);
            if !cuts.is_empty() {
                (values, source) = (residual, Source::Jumps);
            }
        }

        let piece = |run: usize| cuts.iter().filter(|cut| values[run] >= cut.1).count();
        let group = |run: usize| atom_of(y[run]).unwrap_or_else(|| atoms.len() + piece(run));
        let mut lowest = [(f64::INFINITY, 0); MAX_REGIMES];
        for (run, &y) in y.iter().enumerate() {
            lowest[group(run)] = (y.min(lowest[group(run)].0), group(run));
        }
        for (run, label) in labels.iter_mut().enumerate() {
            *label = lowest.iter().filter(|&&other| other <= lowest[group(run)]).count() as i32;
        }
        source
    }
}
