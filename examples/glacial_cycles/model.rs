//! The competing models: their parameters, published values and priors.

use emuq::{Result, dist::Dist};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Saltzman and Maasch (1991): ice, CO2 and deep-ocean temperature.
    Sm91,
    /// Tziperman and others (2006): ice, and a sea-ice switch.
    T06,
    /// Parrenin and Paillard (2012): ice, and a switch that the orbit throws.
    Pp12,
    /// A forced van der Pol oscillator.
    Cr14,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ages {
    /// The core's own, which were tuned to the orbit.
    Tuned,
    /// Inferred with everything else.
    Inferred,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    pub family: Family,
    /// Whether precession, co-precession and obliquity each force it. PP12 always has all three.
    pub forced: [bool; 3],
    pub ages: Ages,
}

pub struct Parameter {
    pub name: &'static str,
    /// The published value. CR14's are the mode for ODP846.
    pub value: f64,
    /// None if it stays at that value.
    pub prior: Option<Dist>,
}

/// All of a model's parameters, in the order of [`Model::parameters`].
pub struct Values<'a> {
    /// The family's own.
    pub constants: &'a [f64],
    pub gamma: [f64; 3],
    /// δ¹⁸O is `offset + scale × ice`, with an error of `sd`.
    pub offset: f64,
    pub scale: f64,
    pub sd: f64,
    pub deposition: [f64; 4],
}

impl<'a> Values<'a> {
    pub fn of(all: &'a [f64]) -> Self {
        let (constants, shared) = all.split_last_chunk().expect("every model has these");
        let [p, c, e, offset, scale, sd, deposition @ ..]: [f64; 10] = *shared;
        Self { constants, gamma: [p, c, e], offset, scale, sd, deposition }
    }
}

impl Model {
    /// The five that compete, then CR14 with and without forcing.
    pub fn all(ages: Ages) -> [Self; 7] {
        use Family::*;
        [
            (Sm91, true),
            (Sm91, false),
            (T06, true),
            (T06, false),
            (Pp12, true),
            (Cr14, true),
            (Cr14, false),
        ]
        .map(|(family, forced)| Self { family, forced: [forced; 3], ages })
    }

    /// CR14 with all of the orbit, then without each of its terms in turn.
    pub fn without_each_term(ages: Ages) -> [Self; 4] {
        [3, 0, 1, 2].map(|left_out| Self {
            family: Family::Cr14,
            forced: [0, 1, 2].map(|term| term != left_out),
            ages,
        })
    }

    pub fn parameters(self) -> Result<Vec<Parameter>> {
        let free =
            |name, value, prior: Result<Dist>| Ok(Parameter { name, value, prior: Some(prior?) });
        let near = |name, value: f64, sd| free(name, value, Dist::log_normal(value.ln(), sd));
        let mean = |name, value, mean: f64| free(name, value, Dist::exponential(1.0 / mean));
        let (own, [p, c, e], [offset, scale]) = match self.family {
            Family::Sm91 => {
                let constants = [("p", 1.0), ("q", 2.5), ("r", 1.3), ("s", 0.6), ("v", 0.2)];
                let mut own = Vec::from(constants.map(|(name, value)| near(name, value, 0.3)));
                own.extend([mean("σ₁", 0.4, 0.3), mean("σ₂", 0.3, 0.3), mean("σ₃", 0.3, 0.3)]);
                (own, [0.458, 0.0, 0.285], [4.2, 0.7])
            }
            Family::T06 => {
                let constants =
                    [("p₀", 80.87, 0.05), ("K", 0.175, 0.3), ("a", 0.46, 0.3), ("s", 71.54, 0.05)];
                let mut own = Vec::from(constants.map(|(name, value, sd)| near(name, value, sd)));
                own.push(mean("σ₁", 0.3, 0.3));
                (own, [0.339, 0.0, 0.211], [4.2, 0.7])
            }
            Family::Pp12 => {
                let names = [
                    "α_P", "α_C", "α_O", "growth", "melt", "decay", "κ_P", "κ_C", "κ_O", "I₀", "V₀",
                ];
                let values = [
                    14.561, 3.87, 11.3662, 9.7825, 7.469, 1.199, 14.6348, 2.28061, 23.5162,
                    3.10301, 122.918,
                ];
                let own = names.into_iter().zip(values).map(|(name, value)| near(name, value, 0.3));
                (own.chain([mean("σ₁", 0.3, 0.3)]).collect(), [0.0; 3], [4.2, 0.7])
            }
            Family::Cr14 => {
                let own = vec![
                    free("β₀", 0.53, Dist::normal(0.4, 0.3)),
                    free("β₁", 0.15, Dist::normal(0.0, 0.4)),
                    mean("β₂", 0.15, 0.5),
                    mean("δ", 0.4, 0.5),
                    free("α", 15.0, Dist::gamma(10.0, 0.5)),
                    mean("σ₁", 0.1, 0.3),
                    mean("σ₂", 1.9, 0.5),
                ];
                (own, [0.15, 0.04, 0.14], [4.35, 0.94])
            }
        };
        let shared = [
            mean("γ_P", p, 0.3),
            free("γ_C", c, Dist::normal(0.0, 0.3)),
            mean("γ_E", e, 0.3),
            free("D", offset, Dist::uniform(3.0, 5.0)),
            free("S", scale, Dist::uniform(0.5, 2.0)),
            mean("σ_y", 0.1, 0.1),
            free("μ_s", 4.3e-5, Dist::gamma(180.0, 4e6)),
            mean("σ_s", 0.0018, 0.002),
            free("φ₀", 0.73, Dist::beta(45.0, 15.0)),
            mean("c", 0.0018, 2.5e-4),
        ];
        let start = own.len();
        let mut all: Vec<Parameter> = own.into_iter().chain(shared).collect::<Result<_>>()?;
        for (gamma, forced) in all[start..].iter_mut().zip(self.forced) {
            if !forced || self.family == Family::Pp12 {
                (gamma.value, gamma.prior) = (0.0, None);
            }
        }
        if self.ages == Ages::Tuned {
            all[start + 6..].iter_mut().for_each(|parameter| parameter.prior = None);
        }
        Ok(all)
    }
}

/// Its name on the command line.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let forcing = match self.forced {
            [true, true, true] => "",
            [false, true, true] => "-no-precession",
            [true, false, true] => "-no-coprecession",
            [true, true, false] => "-no-obliquity",
            _ => "-unforced",
        };
        f.pad(&format!("{:?}{forcing}", self.family).to_lowercase())
    }
}

impl fmt::Display for Ages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Tuned { "tuned" } else { "inferred" })
    }
}
