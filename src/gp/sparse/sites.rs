//! Gathering runs at the same point into **sites**, and choosing the inducing and held-out ones.
//! Nothing here depends on the order in which the runs were given.

use crate::error::Fact;
use crate::gp::condition::extremes;
use crate::gp::fit::{LARGEST_MISS, SPREADS};
use crate::gp::kernel::place_run;
use crate::linalg::{Eight, PANEL, panels};
use crate::rng::{Purpose, Stream};
use crate::simd::dispatch;
use crate::{Level, Result, ensure};
use core::cmp::Ordering;

/// The fewest held-out sites that can set the variance, and the most that are worth their cost.
const FEWEST_HELD: usize = 100;
pub(super) const MOST_CHECKS: usize = 2000;
pub(super) const MOST_HELD: usize = MOST_CHECKS + MOST_CHECKS / 2;
/// No site is more likely than this to be a probe, which leaves most of the outskirts in the fit.
const LIKELIEST_PROBE: f64 = 0.25;

/// Where a site's runs start in the sorted order, how many there are, and its [`Role`].
pub(super) type Site = [u32; 3];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Ordinary,
    Inducing,
    /// Held out at random.
    Check,
    /// Held out for being far from the inducing sites.
    Probe,
}

impl Role {
    pub fn holds(self, site: &Site) -> bool {
        site[2] == self as u32
    }
}

pub(super) fn is_held(site: &Site) -> bool {
    Role::Check.holds(site) || Role::Probe.holds(site)
}

/// The user's runs, sorted so that each site's are together.
#[derive(Clone, Copy)]
pub(super) struct Runs<'a> {
    pub dim: usize,
    pub x: &'a [f64],
    pub y: &'a [f64],
    order: &'a [u32],
}

fn shuffle<T>(stream: &mut Stream, values: &mut [T]) {
    for index in 1..values.len() {
        values.swap(index, stream.below(index + 1));
    }
}

impl<'a> Runs<'a> {
    /// Also returns the sites. They, and the runs within each, are in random order.
    pub fn gather<'s>(
        dim: usize,
        (x, y): (&'a [f64], &'a [f64]),
        order: &'a mut [u32],
        sites: &'s mut [Site],
    ) -> (Self, &'s mut [Site]) {
        let point = |run: u32| &x[run as usize * dim..][..dim];
        let key = |run: u32| (point(run), y[run as usize]);
        order.iter_mut().zip(0..).for_each(|(slot, run)| *slot = run);
        order.sort_unstable_by(|&a, &b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        let (mut stream, mut start, mut count) = (Stream::keyed(0, Purpose::Inducing, 0), 0, 0);
        for copies in order.chunk_by_mut(|&a, &b| point(a) == point(b)) {
            shuffle(&mut stream, copies);
            sites[count] = [start, copies.len() as u32, Role::Ordinary as u32];
            (start, count) = (start + copies.len() as u32, count + 1);
        }
        shuffle(&mut stream, &mut sites[..count]);
        (Self { dim, x, y, order }, &mut sites[..count])
    }

    /// The positions of a site's runs.
    pub fn at(&self, &[start, count, _]: &Site) -> &'a [u32] {
        &self.order[start as usize..][..count as usize]
    }

    pub fn point(&self, site: &Site) -> &'a [f64] {
        &self.x[self.at(site)[0] as usize * self.dim..][..self.dim]
    }

    /// The output of a site's first run.
    pub fn output(&self, site: &Site) -> f64 {
        self.y[self.at(site)[0] as usize]
    }

    /// Refuses outputs that span too much to square, and with `interpolate`, runs at one site that
    /// disagree. The exact fit to the inducing runs would not see them all.
    pub fn check(&self, sites: &[Site], interpolate: bool) -> Result<()> {
        let (lowest, highest) = extremes(self.y);
        let spread = 0.5 * highest - 0.5 * lowest;
        ensure!(
            spread <= *SPREADS.end(),
            Value,
            "y spans {}, which is over 1e120; rescale it",
            spread
        );
        for site in sites.iter().filter(|_| interpolate) {
            for &run in self.at(site) {
                let miss = (self.y[run as usize] - self.output(site)).abs();
                ensure!(
                    miss <= LARGEST_MISS * spread,
                    Numerical,
                    "runs {} and {} contradict each other by {}, which needs a larger or an estimated nugget",
                    Fact::Index(self.at(site)[0] as usize),
                    Fact::Index(run as usize),
                    miss
                );
            }
        }
        Ok(())
    }

    /// Marks up to `count` sites as inducing: those with the lowest and highest output, and then by
    /// turns a random one, which follows the density of the runs, and the one farthest from all so
    /// far, which covers their outskirts. Leaves in `gaps` each site's squared distance from them.
    pub fn choose_inducing(
        &self,
        level: Level,
        (lower, upper): (&[f64], &[f64]),
        count: usize,
        sites: &mut [Site],
        (z, gaps): (&mut [Eight<f64>], &mut [Eight<f64>]),
    ) {
        let (dim, gaps) = (self.dim, &mut gaps[..panels(sites.len())]);
        z.fill([0.0; PANEL]);
        gaps.fill([-1.0; PANEL]);
        gaps.as_flattened_mut()[..sites.len()].fill(f64::INFINITY);
        for (index, site) in sites.iter().enumerate() {
            let inputs = self.point(site).iter().zip(lower.iter().zip(upper));
            let share = |(x, (low, high)): (&f64, (&f64, &f64))| {
                (0.5 * x - 0.5 * low) / (0.5 * high - 0.5 * low).max(f64::MIN_POSITIVE)
            };
            place_run(z, dim, index, inputs.map(share));
        }
        let by_output =
            |a: &usize, b: &usize| self.output(&sites[*a]).total_cmp(&self.output(&sites[*b]));
        let ends = [(0..sites.len()).min_by(by_output), (0..sites.len()).max_by(by_output)];
        let (mut next, mut farthest) = (0, 0);
        for step in 0..count.min(sites.len()) {
            while Role::Inducing.holds(&sites[next]) {
                next += 1;
            }
            let pick = match ends.get(step) {
                Some(&Some(end)) if !Role::Inducing.holds(&sites[end]) => end,
                _ if step % 2 == 0 => next,
                _ => farthest,
            };
            sites[pick][2] = Role::Inducing as u32;
            gaps.as_flattened_mut()[pick] = -1.0;
            let widest = narrow(level, z, (dim, pick), gaps);
            if step % 2 == 0 {
                farthest = gaps.as_flattened().iter().position(|&gap| gap == widest).unwrap_or(0);
            }
        }
    }

    /// Lists a run of each inducing site, then a second of each that has one, and so on while there
    /// is room: replicates show the noise. Returns how many it listed.
    pub fn list_inducing(&self, sites: &[Site], list: &mut [u32]) -> usize {
        let inducing = sites.iter().filter(|site| Role::Inducing.holds(site));
        let rounds = (0..list.len())
            .flat_map(|round| inducing.clone().filter_map(move |site| self.at(site).get(round)));
        list.iter_mut().zip(rounds).map(|(slot, &run)| *slot = run).count()
    }
}

