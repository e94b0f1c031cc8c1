//! A branching process whose mean diversity grows logistically, simulated exactly.
//!
//! Lifetimes are exponential, so a clade is just its number of species, and no tree is stored.

use emuq::Level;
use emuq::rng::{Stream, XorShiftRng, rand_core::Rng};

/// Young clades often die out, so both are taken this many Myr before either goes further.
const INFANCY: f64 = 8.0;
/// A 32-bit draw is below this half the time.
const HALF: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Growth {
    /// ρ, per Myr.
    pub rate: f64,
    /// γ: the mean diversity levels off at 2/γ.
    pub gamma: f64,
    /// A species' mean lifetime 1/λ, in Myr.
    pub lifetime: f64,
}

impl Growth {
    /// The chance that a species which ends at this time leaves two, in units of 2⁻³². It falls
    /// towards a half, and the cast clips it at 1.
    fn splitting(self, time: f64) -> u32 {
        let room = (1.0 - self.gamma) * (-self.rate * time).exp();
        (f64::from(HALF) * (1.0 + self.rate * self.lifetime * room / (self.gamma + room))) as u32
    }
}

/// One run's random numbers. Waits are drawn in bulk, which is several times quicker.
pub struct Chance {
    stream: Stream,
    pub light: XorShiftRng,
    waits: [f32; 128],
    used: usize,
}

impl Chance {
    pub fn new(mut stream: Stream) -> Self {
        Self { light: stream.light(), stream, waits: [0.0; 128], used: 128 }
    }
}

/// The descendants of one founder.
#[derive(Clone, Copy)]
struct Clade {
    living: u32,
    time: f64,
}

impl Clade {
    /// Goes on to a time since the root, and returns the species born, or `None` if it dies out.
    fn grow(&mut self, until: f64, growth: Growth, chance: &mut Chance) -> Option<u32> {
        let (mut living, mut splits, mut light) = (self.living, 0, chance.light.clone());
        let mut left = (until - self.time) / growth.lifetime;
        // An earlier chance of splitting bounds the present one, so few events need an exponential.
        let mut ceiling = growth.splitting(self.time);
        loop {
            if chance.used == chance.waits.len() {
                chance.stream.exponentials(Level::best(), &mut chance.waits);
                chance.used = 0;
            }
            for (index, &wait) in chance.waits[chance.used..].iter().enumerate() {
                left -= f64::from(wait / living as f32);
                if left < 0.0 {
                    (chance.used, chance.light) = (chance.used + index + 1, light);
                    *self = Self { living, time: until };
                    return Some(2 * splits);
                }
                let coin = light.next_u32();
                if coin.wrapping_sub(HALF) < ceiling.wrapping_sub(HALF) {
                    ceiling = growth.splitting(until - left * growth.lifetime);
                }
                let split = u32::from(coin < ceiling);
                (living, splits) = (living + 2 * split - 1, splits + split);
                if living == 0 {
                    return None;
                }
            }
            chance.used = chance.waits.len();
        }
    }
}

/// How many species lived at any time in each epoch, and how many are left.
pub struct Tree<const EPOCHS: usize> {
    pub species: [u32; EPOCHS],
    pub living: u32,
}

/// Grows two founders through epochs that end at these rising times since the root. There is no
/// tree unless both have living descendants.
pub fn simulate<const EPOCHS: usize>(
    growth: Growth,
    ends: [f64; EPOCHS],
    chance: &mut Chance,
) -> Option<Tree<EPOCHS>> {
    let (mut clades, mut species) = ([Clade { living: 1, time: 0.0 }; 2], [0; EPOCHS]);
    for (count, end) in species.iter_mut().zip(ends) {
        *count = clades[0].living + clades[1].living;
        let pause = (clades[0].time..end).contains(&INFANCY).then_some(INFANCY);
        for until in pause.into_iter().chain([end]) {
            for clade in &mut clades {
                *count += clade.grow(until, growth, chance)?;
            }
        }
    }
    Some(Tree { species, living: clades[0].living + clades[1].living })
}
