//! Building the bound: the anchors are halved again and again, and the tree is pruned to the
//! ellipsoids of least volume. Looking past a useless split is what separates a lattice of modes.

use super::bound::{Bound, Ellipsoid};
use super::cloud::{Cloud, Room};
use super::{Nested, Shape};
use crate::Level;
use crate::math::log_add;
use crate::memory::{layout, plain_record};
use crate::rng::Stream;
use core::f64::consts::LN_2;
use core::ops::Range;
use libm::{log, sqrt};

/// A split must lower the log volume by this much for each parameter and one more, since small
/// ellipsoids miss more at their joins, and the least of many volumes is partly luck.
const GAIN: f64 = 0.1;
/// An ellipsoid passes its farthest point by this many times the mean excess of its outer points,
/// less that of a round region. A pointed region needs it, and its tip may hold the peak.
const TAIL: f64 = 6.0;
/// The mean excess in a round region of n points, as a share of the radius, times √n.
const ROUND: f64 = 0.45;
/// The best live point is near an edge if it is beyond this share of its ellipsoid's radius.
const EDGE: f64 = 0.65;
/// While one ellipsoid has served, clusters are sought for only one bound in this many.
const SEEK_EVERY: u64 = 4;

plain_record! {
    /// A cluster: a stretch of the members, and an ellipsoid with the same index.
    pub(super) struct Node {
        start: u64,
        end: u64,
        /// The first of its two halves, or 0.
        halves: u64,
        /// The most populous cluster that it is pruned to.
        largest: u64,
        /// The least log volume found for it; +∞ if it has no ellipsoid.
        log_volume: f64,
        /// The least log volume for each point among it and its ancestors.
        tightest: f64,
    }
}

impl Node {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

layout! {
    pub(super) struct Tree(shape: Shape) {
        nodes: Node = [2, shape.ellipsoids()],
        /// One for each node, and two spare.
        ellipsoids: f64 = [2 * shape.ellipsoids() + 2, Ellipsoid::values(shape.dim)],
        members: u32 = [shape.live],
        /// The members of a node as they stood before it was split.
        unsplit: u32 = [shape.live],
        /// Two ways to split it.
        sides: f64 = [2, shape.live],
    }
}

/// The factor by which the volume round this many points is enlarged.
fn margin(count: usize) -> f64 {
    1.1 + 20.0 / count as f64
}

impl Tree<'_> {
    /// Fits ellipsoid `index` to some members, and returns its log volume. It reaches as far as any
    /// of them is from the fit to the others, which allows for its own error of shape, and then
    /// along the tail of those distances.
    fn fit(&mut self, cloud: &mut Cloud<'_>, range: Range<usize>, index: usize) -> f64 {
        let (dim, members) = (cloud.dim(), &self.members[range]);
        if members.len() < dim + 3 {
            return f64::INFINITY;
        }
        let memory = &mut self.ellipsoids[index * Ellipsoid::values(dim)..];
        cloud.gather(members, memory);
        if !cloud.factorise(memory) {
            return f64::INFINITY;
        }
        let (farthest, n) = (cloud.whiten(memory), members.len() as f64);
        let left_out =
            |square: f64| n / (n - 1.0) * sqrt(square / (1.0 - square / (n - 1.0)).max(1e-6));
        let outer = cloud.outermost(3 + members.len() / 50);
        let excess: f64 = outer.iter().map(|&square| left_out(square) - left_out(outer[0])).sum();
        let tail = excess / (outer.len() - 1) as f64 - ROUND * left_out(outer[0]) / sqrt(n);
        let radius = left_out(farthest) + TAIL * tail.max(0.0);
        let stretch = libm::pow(margin(members.len()), 1.0 / dim as f64);
        Ellipsoid::resize(memory, dim, radius * stretch)
    }

    /// Orders some members by one of the two ways to split them.
    fn arrange(&mut self, range: Range<usize>, way: usize, part: usize) {
        let mut next = [range.start + part, range.start];
        for (&member, &side) in
            self.unsplit[range.clone()].iter().zip(&self.sides[way * range.len()..])
        {
            self.members[next[side as usize]] = member;
            next[side as usize] += 1;
        }
    }

