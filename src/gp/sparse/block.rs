//! What a sparse emulator holds besides its part: O(nd) numbers if it uses neighbours.

use super::local::NEIGHBOURS;
use super::{MAX_SPARSE_RUNS, Sparse, tree};
use crate::error::check_count;
use crate::gp::{ESTIMATE, MAX_DIM};
use crate::linalg::{Eight, panels};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::{Result, ensure};

/// What the layout of a sparse emulator's own object depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extents {
    pub(crate) dim: usize,
    pub(crate) runs: usize,
    /// The features that the kernel sees.
    pub(super) width: usize,
    /// Distinct points that are kept as neighbours.
    pub(super) sites: usize,
    /// Runs whose prediction errors are kept.
    pub(super) checks: usize,
}

impl Extents {
    pub(super) fn header(self) -> [u64; 7] {
        [self.dim, self.runs, self.width, self.sites, self.checks, 0, 0].map(|count| count as u64)
    }
}

/// The most groups into which held-out runs are sorted by their variance.
pub(super) const BINS: usize = 8;

plain_record! {
    /// What held-out runs decided.
    pub(super) struct Settings {
        /// Ascending logarithms of the inducing runs' variance, and for each, that of the factor on
        /// every latent variance.
        pub knots: [f64; BINS],
        pub scales: [f64; BINS],
        /// The variance of the noise in a run, beyond which errors count as the function's; or
        /// [`ESTIMATE`] if all of the calibrated nugget is noise.
        pub noise: f64,
        /// The neighbours' spread in their kernel's units, and their relative nugget.
        pub rate: f64,
        pub roughness: f64,
        /// The inducing runs' variance beyond which a point is away from the runs.
        pub usual: f64,
        /// 1 if the function's median is close enough to stand for its mean.
        pub centred: u64,
    }
}

impl Settings {
    pub fn uncalibrated(noise: f64) -> Self {
        Self { noise, ..Self::default() }
    }

    /// The factor where the inducing runs have this variance.
    pub fn scale(&self, variance: f64) -> f64 {
        let (Self { knots, scales, .. }, log) = (self, libm::log(variance));
        libm::exp(match knots.partition_point(|&knot| knot < log) {
            0 => scales[0],
            BINS => scales[BINS - 1],
            above => {
                let share = (log - knots[above - 1]) / (knots[above] - knots[above - 1]);
                scales[above - 1] + share * (scales[above] - scales[above - 1])
            }
        })
    }

    fn is_sound(self) -> bool {
        let noise = if self.noise == ESTIMATE { 0.0 } else { self.noise };
        let sizes = [noise, self.rate, self.roughness, self.usual];
        sizes.iter().all(|size| (0.0..f64::INFINITY).contains(size))
            && self.knots.iter().chain(&self.scales).all(|log| log.abs() < 709.0)
            && self.knots.is_sorted()
            && self.centred <= 1
    }
}

layout! {
    read as Reading;
    pub(super) struct Own<T>(extents: Extents) {
        header: Header = [1],
        settings: Settings = [1],
        lower: T = [extents.dim],
        upper: T = [extents.dim],
        checked: u32 = [extents.checks],
        checks: [T; 4] = [extents.checks],
        /// For each node of the tree, each feature's lowest and highest value.
        boxes: [T; 2] = [tree::nodes(extents.sites), extents.width],
        /// For each panel of sites, each feature.
        z: Eight<T> = [panels(extents.sites), extents.width],
        /// Each site's mean latent residual, and its number of runs.
        residuals: [T; 2] = [extents.sites],
    }
}

impl Object for Sparse<'_> {
    const TAG: Tag = Tag::new::<f64>(b"spa");
    const NAME: &'static str = "a sparse emulator";
    type Shape = Extents;

    fn read_shape(&[dim, runs, width, sites, checks, ..]: &[u64; 7]) -> Result<Extents> {
        let dim = check_count("dim", dim, 1, MAX_DIM)?;
        let runs = check_count("the number of runs", runs, 1, MAX_SPARSE_RUNS)?;
        ensure!(sites == 0 || sites > NEIGHBOURS as u64, Shape, "there are too few neighbours");
        Ok(Extents {
            dim,
            runs,
            width: check_count("the number of features", width, dim, dim + 1)?,
            sites: check_count("the number of distinct points", sites, 0, runs)?,
            checks: check_count("the number of held-out runs", checks, 0, runs)?,
        })
    }

    fn sections(extents: Extents) -> impl AsRef<[Section]> {
        Own::<f64>::sections(extents)
    }

    fn check(file: &Archive<'_>, extents: Extents) -> Result<()> {
        file.require("settings", Settings::is_sound)?;
        file.require_finite::<f64>(&["lower", "upper", "checks", "boxes", "z", "residuals"])?;
        file.require("checked", |run: u32| (run as usize) < extents.runs)?;
        file.require("residuals", |[_, count]: [f64; 2]| count >= 1.0)
    }
}
