//! What the held-out sites decide: whether and how to use neighbours, and the size of the variance.

use super::block::{BINS, Settings};
use super::local::{Field, Latent, NEIGHBOURS, Neighbourhood};
use super::sites::{MOST_HELD, Role, Runs, Site};
use crate::Level;
use crate::gp::condition::least_nugget;
use crate::gp::ripple::looks_like_noise;
use crate::gp::{ESTIMATE, Gp, Shape, Tile};
use crate::linalg::TILE;
use crate::memory::layout;

/// The candidates for [`Settings::rate`] and [`Settings::roughness`].
const RATES: [f64; 3] = [0.25, 1.0, 3.0];
const ROUGHNESSES: [f64; 6] = [1e-10, 1e-4, 1e-3, 1e-2, 0.1, 1.0];
/// The share of the squared error that neighbours must get below, to be worth their cost.
const WORTHWHILE: f64 = 0.85;
/// Calling more of the residuals noise must cut the squared error to this share.
const CLEARLY: f64 = 0.95;
/// The square of the normal's 97.5% quantile.
const REACH: f64 = 3.841_458_820_694_124;
/// The least and most of the held-out runs that 95% intervals may cover.
const COVERAGE: (f64, f64) = (0.95, 0.975);
/// The fewest held-out runs in a bin, if there is more than one.
const SMALLEST_BIN: usize = 250;
/// More runs cannot lessen real noise. So an estimated nugget was only a lack of fit if the errors
/// are anywhere below this share of it.
const REAL_NOISE: f64 = 0.5;
/// The median stands for the mean if they differ by less than this many standard deviations.
const NEGLIGIBLE_SKEW: f64 = 0.05;

/// A held-out run's variance from the inducing runs, its squared score, and the part of its
/// uncalibrated variance that is the function's and that is noise.
type Miss = [f64; 4];

layout! {
    pub(super) struct Scratch(shape: Shape) {
        tile: u64 = [Tile::<f64>::words(shape)],
        near: u64 = [Neighbourhood::words(shape.features())],
        /// Where each held-out site is in the tree.
        places: u32 = [MOST_HELD],
        /// Its latent mean and variance from the inducing runs, and the residual from neighbours.
        moments: [f64; 2] = [MOST_HELD],
        residuals: [f64; 3] = [MOST_HELD],
        misses: Miss = [MOST_HELD],
        errors: f64 = [MOST_HELD],
        order: u32 = [MOST_HELD],
    }
}

/// An emulator whose inducing runs have not yet seen the held-out sites.
pub(super) struct Trial<'a> {
    pub level: Level,
    pub basis: Gp<'a>,
    pub field: Field<'a>,
    pub runs: Runs<'a>,
    /// In the tree's order.
    pub sites: &'a [Site],
}

