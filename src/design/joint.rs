//! A fitted density, as it travels in the tail of an array of priors.
//!
//! On the real line it is a mixture whose components are `mean + L e`, for a lower triangle `L` and
//! independent `e`. Those are logistic in the first component, which gives the tails, and normal in
//! the rest. So every conditional distribution is a mixture too, and the map from the unit cube is
//! triangular (Rosenblatt's).

use super::Prior;
use crate::dist::{Marginal, Stored};
use crate::math::{log_logistic, logistic, normal, solve_increasing};
use libm::{exp, log};

/// The most parameters in a fitted density.
pub const MAX_FITTED: usize = 32;
/// The records that follow the priors of the largest fitted density.
pub const MAX_TAIL: usize = 300;
/// The most components, the first included.
pub(crate) const MAX_COMPONENTS: usize = 13;
/// Components times parameters, at most.
const MAX_RESIDUALS: usize = 160;

/// A component holds its share, its log height, its mean, and `L` by rows.
const fn values(size: usize) -> usize {
    2 + size + size * (size + 1) / 2
}

/// The records that follow priors of which `fitted` belong to a fitted density.
pub const fn tail_records(fitted: usize) -> usize {
    match fitted {
        0 => 0,
        1..=12 => (MAX_COMPONENTS * values(fitted)).div_ceil(4),
        _ => MAX_TAIL,
    }
}

/// The components that there is room for.
pub(crate) const fn capacity(size: usize) -> usize {
    4 * tail_records(size) / values(size)
}

/// The law of a component's `e`.
#[derive(Clone, Copy)]
struct Noise {
    heavy: bool,
}

impl Noise {
    fn of(component: usize) -> Self {
        Self { heavy: component == 0 }
    }

    fn log_density(self, e: f64) -> f64 {
        if self.heavy { 2.0 * log_logistic(e.abs()) - e.abs() } else { normal::log_density(e) }
    }

    fn log_slope(self, e: f64) -> f64 {
        if self.heavy { 1.0 - 2.0 * logistic(e) } else { -e }
    }

    fn cdf(self, e: f64) -> f64 {
        if self.heavy { logistic(e) } else { normal::cdf(e) }
    }

    fn quantile(self, p: f64) -> f64 {
        if self.heavy { log(p / (1.0 - p)) } else { normal::quantile(p) }
    }
}

/// Writes a component into a tail, from its share, its mean and the entries of its `L`.
pub(crate) fn write_component(
    tail: &mut [Stored],
    component: usize,
    (share, mean): (f64, &[f64]),
    entry: &dyn Fn(usize, usize) -> f64,
) {
    let size = mean.len();
    let log_height = log(share) - (0..size).map(|row| log(entry(row, row))).sum::<f64>();
    let triangle = (0..size).flat_map(|row| (0..=row).map(move |column| entry(row, column)));
    let all = [share, log_height].into_iter().chain(mean.iter().copied()).chain(triangle);
    for (at, value) in (component * values(size)..).zip(all) {
        tail[at / 4].parameters[at % 4] = value;
    }
}

/// The fitted density among some priors. Its methods take whole points, and touch only its own
/// parameters, unless they say that they take those alone.
pub(crate) struct Joint<'a, T> {
    heads: &'a [T],
    tail: &'a [T],
    places: [u32; MAX_FITTED],
    pub size: usize,
    pub components: usize,
}

impl<'a, T: Prior> Joint<'a, T> {
    /// `None` unless the priors, which have been checked, hold one.
    #[inline]
    pub fn of(priors: &'a [T], dim: usize) -> Option<Self> {
        (priors.get(dim)?.tail()?[0] > 0.0).then(|| Self::find(priors.split_at(dim)))
    }

    fn find((heads, tail): (&'a [T], &'a [T])) -> Self {
        let mut joint = Self { heads, tail, places: [0; MAX_FITTED], size: 0, components: 0 };
        for place in (0..heads.len()).filter(|&place| heads[place].is_fitted()).take(MAX_FITTED) {
            joint.places[joint.size] = place as u32;
            joint.size += 1;
        }
        let room = if joint.size == 0 { 0 } else { capacity(joint.size) };
        joint.components = (0..room).take_while(|&component| joint.share(component) > 0.0).count();
        joint
    }

    /// Whether it is a density.
    pub fn is_sound(&self) -> bool {
        let total: f64 = (0..self.components).map(|component| self.share(component)).sum();
        let sound = |component| {
            let diagonal = (0..self.size).map(|row| log(self.entry(component, row, row)));
            let log_height = log(self.share(component)) - diagonal.sum::<f64>();
            (0..values(self.size)).all(|at| self.value(component, at).is_finite())
                && (log_height - self.value(component, 1)).abs() < 1e-6
        };
        (total - 1.0).abs() < 1e-9 && (0..self.components).all(sound)
    }

