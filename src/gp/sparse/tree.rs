//! A balanced k-d tree with no pointers: node `i` has children `2i + 1` and `2i + 2`, which split
//! its panels of sites in half.

use super::sites::squared_gaps;
use crate::Level;
use crate::gp::condition::extremes;
use crate::linalg::{Eight, PANEL, panels};
use crate::simd::dispatch;
use core::ops::Range;

/// The most panels in a leaf.
const LEAF: usize = 8;
/// More than the depth of any tree.
const DEPTH: usize = 32;

pub(super) const fn nodes(sites: usize) -> usize {
    if sites == 0 { 0 } else { 2 * panels(sites).div_ceil(LEAF).next_power_of_two() - 1 }
}

/// The panels under a node.
fn span(sites: usize, node: usize) -> Range<usize> {
    let depth = (node + 1).ilog2();
    let edge = |index: usize| ((index as u64 * panels(sites) as u64) >> depth) as usize;
    edge(node + 1 - (1 << depth))..edge(node + 2 - (1 << depth))
}

/// Puts `items` in the tree's order, and fills in each node's box.
pub(super) fn build<'f, I>(
    items: &mut [I],
    width: usize,
    features: impl Fn(&I) -> &'f [f64],
    boxes: &mut [[f64; 2]],
) {
    let sites = items.len();
    for (node, limits) in boxes.chunks_exact_mut(width).take(nodes(sites)).enumerate() {
        let Range { start, end } = span(sites, node);
        let items = &mut items[start * PANEL..sites.min(end * PANEL)];
        for (feature, limits) in limits.iter_mut().enumerate() {
            *limits = extremes(items.iter().map(|item| &features(item)[feature])).into();
        }
        if 2 * node + 1 < nodes(sites) {
            let side = |feature: usize| limits[feature][1] - limits[feature][0];
            let longest = (0..width).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
            let middle = (span(sites, 2 * node + 1).end - start) * PANEL;
            items.select_nth_unstable_by(middle, |a, b| {
                features(a)[longest].total_cmp(&features(b)[longest])
            });
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub sites: usize,
    pub boxes: &'a [[f64; 2]],
    pub z: &'a [Eight<f64>],
}

impl Tree<'_> {
    /// The `K` sites nearest to `point` but for `skipped`, nearest first.
    pub fn nearest<const K: usize>(
        &self,
        level: Level,
        point: &[f64],
        skipped: Option<usize>,
    ) -> [usize; K] {
        let (width, first_leaf) = (point.len(), nodes(self.sites) / 2);
        let (mut found, mut open, mut depth) = ([(f64::INFINITY, 0); K], [(0.0, 0); DEPTH], 1);
        dispatch!(level, f64, |_zero| while depth > 0 {
            depth -= 1;
            let (gap, node) = open[depth];
            if gap >= found[K - 1].0 {
                continue;
            }
            if node < first_leaf {
                let [a, b] =
                    [2 * node + 1, 2 * node + 2].map(|child| (self.gap(child, point), child));
                [open[depth], open[depth + 1]] = if a.0 < b.0 { [b, a] } else { [a, b] };
                depth += 2;
                continue;
            }
            for panel in span(self.sites, node) {
                let squares =
                    squared_gaps(&self.z[panel * width..][..width], point.iter().copied());
                if squares.iter().fold(false, |any, &square| any | (square < found[K - 1].0)) {
                    for (site, square) in (panel * PANEL..self.sites).zip(squares) {
                        if square < found[K - 1].0 && Some(site) != skipped {
                            let place = found.partition_point(|near| near.0 <= square);
                            found.copy_within(place..K - 1, place + 1);
                            found[place] = (square, site);
                        }
                    }
                }
            }
        });
        found.map(|(_, site)| site)
    }

    /// The squared distance from a point to a node's box.
    #[inline(always)]
    fn gap(&self, node: usize, point: &[f64]) -> f64 {
        let sides = self.boxes[node * point.len()..].iter().zip(point);
        let outside = sides.map(|(&[low, high], &z)| (low - z).max(z - high).max(0.0));
        outside.map(|gap| gap * gap).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gp::kernel::place_run;
    use crate::rng::Stream;

    #[test]
    fn the_tree_finds_the_sites_that_a_full_scan_finds() {
        const MOST: usize = 1100;
        let mut stream = Stream::new(4, 0);
        for (level, sites) in
            Level::available().flat_map(|l| [9, 64, 65, 513, MOST].map(|n| (l, n)))
        {
            let mut draw = |_| [1.0, 0.3, 5.0].map(|size| size * stream.uniform::<f64>());
            let points: [[f64; 3]; MOST] = core::array::from_fn(&mut draw);
            let mut order: [usize; MOST] = core::array::from_fn(|site| site);
            let (mut boxes, mut z) =
                ([[0.0; 2]; 3 * nodes(MOST)], [[0.0; PANEL]; 3 * panels(MOST)]);
            build(&mut order[..sites], 3, |&site| &points[site], &mut boxes);
            (0..sites).for_each(|site| place_run(&mut z, 3, site, points[order[site]].into_iter()));
            for (skipped, point) in (0..30).map(|skipped| (skipped, draw(0))) {
                let gap = |site: usize| -> f64 {
                    points[order[site]].iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum()
                };
                let tree = Tree { sites, boxes: &boxes, z: &z };
                for (rank, found) in
                    tree.nearest::<8>(level, &point, Some(skipped)).into_iter().enumerate()
                {
                    let nearer =
                        (0..sites).filter(|&site| site != skipped && gap(site) < gap(found));
                    assert_eq!((nearer.count(), found == skipped), (rank, false));
                }
            }
        }
    }
}
