//! The core's checks, each with the data of its plot.

use crate::work::with_scratch;
use anyhow::Result;
use emuq::Workspace;
use emuq::abc::checks::{self, Band, Chance, Check, FIT_SETS, LEVELS};
use emuq::abc::table::Table;

pub struct Choice {
    pub models: Vec<String>,
    pub check: Check,
    pub chances: Vec<Chance>,
    pub confusion: Check,
    /// A column for each true model.
    pub matrix: Vec<f64>,
}

/// The means and sds, with a column for each of some falling tolerances.
pub struct Curve {
    pub check: Check,
    pub tolerances: [f64; LEVELS],
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
}

pub struct Coverage {
    pub check: Check,
    /// A column for each pseudo-observed data set.
    pub ranks: Vec<f64>,
}

pub struct Fit {
    pub check: Check,
    pub null: Vec<f64>,
}

pub struct Predictive {
    pub check: Check,
    pub bands: Vec<Band>,
    /// A column for each fresh run.
    pub simulated: Vec<f64>,
}

impl Choice {
    pub fn of(
        table: &Table<'_>,
        work: &mut Workspace<'_>,
        models: Vec<String>,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let (mut chances, mut matrix) =
            (vec![Chance::default(); models.len()], vec![0.0; models.len().pow(2)]);
        let (check, confusion) =
            (table.choose(weights, &mut chances)?, table.confusion(work, weights, &mut matrix)?);
        Ok(Self { models, check, chances, confusion, matrix })
    }
}

impl Curve {
    pub fn of(table: &Table<'_>, work: &mut Workspace<'_>) -> Result<Self> {
        let (mut tolerances, mut means) =
            ([0.0; LEVELS], vec![0.0; LEVELS * table.shape().targets()]);
        let mut sds = means.clone();
        let check = table.tolerance_curve(work, &mut tolerances, &mut means, &mut sds)?;
        Ok(Self { check, tolerances, means, sds })
    }
}

impl Coverage {
    pub fn of(table: &Table<'_>, work: &mut Workspace<'_>) -> Result<Self> {
        let mut ranks = vec![0.0; table.coverage_sets() * table.shape().targets()];
        Ok(Self { check: table.coverage(work, &mut ranks)?, ranks })
    }
}

impl Fit {
    pub fn of(table: &Table<'_>, work: &mut Workspace<'_>, model: usize) -> Result<Self> {
        let mut null = vec![0.0; FIT_SETS];
        let check = table.goodness_of_fit(work, model, &mut null)?;
        null.retain(|value| value.is_finite());
        Ok(Self { check, null })
    }
}

impl Predictive {
    pub fn of(observed: &[f64], simulated: Vec<f64>) -> Result<Self> {
        let mut bands = vec![Band::default(); observed.len()];
        let check =
            with_scratch(checks::predictive_words(simulated.len() / observed.len()), |work| {
                checks::predictive(work, observed, (&simulated, None), &mut bands)
            })?;
        Ok(Self { check, bands, simulated })
    }
}