    /// Halves a node's members by distance in the cube, and again by distance in its own standard
    /// deviations, and keeps the better. Returns the size of the first half, and both log volumes.
    fn split(
        &mut self,
        cloud: &mut Cloud<'_>,
        index: usize,
        halves: usize,
    ) -> Option<(usize, [f64; 2])> {
        let (range, size) = (self.nodes[index].range(), Ellipsoid::values(cloud.dim()));
        let (memory, n) = (&mut self.ellipsoids[index * size..], range.len());
        self.unsplit[range.clone()].copy_from_slice(&self.members[range.clone()]);
        cloud.gather(&self.members[range.clone()], memory);
        cloud.whiten(memory);
        let parts = [0, 1].map(|way| cloud.halve(way == 1, &mut self.sides[way * n..][..n]));
        let ways = if self.sides[..n] == self.sides[n..2 * n] { 1 } else { 2 };

        // A half too small for an ellipsoid will borrow one, about as large as the other's.
        let cost =
            |[a, b]: [f64; 2]| if a.max(b).is_finite() { log_add(a, b) } else { a.min(b) + LN_2 };
        let (spare, mut best) = (self.nodes.len(), None);
        for way in (0..ways).filter(|&way| parts[way] % n != 0) {
            self.arrange(range.clone(), way, parts[way]);
            let middle = range.start + parts[way];
            let volumes = [
                self.fit(cloud, range.start..middle, spare),
                self.fit(cloud, middle..range.end, spare + 1),
            ];
            if best.is_none_or(|(_, least)| cost(volumes) < cost(least)) {
                best = Some((way, volumes));
                self.ellipsoids.copy_within(spare * size.., halves * size);
            }
        }
        let (way, volumes) = best?;
        self.arrange(range, way, parts[way]);
        Some((parts[way], volumes))
    }

    /// Splits every node that might gain by it, and returns their number. `share` is the log volume
    /// that one point stands for.
    fn grow(&mut self, cloud: &mut Cloud<'_>, share: f64) -> usize {
        let (mut index, mut count) = (0, 1);
        while index < count && count + 2 < self.nodes.len() {
            let (node, n) = (self.nodes[index], self.nodes[index].range().len());
            let each = node.log_volume - log(n as f64 * margin(n));
            let hopeful =
                each > share + LN_2 && each < node.tightest + 3.0 * LN_2 && each.is_finite();
            if hopeful && let Some((part, [first, second])) = self.split(cloud, index, count) {
                let (middle, tightest) = (node.start + part as u64, node.tightest.min(each));
                self.nodes[count] = Node { end: middle, log_volume: first, tightest, ..node };
                self.nodes[count + 1] =
                    Node { start: middle, log_volume: second, tightest, ..node };
                self.nodes[index].halves = count as u64;
                count += 2;
            }
            index += 1;
        }
        count
    }

    /// Lets a small cluster take a larger one's ellipsoid, moved to its own mean, if that is smaller
    /// than its own. A mode with few points would otherwise be joined to its neighbour.
    fn borrow(&mut self, cloud: &mut Cloud<'_>, index: usize, lender: usize) {
        let (dim, size) = (cloud.dim(), Ellipsoid::values(cloud.dim()));
        let (members, spare) = (&self.members[self.nodes[index].range()], self.nodes.len() * size);
        if members.len() >= 4 * dim || !self.nodes[lender].log_volume.is_finite() {
            return;
        }
        self.ellipsoids.copy_within(lender * size..(lender + 1) * size, spare);
        let memory = &mut self.ellipsoids[spare..];
        cloud.gather(members, memory);
        let reach = sqrt(cloud.whiten(memory)) * (1.0 + 1.0 / sqrt(members.len() as f64));
        let log_volume = Ellipsoid::resize(memory, dim, reach.max(memory[0]));
        if log_volume < self.nodes[index].log_volume {
            self.ellipsoids.copy_within(spare..spare + size, index * size);
            let node = &mut self.nodes[index];
            (node.log_volume, node.halves, node.largest) = (log_volume, 0, index as u64);
        }
    }

    /// Undoes each split that does not pay, from the leaves up.
    fn prune(&mut self, cloud: &mut Cloud<'_>, count: usize) {
        for index in (0..count).rev() {
            let first = self.nodes[index].halves as usize;
            (self.nodes[index].halves, self.nodes[index].largest) = (0, index as u64);
            if first == 0 {
                continue;
            }
            let size = |at: usize| self.nodes[at].range().len();
            let small = first + usize::from(size(first + 1) < size(first));
            let largest = self.nodes[2 * first + 1 - small].largest;
            self.borrow(cloud, small, largest as usize);
            let apart = log_add(self.nodes[first].log_volume, self.nodes[first + 1].log_volume);
            let node = &mut self.nodes[index];
            if apart + GAIN * (cloud.dim() as f64 + 1.0) < node.log_volume {
                (node.log_volume, node.halves, node.largest) = (apart, first as u64, largest);
            }
        }
    }

