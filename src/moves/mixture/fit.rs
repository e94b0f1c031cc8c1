//! Fitting a mixture by growing a tree of cuts, and pruning it by a penalised likelihood.
//!
//! Growing first finds modes that no single cut would pay for, such as those on a grid.

use super::split::{best_cut, project};
use super::{Component, HEAD};
use crate::Level;
use crate::linalg::padded;
use crate::memory::{layout, plain_record};
use crate::moves::{Factor, Spread};
use core::ops::Range;
use libm::log;

/// The share of the proposals that is spread evenly over the components, so small modes get tried.
const EVEN_SHARE: f64 = 0.15;
/// Different points that count as one, since neighbours in a chain are correlated.
const CORRELATION: f64 = 3.0;

/// Weighted points.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// A column for each point.
    pub points: &'a [f64],
    /// The values in a column.
    pub dim: usize,
    /// A weight for each point. One of 0 leaves it out.
    pub weights: &'a [f64],
}

impl<'a> Sample<'a> {
    pub(super) fn of(self, members: &[u32]) -> impl Iterator<Item = (&'a [f64], f64)> {
        members.iter().map(move |&index| (self.point(index), self.weights[index as usize]))
    }

    fn point(self, index: u32) -> &'a [f64] {
        &self.points[index as usize * self.dim..][..self.dim]
    }
}

/// What a mixture's memory depends on.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The values in a point.
    pub dim: usize,
    /// The most components.
    pub components: usize,
    /// The most points in a fit.
    pub points: usize,
}

plain_record! {
    struct Node {
        /// Its stretch of the members.
        members: [u64; 2],
        weight: f64,
        /// How many independent points its own are worth.
        effective: f64,
        /// The penalised log-likelihood, of its own component and then of its best pruning.
        score: f64,
        /// The leaf with the most is cut next; −∞ once it cannot be.
        priority: f64,
        /// Its first child, or 0.
        child: u64,
        /// Whether the pruned tree reaches it.
        reached: u64,
    }
}

layout! {
    struct Scratch(size: Size) {
        members: u32 = [size.points],
        nodes: Node = [2, size.components],
        components: f64 = [2, size.components, Component::values(size.dim)],
        rival: f64 = [Factor::values(size.dim)],
        spreads: f64 = [2, size.components, Spread::values(size.dim)],
        direction: f64 = [size.dim],
        work: f64 = [Factor::work_values(size.dim)],
    }
}

impl Size {
    /// The values that a mixture takes.
    pub const fn values(self) -> usize {
        self.components.saturating_mul(Component::values(self.dim))
    }

    /// The values of work space for [`Mixture::place`](super::Mixture::place).
    pub const fn place_values(self) -> usize {
        padded(self.dim).saturating_add(self.components.saturating_mul(2))
    }

    /// The words of scratch for [`Self::fit`].
    pub const fn fit_words(self) -> usize {
        Scratch::words(self)
    }

    /// Fits a mixture to some of the points, in O(points × dim² × log components). If there are too
    /// few different points for even one component, it returns `false` and leaves `out` as it was.
    pub fn fit(
        self,
        level: Level,
        sample: Sample<'_>,
        points: Range<usize>,
        scratch: &mut [u64],
        out: &mut [f64],
    ) -> bool {
        let memory = Scratch::carve(scratch, self);
        self.grow(Tree { level, sample, memory, nodes: 1, forced: false }, points, out)
    }

    /// As [`Self::fit`], keeping every cut whether or not it pays, as a start for a finer fit.
    pub fn divide(
        self,
        level: Level,
        sample: Sample<'_>,
        points: Range<usize>,
        scratch: &mut [u64],
        out: &mut [f64],
    ) -> bool {
        let memory = Scratch::carve(scratch, self);
        self.grow(Tree { level, sample, memory, nodes: 1, forced: true }, points, out)
    }

    fn grow(self, mut tree: Tree<'_>, points: Range<usize>, out: &mut [f64]) -> bool {
        let sample = tree.sample;
        let mut used = 0;
        for index in points.filter(|&index| sample.weights[index] > 0.0) {
            tree.memory.members[used] = index as u32;
            used += 1;
        }
        tree.memory.nodes[0] = Node { members: [0, used as u64], reached: 1, ..Node::default() };
        if !tree.shape(0) {
            return false;
        }
        while tree.nodes + 2 < 2 * self.components && tree.cut_next() {}
        tree.prune();
        tree.write(out);
        true
    }

