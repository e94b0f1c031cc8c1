//! Colours that colour-blind readers can tell apart, and their keys.

use crate::console::rounded;
use plotters::style::RGBColor;

/// Okabe and Ito's palette, with a grey for what matters least.
#[derive(Clone, Copy)]
pub enum Ink {
    Blue = 0x0072b2,
    Sky = 0x8ecbee,
    Orange = 0xe69f00,
    Red = 0xd55e00,
    Purple = 0xcc79a7,
    Black = 0x1c2530,
    Grey = 0xa3abb5,
}

const fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

impl Ink {
    pub(super) const fn rgb(self) -> RGBColor {
        rgb(self as u32)
    }
}

/// What a figure's colours mean.
pub struct Key {
    pub title: String,
    /// Each colour, as 0xRRGGBB, with its meaning.
    pub entries: Vec<(u32, String)>,
}

impl Key {
    pub fn of(inks: impl IntoIterator<Item = (Ink, impl Into<String>)>) -> Self {
        let entries = inks.into_iter().map(|(ink, label)| (ink as u32, label.into()));
        Self { title: String::new(), entries: entries.collect() }
    }
}

/// A colour for each class of values. A class includes its upper limit, and the last has none.
#[derive(Clone)]
pub struct Ramp {
    limits: Vec<f64>,
    colours: &'static [u32],
}

impl Ramp {
    /// Blues up to a cutoff, and oranges beyond it.
    pub fn about(cutoff: f64) -> Self {
        let limits = [1.0, 2.0, 3.0, 4.0, 6.0].map(|thirds| cutoff * (thirds / 3.0)).into();
        Self { limits, colours: &[0x08519c, 0x4292c6, 0xa6cee8, 0xfeebd0, 0xfdc98a, 0xf29e4c] }
    }

    /// White for zero, then darker purples in round steps, for values up to `largest`.
    pub fn up_to(largest: f64) -> Self {
        let top = largest.max(1e-290);
        let steps = (-3..=0).flat_map(|power| {
            [1, 2, 5].map(|digit| format!("{digit}e{}", top.log10().floor() as i32 + power))
        });
        let steps: Vec<f64> =
            steps.filter_map(|step| step.parse().ok()).filter(|&step| step < top).collect();
        let limits = [&[0.0], &steps[steps.len() - 5..]].concat();
        let colours = &[0xffffff, 0xefedf5, 0xdadaeb, 0xbcbddc, 0x948fc4, 0x6a51a3, 0x3f007d];
        Self { limits, colours }
    }

    pub(super) fn colour(&self, value: f64) -> RGBColor {
        rgb(self.colours[self.limits.partition_point(|&limit| value > limit || value.is_nan())])
    }

    pub fn key(&self, title: &str) -> Key {
        let labels = self.limits.iter().map(|&limit| match limit {
            0.0 => "0".into(),
            _ => format!("≤ {}", rounded(limit)),
        });
        let entries = self.colours.iter().copied().zip(labels.chain(["more".into()]));
        Key { title: title.into(), entries: entries.collect() }
    }
}
