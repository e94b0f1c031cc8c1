//! A sediment core, and the model that turns its depths into ages.
//!
//! Ages are in units of 10 kyr before the present, as in the climate models. The age model's
//! parameters are in metres and years.

use crate::case_study::Outcome;
use std::f64::consts::TAU;

/// Years in a unit of time.
pub const YEARS: f64 = 1e4;
/// The published analysis's step, in years.
pub const PUBLISHED_STEP: f64 = 100.0;
/// The age of the Brunhes-Matuyama reversal, which is at the foot of ODP846.
const REVERSAL: f64 = 78.0;
/// The standard deviation of the deepest slice's age.
pub const ANCHOR_SD: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Slice {
    /// Metres below the top slice.
    pub depth: f64,
    pub d18o: f64,
    /// From the core's own age model.
    pub age: f64,
}

#[derive(Clone)]
pub struct Core {
    pub name: String,
    /// Deepest first.
    pub slices: Vec<Slice>,
    /// The expected age of the deepest.
    pub anchor: f64,
    /// The step in which models cross it.
    pub step: f64,
}

impl Core {
    /// ODP846, back to the reversal.
    pub fn odp846() -> Outcome<Self> {
        Ok(Self { anchor: REVERSAL, ..Self::parse("odp846", include_str!("odp846.csv"))? })
    }

    /// Reads the columns `depth_m`, `d18o`, and either `age_kyr` or `time_yr`.
    pub fn parse(name: &str, text: &str) -> Outcome<Self> {
        let mut slices = Vec::new();
        for row in csv::Reader::from_reader(text.as_bytes()).deserialize() {
            let row: std::collections::HashMap<String, Option<f64>> = row?;
            let cell = |name: &str| row.get(name).copied().flatten().filter(|x| x.is_finite());
            let age = cell("age_kyr").map(|kyr| kyr * 1e3).or(cell("time_yr").map(f64::abs));
            let (Some(depth), Some(d18o), Some(age)) = (cell("depth_m"), cell("d18o"), age) else {
                return Err(format!(
                    "{name}: each row needs depth_m, d18o, and age_kyr or time_yr"
                )
                .into());
            };
            slices.push(Slice { depth, d18o, age: age / YEARS });
        }
        slices.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        slices.retain(|slice| (0.0..99.0).contains(&slice.age));
        if slices.len() < 2 || slices.windows(2).any(|pair| pair[0].depth == pair[1].depth) {
            return Err(
                format!("{name}: it needs two slices within 990 kyr, and no depth twice").into()
            );
        }
        let top = slices[slices.len() - 1].depth;
        slices.iter_mut().for_each(|slice| slice.depth -= top);
        Ok(Self { name: name.into(), anchor: slices[0].age, step: PUBLISHED_STEP / YEARS, slices })
    }

    /// Its youngest slices. If any are dropped, the deepest that is left is anchored at its own age.
    pub fn youngest(mut self, count: usize) -> Self {
        if count < self.slices.len() {
            self.slices.drain(..self.slices.len() - count);
            self.anchor = self.slices[0].age;
        }
        self
    }
}

/// Sediment gathers as a Brownian motion with drift, and is then compacted. A slice's age is a time
/// of first passage, so the gaps between ages are inverse Gaussian.
#[derive(Clone, Copy)]
pub struct Deposition {
    rate: f64,
    variance: f64,
    compaction: f64,
}

impl Deposition {
    pub fn new([rate, sd, porosity, gradient]: [f64; 4]) -> Self {
        Self {
            rate: rate * YEARS,
            variance: sd * sd * YEARS,
            compaction: gradient / (1.0 - porosity),
        }
    }

    /// The depth before compaction.
    pub fn loosened(self, depth: f64) -> f64 {
        depth + self.compaction * depth * depth
    }

    /// The log density, per year, of the time taken to gather this much loose sediment.
    pub fn log_passage(self, time: f64, loose: f64) -> f64 {
        (loose / (YEARS * (TAU * self.variance * time.powi(3)).sqrt())).ln()
            - self.misfit(time, loose)
    }

    /// The difference of two of those, each given as (time, loose sediment), with one logarithm.
    pub fn log_passage_ratio(self, new: (f64, f64), old: (f64, f64)) -> f64 {
        let (shrink, misfit) =
            (old.0 / new.0, self.misfit(old.0, old.1) - self.misfit(new.0, new.1));
        (new.1 / old.1 * shrink * shrink.sqrt()).ln() + misfit
    }

    fn misfit(self, time: f64, loose: f64) -> f64 {
        (loose - self.rate * time).powi(2) / (2.0 * self.variance * time)
    }

    /// Draws that time, by the method of Michael, Schucany and Haas.
    pub fn passage(self, loose: f64, normal: f64, uniform: f64) -> f64 {
        let spread = normal * normal * (0.5 * self.variance / (self.rate * loose));
        let stretch = 1.0 + spread + (spread * (2.0 + spread)).sqrt();
        loose / self.rate
            * if uniform * (1.0 + stretch) <= stretch { 1.0 / stretch } else { stretch }
    }
}
