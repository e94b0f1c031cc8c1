//! The models' equations. The first component is always the volume of ice.

use crate::forcing::{Forcing, Orbit, PRECESSION_SCALE};
use crate::model::{Family, Values};
use emuq::sde::Tile;
use std::ops::Range;

const OBLIQUITY_SCALE: f64 = 1.094_381;

impl Family {
    /// How far from 0 each component may start. A switch has 0, and starts from a fair coin.
    pub fn reach(self) -> &'static [f64] {
        match self {
            Self::Sm91 => &[1.5; 3],
            Self::T06 | Self::Pp12 => &[1.5, 0.0],
            Self::Cr14 => &[1.5, 2.5],
        }
    }
}

/// A family's equations at one point.
pub struct Climate {
    family: Family,
    constants: [f64; 12],
    /// Each component's σ, then zeros for a switch and a clock.
    pub sigma: [f64; 4],
    /// What drives the ice, and the insolation that throws PP12's switch.
    forcing: [Forcing; 2],
    /// Their values for a tile's particles.
    felt: [[f64; Tile::MOST]; 2],
}

impl Climate {
    pub fn new(family: Family) -> Self {
        Self {
            family,
            constants: [0.0; 12],
            sigma: [0.0; 4],
            forcing: Default::default(),
            felt: [[0.0; Tile::MOST]; 2],
        }
    }

    pub fn set(&mut self, &Values { constants, gamma: [p, c, e], .. }: &Values<'_>) {
        let noisy = self.family.reach().iter().filter(|&&reach| reach > 0.0).count();
        self.constants[..constants.len()].copy_from_slice(constants);
        self.sigma[..noisy].copy_from_slice(&constants[constants.len() - noisy..]);
        if self.family == Family::Pp12 {
            let [ap, ac, ao, _, _, _, kp, kc, ko, ..] = self.constants;
            self.forcing[0].weigh([0.0, 0.0, OBLIQUITY_SCALE * ao, ap, ac]);
            self.forcing[1].weigh([
                PRECESSION_SCALE * kp,
                PRECESSION_SCALE * kc,
                OBLIQUITY_SCALE * ko,
                0.0,
                0.0,
            ]);
        } else {
            self.forcing[0].weigh([p, c, e, 0.0, 0.0]);
        }
    }

    /// Makes the forcing ready for these ages.
    pub fn cover(&mut self, orbit: &Orbit, ages: Range<f64>) {
        let used = self.used();
        self.forcing[..used].iter_mut().for_each(|forcing| forcing.cover(orbit, ages.clone()));
    }

    /// `start` is the age at which the leg began. Without it, each particle ends in its own age.
    pub fn drift(&mut self, tile: &mut Tile<'_>, start: Option<f64>) {
        match self.family {
            Family::Sm91 => {
                let [p, q, r, s, v, ..] = self.constants;
                self.apply::<3>(tile, start, move |&mut [ice, gas, ocean], [forcing, _]| {
                    [
                        -(ice + gas + v * ocean + forcing),
                        (r - (s + gas) * gas) * gas - p * ocean,
                        -q * (ice + ocean),
                    ]
                });
            }
            Family::T06 => {
                let [snowfall, k, a, ablation, ..] = self.constants;
                self.apply::<2>(tile, start, move |[ice, frozen], [forcing, _]| {
                    let volume = 24.0 + 21.0 * *ice;
                    *frozen = if volume > 45.0 {
                        1.0
                    } else if volume < 3.0 {
                        0.0
                    } else {
                        *frozen
                    };
                    [
                        ((snowfall - k * volume) * (1.0 - a * *frozen) - ablation) * (1.0 / 21.0)
                            - forcing,
                        0.0,
                    ]
                });
            }
            Family::Pp12 => {
                let [_, _, _, growth, melt, decay, _, _, _, low, high, _] = self.constants;
                self.apply::<2>(tile, start, move |[ice, melting], [forcing, sun]| {
                    let volume = 60.0 + 60.0 * *ice;
                    *melting = if sun + volume > high {
                        1.0
                    } else if sun < low {
                        0.0
                    } else {
                        *melting
                    };
                    let trend = if *melting > 0.5 { -melt - decay * volume } else { growth };
                    [(trend - forcing) * (1.0 / 60.0), 0.0]
                });
            }
            Family::Cr14 => {
                let [b0, b1, b2, delta, alpha, ..] = self.constants;
                self.apply::<2>(tile, start, move |&mut [ice, fast], [forcing, _]| {
                    let inner = b0 + forcing + ice * (b1 - b2 + b2 * ice * ice);
                    [
                        -inner - delta * fast,
                        alpha * delta * (ice + fast * (1.0 - fast * fast * (1.0 / 3.0))),
                    ]
                });
            }
        }
    }

    #[inline(always)]
    fn apply<const DIM: usize>(
        &mut self,
        tile: &mut Tile<'_>,
        start: Option<f64>,
        law: impl Fn(&mut [f64; DIM], [f64; 2]) -> [f64; DIM],
    ) {
        if let Some(start) = start {
            let forcing = self.forcing.each_ref().map(|forcing| forcing.at(start - tile.elapsed));
            return tile.each(move |x| law(x, forcing));
        }
        let first_step = tile.elapsed == 0.0;
        let ((ages, rate), used) = (tile.component(DIM), self.used());
        if first_step {
            rate.fill(-1.0);
        }
        for (forcing, felt) in self.forcing.iter().zip(&mut self.felt).take(used) {
            felt.iter_mut().zip(&*ages).for_each(|(felt, &age)| *felt = forcing.at(age));
        }
        tile.each_with([&self.felt[0], &self.felt[1]], law);
    }

    fn used(&self) -> usize {
        if self.family == Family::Pp12 { 2 } else { 1 }
    }
}
