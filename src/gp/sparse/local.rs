//! Kriging the residuals of a point's nearest neighbours, with a Matérn 3/2 kernel.
//!
//! The length scale follows the neighbours' spread, and the variance their residuals, so both adapt
//! to clustered runs and to a function that is rough in places.

use super::tree::Tree;
use crate::Level;
use crate::gp::Kernel;
use crate::gp::kernel::{Correlation, runs_to_lanes};
use crate::linalg::vector::dot;
use crate::linalg::{self, Eight, PANEL, Row, TILE, column, factor_len, panels};
use crate::memory::layout;

pub(super) const NEIGHBOURS: usize = 2 * TILE;
const PANELS: usize = panels(NEIGHBOURS);
/// Replicates shrink a site's nugget to no less than this share, which keeps it clear of rounding.
const LEAST_SHARE: f64 = 1e-3;

layout! {
    pub(super) struct Neighbourhood(width: usize) {
        /// The neighbours' features, in their kernel's units.
        z: Eight<f64> = [PANELS, width],
        lanes: Row<f64> = [width],
        rows: Row<f64> = [NEIGHBOURS],
        factor: Eight<f64> = [factor_len(PANELS)],
        /// The features of the point to predict at.
        point: f64 = [width],
        centre: f64 = [width],
    }
}

/// A normal prediction on the latent scale.
#[derive(Clone, Copy, Default)]
pub(super) struct Latent {
    pub mean: f64,
    /// The function's variance.
    pub variance: f64,
    /// What a run adds to that.
    pub noise: f64,
}

/// The residuals at the sites.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub tree: Tree<'a>,
    pub residuals: &'a [[f64; 2]],
}

impl Field<'_> {
    /// The residual at `near.point`, from these sites.
    pub fn krige(
        &self,
        level: Level,
        near: &mut Neighbourhood<'_>,
        sites: &[usize; NEIGHBOURS],
        (rate, roughness): (f64, f64),
    ) -> Latent {
        self.place(near, sites, rate);
        let Neighbourhood { z, lanes, rows, factor, centre: point, .. } = near;
        let kernel = Correlation::new(Kernel::Matern32, &[]).value();
        let solvable = linalg::factorise(
            level,
            NEIGHBOURS,
            0.25 * roughness * LEAST_SHARE,
            factor,
            rows,
            |first, rows| {
                runs_to_lanes(z, first, lanes);
                kernel.tile(level, z, lanes, 0..TILE, rows);
                for (lane, (row, &site)) in
                    rows[first..].iter_mut().zip(&sites[first..]).enumerate()
                {
                    row[lane] += roughness * (1.0 / self.residuals[site][1]).max(LEAST_SHARE);
                }
            },
        );
        let mut residuals = sites.map(|site| self.residuals[site][0]);
        let mut weights = [0.0; NEIGHBOURS];
        if solvable {
            kernel.column(level, z, point, weights.as_chunks_mut().0);
            column::forward(level, factor, &[], weights.as_chunks_mut().0);
            column::forward(level, factor, &[], residuals.as_chunks_mut().0);
        }
        let process = dot(level, &residuals, &residuals) / NEIGHBOURS as f64;
        Latent {
            mean: dot(level, &weights, &residuals),
            variance: process * (1.0 - dot(level, &weights, &weights)).max(0.0),
            noise: process * roughness,
        }
    }

    /// Centres the sites and scales their spread to `rate`. The point, so placed, goes to `centre`.
    fn place(&self, near: &mut Neighbourhood<'_>, sites: &[usize; NEIGHBOURS], rate: f64) {
        let (width, mut square) = (near.point.len(), 0.0);
        for feature in 0..width {
            let values =
                sites.map(|site| self.tree.z[site / PANEL * width + feature][site % PANEL]);
            let middle = values.iter().sum::<f64>() / NEIGHBOURS as f64;
            let values = values.map(|value| value - middle);
            square += values.iter().map(|gap| gap * gap).sum::<f64>() / NEIGHBOURS as f64;
            near.centre[feature] = near.point[feature] - middle;
            let panels = near.z[feature..].iter_mut().step_by(width);
            panels.zip(values.as_chunks().0).for_each(|(panel, values)| *panel = *values);
        }
        let scale = rate / libm::sqrt(square).max(1e-60);
        near.z.as_flattened_mut().iter_mut().chain(&mut *near.centre).for_each(|z| *z *= scale);
    }
}
