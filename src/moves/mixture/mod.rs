//! A mixture of Student's t densities, and the moves that leave it invariant.
//!
//! A [`Mixture::draw`] is an independence proposal, which carries a point between modes. A
//! [`Mixture::nudge`] is the preconditioned Crank-Nicolson step within one component, which is a
//! random walk when it is short. Either is accepted with the target's log ratio, plus the mixture's
//! log density where it started, minus that where it ended.

mod fit;
mod importance;
mod split;

pub use fit::{Sample, Size};
pub use importance::Proposal;

use super::Factor;
use crate::Level;
use crate::linalg::vector::dot;
use crate::memory::plain_record;
use crate::rng::Stream;
use core::f64::consts::PI;
use libm::{exp, lgamma, log, sqrt};
use rand_distr::{ChiSquared, Distribution};

fn chi_squared(freedom: f64, stream: &mut Stream) -> f64 {
    ChiSquared::new(freedom).map_or(freedom, |law| law.sample(stream))
}

/// One component, stored as its share, its log density at its mean, its degrees of freedom, its
/// mean and its factor.
#[derive(Clone, Copy)]
struct Component<'m> {
    log_height: f64,
    freedom: f64,
    mean: &'m [f64],
    factor: Factor<'m>,
}

/// The values before a component's mean.
const HEAD: usize = 3;

impl<'m> Component<'m> {
    const fn values(dim: usize) -> usize {
        Factor::values(dim).saturating_add(dim).saturating_add(HEAD)
    }

    fn view(memory: &'m [f64], dim: usize) -> Self {
        let (mean, factor) = memory[HEAD..].split_at(dim);
        Self { log_height: memory[1], freedom: memory[2], mean, factor: Factor::view(factor, dim) }
    }

    /// Writes the head of a component whose factor is in place.
    fn finish(memory: &mut [f64], dim: usize, share: f64, freedom: f64) {
        let half = 0.5 * dim as f64;
        let log_peak =
            lgamma(0.5 * freedom + half) - lgamma(0.5 * freedom) - half * log(freedom * PI);
        let log_height = log(share) + log_peak - Component::view(memory, dim).factor.log_volume();
        memory[..HEAD].copy_from_slice(&[share, log_height, freedom]);
    }

    fn log_density(self, squared_distance: f64) -> f64 {
        let power = 0.5 * (self.freedom + self.mean.len() as f64);
        self.log_height - power * log(1.0 + squared_distance / self.freedom)
    }

    fn squared_distance(self, level: Level, x: &[f64], work: &mut [f64]) -> f64 {
        let whitened = self.factor.whiten(level, (x, self.mean), work);
        dot(level, whitened, whitened)
    }
}

plain_record! {
    /// Where a point lies in a mixture.
    pub struct Place {
        /// The mixture's log density there.
        pub log_density: f64,
        /// A component, drawn by its share of that density.
        pub component: u64,
        /// The squared Mahalanobis distance from that component; negative once a nudge has used it.
        pub squared_distance: f64,
    }
}

/// A view of a fitted mixture. Its components end at the first with no share.
#[derive(Clone, Copy)]
pub struct Mixture<'m> {
    memory: &'m [f64],
    dim: usize,
}

impl<'m> Mixture<'m> {
    /// The mixture that [`Size::fit`] wrote.
    pub fn view(memory: &'m [f64], dim: usize) -> Self {
        Self { memory, dim }
    }

