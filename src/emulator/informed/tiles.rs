//! Prior covariances between many rows and a tile of 24 more. Values and first derivatives go
//! through the SIMD kernels when they meet values; every other pair is computed alone.

use super::functional::{Functional, Rows};
use super::prior::Prior;
use crate::Level;
use crate::gp::kernel::Correlation;
use crate::linalg::{Eight, PANEL, Row, TILE, padded};
use crate::memory::plain_record;
use crate::simd::dispatch;

plain_record! {
    /// What the SIMD kernels can make of a row.
    pub(super) struct Form {
        /// [`Form::GENERAL`], [`Form::VALUE`], or `SLOPE` plus the input that is differentiated.
        pub code: u64,
        /// That of its only term.
        pub weight: f64,
    }
}

impl Form {
    pub const GENERAL: u64 = 0;
    pub const VALUE: u64 = 1;
    pub const SLOPE: u64 = 2;

    pub fn of(row: Functional<'_>) -> Self {
        let Some(term) = row.lone().filter(|term| !term.integrates() && term.degree() < 2) else {
            return Self::default();
        };
        let slope = (0..term.x.len()).position(|input| term.order(input) == 1);
        let code = slope.map_or(Self::VALUE, |input| Self::SLOPE + input as u64);
        Self { code, weight: term.weight }
    }
}

/// Rows that [`Prior::place`] has laid out, each multiplied by its gain.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a, I> {
    pub rows: I,
    pub forms: &'a [Form],
    pub z: &'a [Eight<f64>],
    pub gain: &'a [f64],
}

impl Prior<'_> {
    fn scaled<'x>(&'x self, x: &'x [f64]) -> impl Iterator<Item = f64> {
        x.iter().zip(self.centre).zip(self.scale).map(|((x, centre), scale)| (x - centre) * scale)
    }

    pub fn correlation(&self) -> Correlation<'static, f64> {
        Correlation::new(self.kernel, &[])
    }

    /// Writes each row's form, and the `z` of those that have one term.
    pub fn place<'r>(&self, rows: impl Rows<'r>, forms: &mut [Form], z: &mut [Eight<f64>]) {
        z.fill([0.0; PANEL]);
        for (index, (row, form)) in rows.zip(forms).enumerate() {
            *form = Form::of(row);
            let panel = &mut z[index / PANEL * self.scale.len()..];
            let point = self.scaled(row.lone().map_or(&[], |term| term.x));
            panel.iter_mut().zip(point).for_each(|(eight, z)| eight[index % PANEL] = z);
        }
    }

    /// Puts those of `lanes` that are values in `points`. Returns their weights, with 0 for others.
    pub fn spread<'r>(&self, lanes: impl Rows<'r>, points: &mut [Row<f64>]) -> Row<f64> {
        let mut weights = [0.0; TILE];
        points.fill([0.0; TILE]);
        for (lane, row) in (0..TILE).zip(lanes) {
            if let Some(term) = row.lone().filter(|term| term.is_value()) {
                points.iter_mut().zip(self.scaled(term.x)).for_each(|(row, z)| row[lane] = z);
                weights[lane] = term.weight;
            }
        }
        weights
    }

    /// Fills whole panels of `out` with the covariances of the leading rows with `count` lanes.
    pub fn tile<'r, 'l>(
        &self,
        level: Level,
        placed: &Placed<'_, impl Rows<'r>>,
        (lanes, count): (impl Rows<'l>, usize),
        points: &mut [Row<f64>],
        out: &mut [Row<f64>],
    ) {
        let (weights, dim) = (self.spread(lanes.clone().take(count), points), points.len());
        let used = out.len().min(placed.forms.len());
        self.correlation().value().tile(level, placed.z, points, 0..padded(count), out);
        let mut slopes = [[0.0; TILE]; PANEL];
        for (panel, out) in out[..used].chunks_mut(PANEL).enumerate() {
            let (top, z) = (panel * PANEL, &placed.z[panel * dim..]);
            let (forms, gains) = (&placed.forms[top..][..out.len()], &placed.gain[top..]);
            if forms.iter().any(|form| form.code >= Form::SLOPE) {
                self.correlation().slope().tile(level, z, points, 0..padded(count), &mut slopes);
            }
            dispatch!(level, f64, |_zero| for (r, row) in out.iter_mut().enumerate() {
                let mut factor = forms[r].weight * gains[r];
                if let Some(input) = forms[r].code.checked_sub(Form::SLOPE).map(|j| j as usize) {
                    factor *= self.scale[input];
                    for lane in 0..TILE {
                        row[lane] = slopes[r][lane] * (points[input][lane] - z[input][r]);
                    }
                }
                for lane in 0..TILE {
                    row[lane] *= factor * weights[lane];
                }
            });
        }
        out[used..].fill([0.0; TILE]);

        let all_values = !weights[..count].contains(&0.0);
        if all_values && placed.forms[..used].iter().all(|form| form.code != Form::GENERAL) {
            return;
        }
        for (index, (row, out)) in placed.rows.clone().zip(out).enumerate() {
            let (general, gain) = (placed.forms[index].code == Form::GENERAL, placed.gain[index]);
            if gain == 0.0 || (all_values && !general) {
                continue;
            }
            for (lane, other) in (0..count).zip(lanes.clone()) {
                if general || weights[lane] == 0.0 {
                    out[lane] = gain * self.covariance(row, other, &mut []);
                }
            }
        }
    }
}