    /// Writes a mixture of one component with unit variances, which is the last resort.
    pub fn unit(self, level: Level, centre: &[f64], scratch: &mut [u64], out: &mut [f64]) {
        out.fill(0.0);
        let (mean, factor) = out[HEAD..].split_at_mut(self.dim);
        mean.copy_from_slice(centre);
        let work = Scratch::carve(scratch, self).work;
        Factor::build(level, self.dim, &|i, j| f64::from(i == j), work, factor);
        Component::finish(out, self.dim, 1.0, freedom(self.dim, 0.0));
    }
}

struct Tree<'a> {
    level: Level,
    sample: Sample<'a>,
    memory: Scratch<'a>,
    nodes: usize,
    /// Whether every cut is kept.
    forced: bool,
}

fn stretch([start, end]: [u64; 2]) -> Range<usize> {
    start as usize..end as usize
}

impl Tree<'_> {
    fn slot(&self, index: usize) -> Range<usize> {
        let values = Component::values(self.sample.dim);
        index * values..(index + 1) * values
    }

    /// Gives a node its mean and, if it has the points for one, the better of its plain and its
    /// shrunk covariance. Shrinking helps in many dimensions, but would ruin a thin ridge.
    fn shape(&mut self, index: usize) -> bool {
        let (dim, slot, node) = (self.sample.dim, self.slot(index), self.memory.nodes[index]);
        let mut spread = Spread::view(&mut self.memory.spreads[index * Spread::values(dim)..], dim);
        let (mut different, mut last, mut run, mut squares) = (0, &[][..], 0.0, 0.0);
        spread.clear();
        for (x, weight) in self.sample.of(&self.memory.members[stretch(node.members)]) {
            spread.add(x, weight);
            if x != last {
                (different, last, run) = (different + 1, x, 0.0);
            }
            (squares, run) = (squares + weight * (2.0 * run + weight), run + weight);
        }
        let (weight, mut best) = (spread.weight(), None);
        let effective = weight * weight / squares / CORRELATION;
        let (mean, own) = self.memory.components[slot][HEAD..].split_at_mut(dim);
        mean.copy_from_slice(spread.mean());
        let shrunk = (dim > 1).then(|| shrinkage(&spread, effective));
        for shrink in shrunk.into_iter().chain((different > dim + 2).then_some(0.0)) {
            let (work, rival) = (&mut *self.memory.work, &mut *self.memory.rival);
            if different < 4 || !spread.factorise(self.level, shrink, work, rival) {
                continue;
            }
            let log_volume = Factor::view(rival, dim).log_volume();
            let score = weight * (log(weight) - log_volume - optimism(dim, shrink, effective));
            if best.is_none_or(|(best, _)| score >= best) {
                best = Some((score, log(weight) + log_volume));
                own.copy_from_slice(rival);
            }
        }
        let (score, bulk) = best.unwrap_or((0.0, f64::NEG_INFINITY));
        let priority = if different >= 4 * (dim + 2) { bulk } else { f64::NEG_INFINITY };
        self.memory.nodes[index] = Node { weight, effective, score, priority, ..node };
        best.is_some()
    }

    /// Lends a node the covariance of its sibling, since a small mode may have too few points.
    fn borrow_shape(&mut self, index: usize, sibling: usize) {
        let (start, slot, from) = (HEAD + self.sample.dim, self.slot(index), self.slot(sibling));
        self.memory.components.copy_within(from.start + start..from.end, slot.start + start);
        let (lender, node) = (self.memory.nodes[sibling], &mut self.memory.nodes[index]);
        let each = lender.score / lender.weight + log(node.weight / lender.weight);
        node.score = node.weight * (each - 1.0);
    }

    /// Tries to cut the leaf with the most weight times volume, if any is left to try.
    fn cut_next(&mut self) -> bool {
        let nodes = self.memory.nodes[..self.nodes].iter().enumerate();
        let open = nodes.filter(|(_, node)| node.priority > f64::NEG_INFINITY);
        let Some((index, &node)) = open.max_by(|a, b| a.1.priority.total_cmp(&b.1.priority)) else {
            return false;
        };
        let (sample, dim, memory) = (self.sample, self.sample.dim, &mut self.memory);
        memory.nodes[index].priority = f64::NEG_INFINITY;
        let spread = Spread::view(&mut memory.spreads[index * Spread::values(dim)..], dim);
        let members = &mut memory.members[stretch(node.members)];
        let Some(cut) = best_cut(sample, members, &spread, memory.direction, memory.work) else {
            return true;
        };
        let is_below =
            |at| project(memory.direction, spread.mean(), sample.point(at)) < cut.threshold;
        let ([start, end], child) = (node.members, self.nodes);
        let middle = start + partition(members, is_below) as u64;
        let shaped =
            [(child, [start, middle]), (child + 1, [middle, end])].map(|(index, members)| {
                self.memory.nodes[index] = Node { members, ..Node::default() };
                self.shape(index)
            });
        match shaped {
            _ if middle == start || middle == end => return true,
            [false, false] => return true,
            [false, true] => self.borrow_shape(child, child + 1),
            [true, false] => self.borrow_shape(child + 1, child),
            [true, true] => {}
        }
        let nodes = &mut *self.memory.nodes;
        let pays = nodes[child].score + nodes[child + 1].score > node.score;
        if self.forced || cut.is_promising() || pays {
            nodes[index].child = child as u64;
            self.nodes += 2;
        }
        true
    }

    /// Undoes each cut that does not pay, from the leaves up, then marks what is left.
    fn prune(&mut self) {
        let nodes = &mut self.memory.nodes[..self.nodes];
        for index in (0..nodes.len()).rev() {
            let child = nodes[index].child as usize;
            match (child > 0).then(|| nodes[child].score + nodes[child + 1].score) {
                Some(score) if self.forced || score > nodes[index].score => {
                    nodes[index].score = score
                }
                _ => nodes[index].child = 0,
            }
        }
        for index in 0..nodes.len() {
            let Node { child, reached, .. } = nodes[index];
            if child > 0 {
                nodes[child as usize..][..2].iter_mut().for_each(|node| node.reached = reached);
            }
        }
    }

    fn write(&self, out: &mut [f64]) {
        let (nodes, dim) = (&self.memory.nodes[..self.nodes], self.sample.dim);
        let leaves = (0..nodes.len()).filter(|&at| nodes[at].reached == 1 && nodes[at].child == 0);
        let even = EVEN_SHARE / leaves.clone().count() as f64;
        out.fill(0.0);
        for (leaf, out) in leaves.zip(out.chunks_exact_mut(Component::values(dim))) {
            out.copy_from_slice(&self.memory.components[self.slot(leaf)]);
            let Node { weight, effective, .. } = nodes[leaf];
            // Few points understate a spread, and a proposal that is too narrow never finds out.
            Factor::stretch(&mut out[HEAD + dim..], dim, libm::sqrt(1.0 + 3.0 / (effective + 1.0)));
            let share = even + (1.0 - EVEN_SHARE) * weight / nodes[0].weight;
            Component::finish(out, dim, share, freedom(dim, effective));
        }
    }
}

