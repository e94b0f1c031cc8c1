//! An error's message. It avoids `core::fmt`'s numbers where they would take a third of the flash.

use super::{Error, Fact};
use crate::MICROCONTROLLER;
use core::fmt::{Result, Write};

impl Error {
    /// Writes the message, with positions counted from `origin`.
    pub fn write(&self, out: &mut impl Write, origin: usize) -> Result {
        let mut rest = self.template;
        for fact in &self.facts {
            let Some(at) = rest.bytes().position(|byte| byte == b'{') else { break };
            out.write_str(&rest[..at])?;
            rest = &rest[at + "{}".len()..];
            match *fact {
                Fact::Text(text) => out.write_str(text),
                Fact::Integer(value) => integer(out, value),
                Fact::Index(index) => integer(out, (index as i64).saturating_add(origin as i64)),
                Fact::Double(value) if MICROCONTROLLER => real(out, value.to_bits(), DOUBLE),
                Fact::Single(value) if MICROCONTROLLER => real(out, value.to_bits().into(), SINGLE),
                Fact::Double(value) => write!(out, "{value:?}"),
                Fact::Single(value) => write!(out, "{value:?}"),
            }?;
        }
        out.write_str(rest)
    }
}

fn integer(out: &mut impl Write, value: i64) -> Result {
    out.write_str(if value < 0 { "-" } else { "" })?;
    decimal(out, value.unsigned_abs(), 0)
}

/// Writes `digits / 10^places` in full.
fn decimal(out: &mut impl Write, mut digits: u64, places: usize) -> Result {
    let (mut text, mut length) = ([0; 20], 0);
    while digits > 0 || length <= places {
        (text[length], digits, length) = ((digits % 10) as u8, digits / 10, length + 1);
    }
    for place in (0..length).rev() {
        out.write_str(if place + 1 == places { "." } else { "" })?;
        out.write_str(&"0123456789"[text[place].into()..][..1])?;
    }
    Ok(())
}

/// The bits of a format's exponent and mantissa, and the significant digits to show.
struct Format(u32, u32, u32);
const SINGLE: Format = Format(8, 23, 7);
const DOUBLE: Format = Format(11, 52, 14);

/// As `{:?}`, but rounded, and with no floating-point arithmetic.
fn real(out: &mut impl Write, bits: u64, Format(width, stored, shown): Format) -> Result {
    let (top, fraction) = ((1 << width) - 1, bits & ((1 << stored) - 1));
    let biased = (bits >> stored) as i32 & top;
    if biased == top && fraction != 0 {
        return out.write_str("NaN");
    }
    out.write_str(if bits >> (width + stored) == 1 { "-" } else { "" })?;
    if biased == top || (biased == 0 && fraction == 0) {
        return out.write_str(if biased == top { "inf" } else { "0.0" });
    }
    // The value is `digits × 2^twos × 10^tens`. Twos are traded for tens at full width.
    let mut digits = fraction | u64::from(biased > 0) << stored;
    let (mut twos, mut tens) = (biased.max(1) - top / 2 - stored as i32, 0);
    while twos != 0 {
        (digits, twos, tens) = match (twos > 0, digits < 1 << 60) {
            (true, true) => (digits * 2, twos - 1, tens),
            (true, false) => (digits / 5, twos - 1, tens + 1),
            (false, true) => (digits * 5, twos + 1, tens - 1),
            (false, false) => (digits / 2, twos + 1, tens),
        };
    }
    let mut length = 0;
    let mut dropped = 0;
    while digits >= 10_u64.pow(shown) {
        (digits, dropped, tens) = (digits / 10, digits % 10, tens + 1);
    }
    digits += u64::from(dropped >= 5);
    while digits.is_multiple_of(10) {
        (digits, tens) = (digits / 10, tens + 1);
    }
    while digits >= 10_u64.pow(length + 1) {
        length += 1;
    }
    match tens + length as i32 {
        -4..16 if tens < 0 => decimal(out, digits, tens.unsigned_abs() as usize),
        -4..16 => decimal(out, digits * 10_u64.pow(tens as u32 + 1), 1),
        power => {
            decimal(out, digits, length as usize)?;
            out.write_str("e")?;
            integer(out, power.into())
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::{DOUBLE, Format, SINGLE, integer, real};
    use crate::rng::Stream;
    use std::{format, string::String};

    fn shown(bits: u64, format: Format) -> String {
        let mut text = String::new();
        real(&mut text, bits, format).unwrap();
        text
    }

    #[test]
    fn short_numbers_read_as_they_do_on_a_host() {
        let special = [0.0, f64::NAN, f64::INFINITY];
        let plain = [1.0, 0.1, 0.375, 1234.5, 1e-4, 9.9e-5, 2e15, 1e16, 1.5e-30, 3e38];
        for value in special.into_iter().chain(plain).flat_map(|value| [value, -value]) {
            assert_eq!(shown(value.to_bits(), DOUBLE), format!("{value:?}"));
            assert_eq!(shown((value as f32).to_bits().into(), SINGLE), format!("{value:?}"));
        }
        for value in [0, 7, -10, i64::MAX, i64::MIN] {
            let mut text = String::new();
            integer(&mut text, value).unwrap();
            assert_eq!(text, format!("{value}"));
        }
    }

    #[test]
    fn any_number_is_right_to_its_last_digit() {
        let mut stream = Stream::new(1, 0);
        // The shifts reach the subnormals.
        for bits in (0..20_000).map(|draw| stream.word() >> (draw % 4 * 15)) {
            let single = u64::from(bits as u32 >> (bits % 3 * 9));
            for (text, exact, tolerance) in [
                (shown(bits, DOUBLE), f64::from_bits(bits), 5.1e-14),
                (shown(single, SINGLE), f32::from_bits(single as u32).into(), 5.1e-7),
            ] {
                let read: f64 = text.parse().unwrap();
                let close = read == exact || (read / exact - 1.0).abs() <= tolerance;
                assert!(close || (read.is_nan() && exact.is_nan()), "{text} for {exact:e}");
            }
        }
    }
}