    #[inline]
    fn value(&self, component: usize, at: usize) -> f64 {
        let at = component * values(self.size) + at;
        self.tail[at / 4].tail().unwrap_or_default()[at % 4]
    }

    pub fn share(&self, component: usize) -> f64 {
        self.value(component, 0)
    }

    pub fn mean(&self, component: usize, row: usize) -> f64 {
        self.value(component, 2 + row)
    }

    /// An entry of `L`, on or below the diagonal.
    pub fn entry(&self, component: usize, row: usize, column: usize) -> f64 {
        self.value(component, 2 + self.size + row * (row + 1) / 2 + column)
    }

    /// An entry of `L Lᵀ`.
    pub fn covariance(&self, component: usize, i: usize, j: usize) -> f64 {
        (0..=i.min(j)).map(|at| self.entry(component, i, at) * self.entry(component, j, at)).sum()
    }

    /// The positions of its parameters.
    pub fn places(&self) -> impl Iterator<Item = usize> + '_ {
        self.places[..self.size].iter().map(|&place| place as usize)
    }

    fn marginal(&self, place: usize) -> Marginal {
        self.heads[place].marginal().unwrap_or(Marginal::FLAT)
    }

    /// The centre of the parameter that follows those with these values of `e`.
    #[inline]
    fn centre(&self, component: usize, e: &[f64]) -> f64 {
        let terms = e.iter().enumerate().map(|(at, own)| self.entry(component, e.len(), at) * own);
        self.mean(component, e.len()) + terms.sum::<f64>()
    }

    /// The log of a component's part of the density at `z`, which is its own parameters alone.
    fn log_part(&self, component: usize, z: &[f64], e: &mut [f64]) -> f64 {
        let mut total = self.value(component, 1);
        for (row, z) in z.iter().enumerate() {
            e[row] = (z - self.centre(component, &e[..row])) / self.entry(component, row, row);
            total += Noise::of(component).log_density(e[row]);
        }
        if total.is_nan() { f64::NEG_INFINITY } else { total }
    }

    /// The log density at its own parameters on the real line, and each component's share of it.
    pub fn weigh(&self, z: &[f64], shares: &mut [f64; MAX_COMPONENTS]) -> f64 {
        let (shares, mut e) = (&mut shares[..self.components], [0.0; MAX_FITTED]);
        for (component, share) in shares.iter_mut().enumerate() {
            *share = self.log_part(component, z, &mut e);
        }
        normalise(shares)
    }

    fn gather(&self, value: impl Fn(usize) -> f64) -> [f64; MAX_FITTED] {
        let mut own = [0.0; MAX_FITTED];
        own.iter_mut().zip(self.places()).for_each(|(own, place)| *own = value(place));
        own
    }

    /// The log density on the real line.
    pub fn log_density(&self, z: &[f64]) -> f64 {
        self.weigh(&self.gather(|place| z[place])[..self.size], &mut [0.0; MAX_COMPONENTS])
    }

    /// The same at a point in the user's units, so that it lacks the Jacobian.
    pub fn log_density_at(&self, x: &[f64]) -> f64 {
        let z = self.gather(|place| self.marginal(place).to_real(x[place]));
        self.weigh(&z[..self.size], &mut [0.0; MAX_COMPONENTS])
    }

    /// Adds the gradient of [`Self::log_density`].
    pub fn add_gradient(&self, z: &[f64], gradient: &mut [f64]) {
        let (z, mut shares) = (&self.gather(|place| z[place])[..self.size], [0.0; MAX_COMPONENTS]);
        self.weigh(z, &mut shares);
        let mut e = [0.0; MAX_FITTED];
        for component in (0..self.components).filter(|&component| shares[component] > 1e-18) {
            self.log_part(component, z, &mut e);
            for row in (0..self.size).rev() {
                let later = (row + 1..self.size).map(|at| self.entry(component, at, row) * e[at]);
                let slope = Noise::of(component).log_slope(e[row]) - later.sum::<f64>();
                e[row] = slope / self.entry(component, row, row);
                gradient[self.places[row] as usize] += shares[component] * e[row];
            }
        }
    }

    /// Turns uniforms into a draw in the user's units. One more, `choice`, picks the component.
    pub fn draw(&self, mut choice: f64, x: &mut [f64]) {
        let mut passed = |&component: &usize| {
            choice -= self.share(component);
            choice < 0.0
        };
        let component = (0..self.components).find(&mut passed).unwrap_or(self.components - 1);
        let e = self.gather(|place| Noise::of(component).quantile(x[place]));
        for (row, place) in self.places().enumerate() {
            let z = self.centre(component, &e[..row]) + self.entry(component, row, row) * e[row];
            x[place] = self.marginal(place).from_real(z).0;
        }
    }

    /// Shows `visit` each parameter's place and its distribution given those before it, and takes
    /// back its value on the real line.
    fn unfold(&self, visit: &mut dyn FnMut(usize, &Conditional) -> f64) {
        let (size, count, mut e) = (self.size, self.components, [0.0; MAX_RESIDUALS]);
        let mut given = Conditional { count, ..Conditional::default() };
        let mut log_shares = [0.0; MAX_COMPONENTS];
        (0..count).for_each(|component| log_shares[component] = log(self.share(component)));
        for (row, place) in self.places().enumerate() {
            given.shares = log_shares;
            normalise(&mut given.shares[..count]);
            for component in 0..count {
                given.centres[component] = self.centre(component, &e[component * size..][..row]);
                given.scales[component] = self.entry(component, row, row);
            }
            let z = visit(place, &given);
            for component in 0..count {
                let (own, scale) = (&mut e[component * size + row], given.scales[component]);
                *own = ((z - given.centres[component]) / scale).clamp(-1e100, 1e100);
                log_shares[component] += Noise::of(component).log_density(*own) - log(scale);
            }
        }
    }

    /// Maps a point of the open unit cube to the user's units.
    pub fn cube_to_user(&self, x: &mut [f64]) {
        self.unfold(&mut |place, given| {
            let z = given.quantile(x[place]);
            x[place] = self.marginal(place).from_real(z).0;
            z
        });
    }

    /// The inverse of [`Self::cube_to_user`], from the real line.
    pub fn real_to_cube(&self, point: &mut [f64]) {
        self.unfold(&mut |place, given| {
            let z = point[place];
            point[place] = given.tail(1.0, z).0;
            z
        });
    }
}