/// Tails that are heavy for a fit to few points, and otherwise cost little on a Gaussian.
fn freedom(dim: usize, points: f64) -> f64 {
    (2.0 + 0.25 * points).min((10 + 3 * dim) as f64)
}

/// How much better a component fits each of its own points than it would a new one: Akaike's
/// penalty, which grows faster as the points fall towards the dimension.
fn optimism(dim: usize, shrink: f64, points: f64) -> f64 {
    let (dim, kept) = (dim as f64, 1.0 - shrink);
    let parameters = 2.0 * dim + 1.0 + 0.5 * kept * dim * (dim - 1.0);
    parameters / (points - kept * dim).max(1.0)
}

/// The share by which to shrink correlations: their noise over their size (Schäfer and Strimmer,
/// 2005).
fn shrinkage(spread: &Spread<'_>, points: f64) -> f64 {
    let (mut noise, mut size) = (0.0, 0.0);
    for i in 0..spread.mean().len() {
        for j in 0..i {
            let both = spread.covariance(i, j);
            let square = (both / spread.covariance(i, i)) * (both / spread.covariance(j, j));
            (noise, size) = (noise + (1.0 - square) * (1.0 - square), size + square);
        }
    }
    (noise / (points * size)).clamp(1e-9, 1.0)
}

/// Brings the members that pass to the front, and counts them.
fn partition(members: &mut [u32], passes: impl Fn(u32) -> bool) -> usize {
    let mut count = 0;
    for index in 0..members.len() {
        if passes(members[index]) {
            members.swap(count, index);
            count += 1;
        }
    }
    // Repeats of a point are told by being neighbours.
    members[count..].sort_unstable();
    count
}