/// Lowers each site's squared gap to that from site `pick`, and returns the widest.
fn narrow(
    level: Level,
    z: &[Eight<f64>],
    (dim, pick): (usize, usize),
    gaps: &mut [Eight<f64>],
) -> f64 {
    let (centre, mut widest) = (&z[pick / PANEL * dim..][..dim], [-1.0; PANEL]);
    dispatch!(level, f64, |_zero| for (panel, gaps) in z.chunks_exact(dim).zip(gaps) {
        let squares = squared_gaps(panel, centre.iter().map(|lanes| lanes[pick % PANEL]));
        for lane in 0..PANEL {
            gaps[lane] = if squares[lane] < gaps[lane] { squares[lane] } else { gaps[lane] };
            widest[lane] = if gaps[lane] > widest[lane] { gaps[lane] } else { widest[lane] };
        }
    });
    widest.into_iter().fold(-1.0, f64::max)
}

/// From each of a panel's eight points to one other.
#[inline(always)]
pub(super) fn squared_gaps(panel: &[Eight<f64>], point: impl Iterator<Item = f64>) -> Eight<f64> {
    let mut squares = [0.0; PANEL];
    for (lanes, coordinate) in panel.iter().zip(point) {
        for lane in 0..PANEL {
            squares[lane] += (lanes[lane] - coordinate) * (lanes[lane] - coordinate);
        }
    }
    squares
}

/// Holds out a random tenth of the sites, within limits, and returns how many. It is none if too
/// few are left over from the inducing sites. Up to half as many again are drawn in proportion to
/// their `gaps`, so that the outskirts of a clustered design have their say.
pub(super) fn hold_out(sites: &mut [Site], gaps: &[f64]) -> usize {
    let spare = sites.iter().filter(|site| Role::Ordinary.holds(site)).count();
    let wanted = (sites.len() / 10).clamp(FEWEST_HELD, MOST_CHECKS);
    let count = if spare < FEWEST_HELD { 0 } else { wanted.min(spare) };
    let mut spare = sites.iter_mut().zip(gaps).filter(|(site, _)| Role::Ordinary.holds(site));
    spare.by_ref().take(count).for_each(|(site, _)| site[2] = Role::Check as u32);
    let total: f64 = gaps.iter().map(|gap| gap.max(0.0)).sum();
    let mut stream = Stream::keyed(0, Purpose::Inducing, 1);
    let probes = spare.filter(|&(_, gap)| {
        stream.uniform::<f64>() < (0.5 * count as f64 * gap / total).min(LIKELIEST_PROBE)
    });
    probes.take(count / 2).for_each(|(site, _)| site[2] = Role::Probe as u32);
    count
}