impl Trial<'_> {
    /// Also lists a run of each held-out site in `checked`, and how it was predicted in `checks`.
    pub fn calibrate(
        &self,
        nugget: f64,
        memory: Scratch<'_>,
        checked: &mut [u32],
        checks: &mut [[f64; 4]],
    ) -> Settings {
        let Self { level, basis, runs, sites, .. } = self;
        let Scratch { tile, near, places, moments, residuals, misses, errors, order } = memory;
        let with = |role: Role| (0..).zip(*sites).filter(move |(_, site)| role.holds(site));
        let held = places.iter_mut().zip(with(Role::Check).chain(with(Role::Probe)));
        let count = held.map(|(place, (found, _))| *place = found).count();
        let (places, mut near) =
            (&places[..count], Neighbourhood::carve(near, basis.shape.features()));
        let site = |index: usize| &sites[places[index] as usize];
        self.predict(Tile::carve(tile, basis.shape), places, moments);
        let usual =
            moments[..places.len()].iter().fold(0.0, |most, &[_, variance]| variance.max(most));

        let local = self.choose_kriging(&mut near, places, nugget == 0.0);
        if let Some(form) = local {
            for (&place, residual) in places.iter().zip(&mut *residuals) {
                let sites = self.neighbours(&mut near, place);
                let Latent { mean, variance, noise } =
                    self.field.krige(*level, &mut near, &sites, form);
                *residual = [mean, variance, noise];
            }
        }
        let residual = |index: usize| {
            let [mean, variance, noise] = residuals[index];
            local.map(|_| Latent { mean, variance, noise })
        };
        let latent = |settings: Settings, index: usize| {
            settings.combine(basis, moments[index].into(), residual(index))
        };
        let (rate, roughness) = local.unwrap_or_default();
        let mut settings = Settings { rate, roughness, usual, ..Settings::uncalibrated(0.0) };
        for (index, miss) in misses[..count].iter_mut().enumerate() {
            let (latent, noise) =
                (latent(settings, index), residual(index).map_or(basis.noise(), |rest| rest.noise));
            let score = latent.score(basis, runs.output(site(index)));
            errors[index] = score * libm::sqrt(latent.variance);
            *miss = [moments[index][1], (score * score).min(1e30), latent.variance - noise, noise];
        }
        let least = settings.fit_scales(&mut misses[..count]);
        let rounding = 10.0 * least_nugget(basis.runs) * basis.variance();
        let (repeats, point) = (sites.len() < runs.y.len(), |index| runs.point(site(index)));
        let real = least >= REAL_NOISE * basis.noise()
            && least > rounding
            && (repeats || looks_like_noise(&errors[..count], &mut order[..count], &point));
        settings.noise = if nugget == ESTIMATE && !real { 0.0 } else { nugget };

        let (mut skew, mut spread) = (0.0, 0.0);
        for (index, (checked, check)) in checked.iter_mut().zip(checks).enumerate() {
            let (latent, y) = (latent(settings, index), runs.output(site(index)));
            let (mean, variance) = latent.moments(*level, basis, true);
            (*checked, *check) =
                (runs.at(site(index))[0], [y, mean, variance, latent.score(basis, y)]);
            let (mean, variance) = latent.moments(*level, basis, false);
            let shift = mean - basis.output().restore(latent.mean);
            (skew, spread) = (skew + shift * shift, spread + variance);
        }
        Settings {
            centred: (skew <= NEGLIGIBLE_SKEW * NEGLIGIBLE_SKEW * spread).into(),
            ..settings
        }
    }

    fn predict(&self, mut tile: Tile<'_, f64>, places: &[u32], moments: &mut [[f64; 2]]) {
        for (places, moments) in places.chunks(TILE).zip(moments.chunks_mut(TILE)) {
            let points = places.iter().map(|&place| self.runs.point(&self.sites[place as usize]));
            let mean = self.basis.tile_mean(self.level, &mut tile, points);
            let variance =
                self.basis.tile_variance(self.level, &mut tile, places.len(), self.basis.runs);
            moments
                .iter_mut()
                .zip(mean.into_iter().zip(variance))
                .for_each(|(to, from)| *to = from.into());
        }
    }

    /// Leaves the site's features in `near`.
    fn neighbours(&self, near: &mut Neighbourhood<'_>, place: u32) -> [usize; NEIGHBOURS] {
        self.basis.place_point(self.runs.point(&self.sites[place as usize]), near.point);
        self.field.tree.nearest(self.level, near.point, Some(place as usize))
    }

    /// The rate and roughness that best predict the held-out residuals, if any are worthwhile. An
    /// emulator that must interpolate has no choice but neighbours, with no roughness.
    fn choose_kriging(
        &self,
        near: &mut Neighbourhood<'_>,
        places: &[u32],
        interpolate: bool,
    ) -> Option<(f64, f64)> {
        let roughnesses = &ROUGHNESSES[..if interpolate { 1 } else { ROUGHNESSES.len() }];
        let forms = roughnesses.iter().flat_map(|&roughness| RATES.map(|rate| (rate, roughness)));
        let (mut errors, mut without) = ([0.0; RATES.len() * ROUGHNESSES.len()], 0.0);
        for &place in places {
            let (sites, [residual, _]) =
                (self.neighbours(near, place), self.field.residuals[place as usize]);
            without += residual * residual;
            for (error, form) in errors.iter_mut().zip(forms.clone()) {
                let miss = residual - self.field.krige(self.level, near, &sites, form).mean;
                *error += miss * miss;
            }
        }
        let best = errors.into_iter().zip(forms).reduce(|best, next| {
            let margin = if next.1.1 > best.1.1 { CLEARLY } else { 1.0 };
            if next.0 < margin * best.0 { next } else { best }
        });
        best.filter(|best| interpolate || best.0 < WORTHWHILE * without).map(|best| best.1)
    }
}

impl Settings {
    /// Finds a factor for each bin, and returns the least noise that any bin then has.
    fn fit_scales(&mut self, misses: &mut [Miss]) -> f64 {
        misses.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let (count, mut least) = (misses.len(), f64::INFINITY);
        let bins = (count / SMALLEST_BIN).clamp(1, BINS);
        for bin in 0..bins {
            let misses = &mut misses[bin * count / bins..(bin + 1) * count / bins];
            self.knots[bin..].fill(libm::log(misses[misses.len() / 2][0].max(1e-300)));
            let (scale, noise) = scale(misses);
            self.scales[bin..].fill(libm::log(scale.max(1e-300)));
            least = least.min(scale * noise);
        }
        least
    }
}

/// The factor on the variance that gives the squared scores a mean of 1, as far as that leaves
/// sound intervals; and the mean noise before it.
fn scale(misses: &mut [Miss]) -> (f64, f64) {
    misses.sort_unstable_by(|a, b| a[1].total_cmp(&b[1]));
    let count = misses.len() as f64;
    let [square, variance, noise] =
        [1, 2, 3].map(|part| misses.iter().map(|miss| miss[part] / count).sum::<f64>());
    let covering = |share: f64| misses[(share * count) as usize][1] / REACH;
    let scale = square.min(covering(COVERAGE.1)).max(covering(COVERAGE.0));
    // A chance error in a large noise would swamp the function's variance.
    let by_chance = noise > variance && (square - 1.0).abs() < 3.0 * libm::sqrt(2.0 / count);
    (if by_chance { 1.0 } else { scale }, noise)
}
