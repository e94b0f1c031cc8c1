//! Scrambled Sobol' points.

use crate::error::{check_columns, check_count};
use crate::rng::{Purpose, Stream};
use crate::{Real, Result};

/// The most inputs that the table of direction numbers covers.
pub const MAX_SOBOL_DIM: usize = 1111;

/// Joe and Kuo's direction numbers (2008, `new-joe-kuo-6`; see `NOTICE`) for inputs 2 to 1111, as
/// little-endian `u16`: a primitive polynomial, then one initial number for each of its degrees.
static TABLE: &[u8] = include_bytes!("joe_kuo.bin");

/// Bits of a point's index.
const BITS: usize = 32;

/// Writes points `first..` of a Sobol' sequence into the columns of `x`, so a design can be
/// extended. Balance is best when the total is a power of two.
///
/// `seed` picks Matoušek's linear scramble and a digital shift, which keep the sequence's
/// stratification and make each point uniform.
pub fn sobol(dim: usize, seed: u64, first: u64, x: &mut [f64]) -> Result<()> {
    check_count("dim", dim as u64, 1, MAX_SOBOL_DIM)?;
    let n = check_columns("x", x.len(), dim)?;
    check_count("first + n", first.saturating_add(n as u64), 0, u32::MAX as usize)?;
    let mut table = TABLE.as_chunks().0.iter().map(|&pair| u64::from(u16::from_le_bytes(pair)));
    for input in 0..dim {
        let mut directions = match input {
            0 => core::array::from_fn(|k| 1 << (63 - k)),
            _ => read_directions(&mut table),
        };
        let mut stream = Stream::keyed(seed, Purpose::Sobol, input as u64);
        scramble(&mut directions, &mut stream);
        let gray = first ^ first >> 1;
        let set_bits = (0..BITS).filter(|k| gray >> k & 1 == 1);
        let mut digits = set_bits.fold(stream.word(), |digits, k| digits ^ directions[k]);
        for (index, point) in (first as u32..u32::MAX).zip(x.chunks_exact_mut(dim)) {
            point[input] = f64::unit(digits);
            digits ^= directions[index.trailing_ones() as usize];
        }
    }
    Ok(())
}

/// One input's direction numbers, as binary fractions, by Sobol's recurrence.
fn read_directions(table: &mut impl Iterator<Item = u64>) -> [u64; BITS] {
    let polynomial = table.next().unwrap_or(1);
    let degree = polynomial.ilog2() as usize;
    let mut directions = [0; BITS];
    for (k, initial) in table.take(degree).enumerate() {
        directions[k] = initial << (63 - k);
    }
    for k in degree..BITS {
        let taps = (1..=degree).filter(|back| polynomial >> (degree - back) & 1 == 1);
        let start = directions[k - degree] >> degree;
        directions[k] = taps.fold(start, |value, back| value ^ directions[k - back]);
    }
    directions
}

/// Multiplies each direction by a random lower-triangular bit matrix with a unit diagonal.
fn scramble(directions: &mut [u64; BITS], stream: &mut Stream) {
    let plain = core::mem::replace(directions, [0; BITS]);
    for digit in 0..BITS {
        let column = (stream.word() | 1 << 63) >> digit;
        for (scrambled, plain) in directions.iter_mut().zip(plain) {
            *scrambled ^= column * (plain >> (63 - digit) & 1);
        }
    }
}