    fn component(self, index: usize) -> Component<'m> {
        Component::view(&self.memory[index * Component::values(self.dim)..], self.dim)
    }

    fn shares(self) -> impl Iterator<Item = f64> + 'm {
        let all = self.memory.iter().step_by(Component::values(self.dim));
        all.copied().take_while(|&share| share > 0.0)
    }

    /// The number of components.
    pub fn components(self) -> usize {
        self.shares().count()
    }

    /// Each component's share, mean and factor.
    pub fn parts(self) -> impl Iterator<Item = (f64, &'m [f64], Factor<'m>)> {
        self.shares().enumerate().map(move |(index, share)| {
            let Component { mean, factor, .. } = self.component(index);
            (share, mean, factor)
        })
    }

    /// The log density at `x`, with `work` of [`Size::place_values`]. That is left holding each
    /// component's part of the density, up to a factor, and then their squared distances.
    pub fn log_density(self, level: Level, x: &[f64], work: &mut [f64]) -> f64 {
        let count = self.components();
        let (terms, work) = work.split_at_mut(2 * count);
        let (heights, distances) = terms.split_at_mut(count);
        for (index, (height, distance)) in heights.iter_mut().zip(&mut *distances).enumerate() {
            let component = self.component(index);
            *distance = component.squared_distance(level, x, work);
            *height = component.log_density(*distance);
        }
        if let [only] = heights {
            return core::mem::replace(only, 1.0);
        }
        let top = heights.iter().copied().fold(f64::MIN, f64::max);
        for height in &mut *heights {
            *height = if *height - top > -37.0 { exp(*height - top) } else { 0.0 };
        }
        top + log(heights.iter().sum())
    }

    /// Finds where `x` lies, with `work` of [`Size::place_values`].
    pub fn place(self, level: Level, x: &[f64], stream: &mut Stream, work: &mut [f64]) -> Place {
        let (log_density, count) = (self.log_density(level, x, work), self.components());
        let (heights, distances) = work[..2 * count].split_at(count);
        let chosen = match count {
            1 => 0,
            _ => {
                pick(heights.iter().copied(), heights.iter().sum::<f64>() * stream.uniform::<f64>())
            }
        };
        Place {
            log_density,
            component: chosen as u64,
            squared_distance: distances.get(chosen).copied().unwrap_or_default(),
        }
    }

    /// Draws a point.
    pub fn draw(self, level: Level, stream: &mut Stream, to: &mut [f64]) {
        let component = self.component(pick(self.shares(), stream.uniform()));
        let scale = sqrt(component.freedom / chi_squared(component.freedom, stream));
        stream.normals(level, to);
        component.factor.colour(level, to);
        to.iter_mut().zip(component.mean).for_each(|(to, mean)| *to = mean + scale * *to);
    }

    /// Moves a point within its component by a `step` from 0 to 1, which forgets it altogether.
    ///
    /// A component serves one nudge, and the next draws another with `work`, as [`Self::place`]
    /// does. One that was kept after a refusal would hold the point where it fits worst.
    pub fn nudge(
        self,
        level: Level,
        (from, kept): (&[f64], &mut Place),
        step: f64,
        stream: &mut Stream,
        (to, work): (&mut [f64], &mut [f64]),
    ) {
        let used = kept.squared_distance < 0.0;
        let place = if used { self.place(level, from, stream, work) } else { *kept };
        if self.components() > 1 {
            kept.squared_distance = -1.0;
        }
        let component = self.component(place.component as usize);
        let freedom = component.freedom;
        // A t variable is a normal with a random variance, which is drawn here given the point.
        let variance =
            (freedom + place.squared_distance) / chi_squared(freedom + self.dim as f64, stream);
        let (scale, pull) = (step * sqrt(variance), Self::forgetting(step));
        stream.normals(level, to);
        component.factor.colour(level, to);
        for ((to, from), mean) in to.iter_mut().zip(from).zip(component.mean) {
            *to = from + (pull * (mean - from) + scale * *to);
        }
    }

    /// One minus the correlation between a point and its [`Self::nudge`].
    pub fn forgetting(step: f64) -> f64 {
        step * step / (1.0 + sqrt(1.0 - step * step))
    }
}

/// The position at which a running sum of shares passes `goal`, or else the last.
fn pick(shares: impl Iterator<Item = f64>, mut goal: f64) -> usize {
    let mut chosen = 0;
    for (index, share) in shares.enumerate().filter(|&(_, share)| share > 0.0) {
        (chosen, goal) = (index, goal - share);
        if goal < 0.0 {
            break;
        }
    }
    chosen
}
