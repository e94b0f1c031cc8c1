//! Values of the Span-Wagner reference equation, in K, MPa and cm³/mol. So P v is in J/mol.

use crate::case_study::Outcome;

pub const GAS_CONSTANT: f64 = 8.314462618;
pub const CRITICAL_TEMPERATURE: f64 = 304.1282;
pub const CRITICAL_PRESSURE: f64 = 7.3773;
pub const CRITICAL_VOLUME: f64 = 1e6 / 10624.9;
pub const ACENTRIC_FACTOR: f64 = 0.22394;
/// In g/mol.
pub const MOLAR_MASS: f64 = 44.0098;

/// A point of one phase.
#[derive(Clone, Copy)]
pub struct State {
    pub t: f64,
    pub p: f64,
    pub v: f64,
    pub is_liquid: bool,
}

/// A liquid and a vapour that coexist, with their volumes.
#[derive(Clone, Copy)]
pub struct Saturation {
    pub t: f64,
    pub p: f64,
    pub liquid: f64,
    pub vapour: f64,
}

impl Saturation {
    /// The liquid, then the vapour.
    pub fn states(self) -> [State; 2] {
        let Self { t, p, liquid, vapour } = self;
        [(liquid, true), (vapour, false)].map(|(v, is_liquid)| State { t, p, v, is_liquid })
    }
}

#[derive(Default)]
pub struct Data {
    pub states: Vec<State>,
    pub saturation: Vec<Saturation>,
}

impl Data {
    pub fn read() -> Outcome<Self> {
        let mut data = Self::default();
        for row in csv::Reader::from_reader(&include_bytes!("co2_isotherms.csv")[..]).deserialize()
        {
            let (t, p, v, phase): (f64, f64, f64, String) = row?;
            data.states.push(State { t, p, v: 1e6 * v, is_liquid: phase == "liquid" });
        }
        for row in csv::Reader::from_reader(&include_bytes!("co2_saturation.csv")[..]).deserialize()
        {
            let [t, p, liquid, vapour]: [f64; 4] = row?;
            data.saturation.push(Saturation { t, p, liquid: 1e6 * liquid, vapour: 1e6 * vapour });
        }
        Ok(data)
    }

    pub fn isotherm(&self, t: f64) -> impl Iterator<Item = State> {
        self.states.iter().copied().filter(move |state| state.t == t)
    }

    /// Every seventh row of each isotherm and every fifth saturation row, to fit; then the rest.
    pub fn split(&self) -> [Self; 2] {
        let mut parts = [Self::default(), Self::default()];
        for isotherm in self.states.chunk_by(|a, b| a.t == b.t) {
            for (index, &state) in isotherm.iter().enumerate() {
                parts[usize::from(index % 7 > 0)].states.push(state);
            }
        }
        for (index, &row) in self.saturation.iter().enumerate() {
            parts[usize::from(index % 5 > 0)].saturation.push(row);
        }
        parts
    }

    /// The rows of the isotherms, then both phases of each saturation row.
    pub fn all_states(&self) -> impl Iterator<Item = State> {
        self.states.iter().copied().chain(self.saturation.iter().flat_map(|row| row.states()))
    }
}