/// Turns log weights into shares, and returns the log of their sum.
fn normalise(shares: &mut [f64]) -> f64 {
    let top = shares.iter().copied().fold(f64::MIN, f64::max);
    for share in &mut *shares {
        *share = if *share - top > -45.0 { exp(*share - top) } else { 0.0 };
    }
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    top + log(total)
}

/// One parameter's distribution, given those before it.
#[derive(Default)]
struct Conditional {
    count: usize,
    shares: [f64; MAX_COMPONENTS],
    centres: [f64; MAX_COMPONENTS],
    scales: [f64; MAX_COMPONENTS],
}

impl Conditional {
    fn parts(&self) -> impl Iterator<Item = (Noise, f64, f64, f64)> + '_ {
        let present = (0..self.count).filter(|&at| self.shares[at] > 0.0);
        present.map(|at| (Noise::of(at), self.shares[at], self.centres[at], self.scales[at]))
    }

    /// The mass below `z`, or above it if `side` is −1, and the density there.
    fn tail(&self, side: f64, z: f64) -> (f64, f64) {
        self.parts().fold((0.0, 0.0), |(mass, density), (noise, share, centre, scale)| {
            let e = side * (z - centre) / scale;
            (mass + share * noise.cdf(e), density + share * exp(noise.log_density(e)) / scale)
        })
    }

    fn quantile(&self, u: f64) -> f64 {
        let (side, p) = if u > 0.5 { (-1.0, 1.0 - u) } else { (1.0, u) };
        let gaps = [false, true].map(|heavy| side * Noise { heavy }.quantile(p));
        // The answer lies among the components' own quantiles.
        let (mut low, mut high, mut start, mut unit) = (f64::MAX, f64::MIN, 0.0, 0.0);
        for (noise, share, centre, scale) in self.parts() {
            let own = centre + scale * gaps[usize::from(noise.heavy)];
            (low, high) = (low.min(own), high.max(own));
            (start, unit) = (start + share * own, unit + share * scale);
        }
        let ends = ((low - start) / unit, (high - start) / unit);
        if low >= high || !(ends.0.is_finite() && ends.1.is_finite()) {
            return start;
        }
        let steps = solve_increasing(ends, 0.0, |steps| {
            let (mass, density) = self.tail(side, start + unit * steps);
            (side * log(mass / p), unit * density / mass)
        });
        start + unit * steps
    }
}