    /// The cluster that holds this place among the members.
    fn leaf(&self, place: u64) -> usize {
        let mut index = 0;
        while let first @ 1.. = self.nodes[index].halves as usize {
            index = first + usize::from(place >= self.nodes[first].end);
        }
        index
    }
}

impl Nested<'_> {
    /// Builds the bound round the anchors, and puts them in the order of its clusters.
    pub(super) fn build_bound(
        &mut self,
        level: Level,
        tree: &mut Tree<'_>,
        room: &mut [u64],
        stream: &mut Stream,
    ) {
        let (Shape { dim, live, .. }, size) = (self.shape, Ellipsoid::values(self.shape.dim));
        let (before, state) = (self.bound(level).log_volume(), self.parts.state[0]);
        let cloud = &mut Cloud::new(level, self.parts.anchors, Room::carve(room, self.shape));
        tree.members.iter_mut().zip(0..).for_each(|(member, at)| *member = at);
        let fitted = if state.slicing == 1 { self.shape.guides() } else { live };
        (fitted..live).rev().for_each(|last| tree.members.swap(last, stream.below(last + 1)));
        let (log_volume, tightest) = (tree.fit(cloud, 0..fitted, 0), f64::INFINITY);
        tree.nodes[0] = Node { end: fitted as u64, log_volume, tightest, ..Node::default() };
        if state.slicing == 1 {
            cloud.fit_curves(tree.ellipsoids, self.parts.curves);
        }
        if state.ellipsoids > 1 || state.bounds.is_multiple_of(SEEK_EVERY) {
            let count = tree.grow(cloud, state.anchored - log(fitted as f64));
            tree.prune(cloud, count);
        }
        let state = &mut self.parts.state[0];
        (state.bounds, state.stale) = (state.bounds + 1, 0);
        // The region only shrinks, so the old bound still serves if this one went badly.
        if state.slicing == 0 && state.ellipsoids > 0 && tree.nodes[0].log_volume > before + LN_2 {
            return;
        }
        state.ellipsoids = 0;
        let mut place = if log_volume.is_finite() { 0 } else { fitted as u64 };
        while place < fitted as u64 {
            let (leaf, index) = (tree.leaf(place), state.ellipsoids as usize);
            let memory = &mut self.parts.bound[index * size..][..size];
            memory.copy_from_slice(&tree.ellipsoids[leaf * size..][..size]);
            (place, state.ellipsoids) = (tree.nodes[leaf].end, state.ellipsoids + 1);
            self.parts.ends[index] = place as u32;
        }
        let Room { centred: ordered, work, .. } = Room::carve(room, self.shape);
        self.cover_the_peak(level, work);
        for (to, &at) in ordered.chunks_exact_mut(dim).zip(&*tree.members) {
            to.copy_from_slice(&self.parts.anchors[at as usize * dim..][..dim]);
        }
        self.parts.anchors.copy_from_slice(ordered);
    }

    /// If the best live point is near the edge of its ellipsoid, adds a copy centred on it. The
    /// region then has a tip, as a funnel does, that holds too few points to be fitted, and that
    /// will soon be all that is left.
    fn cover_the_peak(&mut self, level: Level, work: &mut [f64]) {
        let (dim, bound, size) =
            (self.shape.dim, self.bound(level), Ellipsoid::values(self.shape.dim));
        let (best, count) =
            (&self.parts.points[self.parts.order[0] as usize * dim..][..dim], bound.count);
        if self.parts.state[0].slicing == 1 || count % self.shape.ellipsoids() == 0 {
            return;
        }
        let cell = bound.cell(best, 0, work);
        if bound.ellipsoid(cell).reach(level, best, EDGE, work).is_none() {
            self.parts.bound.copy_within(cell * size..(cell + 1) * size, count * size);
            self.parts.bound[count * size + Ellipsoid::HEAD..][..dim].copy_from_slice(best);
            self.parts.state[0].ellipsoids += 1;
        }
    }

    fn bound(&self, level: Level) -> Bound<'_> {
        let count = self.parts.state[0].ellipsoids as usize;
        Bound { level, dim: self.shape.dim, count, memory: self.parts.bound }
    }
}
