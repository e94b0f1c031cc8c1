//! Random numbers: the caller's own streams, and those that belong to a request's runs.

use crate::boundary::{count, guard};
use crate::handle::emuq_handle;
use emuq::protocol::Runs;
use emuq::rng::rand_core::Rng;
use emuq::rng::{Stream, XorShiftRng};
use emuq::{Level, Real, ensure};

/// A Philox stream. Every state works, all zeros included, and copying it repeats its draws.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_rng {
    pub state: [i64; 3],
}

impl emuq_rng {
    /// Draws from the stream, and moves it on.
    pub fn draw<R>(&mut self, draw: impl FnOnce(&mut Stream) -> R) -> R {
        let mut stream = Stream::from_words(self.state.map(i64::cast_unsigned));
        let result = draw(&mut stream);
        *self = stream.into();
        result
    }
}

impl From<Stream> for emuq_rng {
    fn from(stream: Stream) -> Self {
        Self { state: stream.to_words().map(u64::cast_signed) }
    }
}

/// Consecutive simulator runs. Their random numbers depend on nothing else, so any order, splitting
/// or restart of the work gives the same results.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_runs {
    /// The study's seed.
    pub seed: i64,
    /// The runs that came before these. Add to it to reach a later part of a request.
    pub before: i64,
}

impl From<Runs> for emuq_runs {
    fn from(runs: Runs) -> Self {
        Self { seed: runs.seed.cast_signed(), before: runs.first.cast_signed() }
    }
}

impl From<emuq_runs> for Runs {
    fn from(runs: emuq_runs) -> Self {
        Self { seed: runs.seed.cast_unsigned(), first: runs.before.cast_unsigned() }
    }
}

/// A xorshift generator for small devices. It fails tests of linearity, so keep it to short runs.
#[repr(C)]
pub struct emuq_light_rng {
    pub state: [i32; 4],
}

const _: () = assert!(size_of::<XorShiftRng>() == 16 && align_of::<XorShiftRng>() == 4);

unsafe fn fill<T>(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut T,
    law: impl FnOnce(&mut Stream, Level, &mut [T]),
) -> i32 {
    guard(h, |call| {
        let (level, x) = (call.level()?, call.output("x", x, count("n", n)?)?);
        call.place("rng", rng)?.draw(|stream| law(stream, level, x));
        Ok(())
    })
}

unsafe fn fill_runs<T>(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    draw: i64,
    n: i64,
    x: *mut T,
    law: impl FnOnce(Runs, Level, u64, &mut [T]),
) -> i32 {
    guard(h, |call| {
        let (runs, draw) = (call.value("runs", runs)?, draw.cast_unsigned());
        law(runs.into(), call.level()?, draw, call.output("x", x, count("n", n)?)?);
        Ok(())
    })
}

/// Starts stream number `stream` of `seed`. Different pairs give independent streams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_init(
    h: *mut emuq_handle,
    seed: i64,
    stream: i64,
    rng: *mut emuq_rng,
) -> i32 {
    guard(h, |call| {
        *call.place("rng", rng)? = Stream::new(seed.cast_unsigned(), stream.cast_unsigned()).into();
        Ok(())
    })
}

/// The next draws, uniform strictly inside (0, 1).
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_uniforms(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f64,
) -> i32 {
    fill(h, rng, n, x, Stream::uniforms)
}

/// `emuq_rng_uniforms` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_uniforms_f32(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f32,
) -> i32 {
    fill(h, rng, n, x, Stream::uniforms)
}

/// The next standard normal draws.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_normals(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f64,
) -> i32 {
    fill(h, rng, n, x, Stream::normals)
}

/// `emuq_rng_normals` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_normals_f32(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f32,
) -> i32 {
    fill(h, rng, n, x, Stream::normals)
}

/// The next exponential draws, with mean 1.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_exponentials(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f64,
) -> i32 {
    fill(h, rng, n, x, Stream::exponentials)
}

/// The next words of 64 random bits.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rng_words(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut i64,
) -> i32 {
    fill(h, rng, n, x, |stream, _, x| x.fill_with(|| stream.word().cast_signed()))
}

/// One uniform for each of `n` runs. A model that needs several gives each its own `draw` number.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_uniforms(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    draw: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    fill_runs(h, runs, draw, n, x, Runs::uniforms)
}

/// `emuq_runs_uniforms` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_uniforms_f32(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    draw: i64,
    n: i64,
    x: *mut f32,
) -> i32 {
    fill_runs(h, runs, draw, n, x, Runs::uniforms)
}

/// As `emuq_runs_uniforms`, for standard normals, which are independent of the uniforms.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_normals(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    draw: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    fill_runs(h, runs, draw, n, x, Runs::normals)
}

/// `emuq_runs_normals` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_normals_f32(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    draw: i64,
    n: i64,
    x: *mut f32,
) -> i32 {
    fill_runs(h, runs, draw, n, x, Runs::normals)
}

/// A seed for each of `n` runs, for a simulator's own generator. Seeds are from 1 to 2^31 - 1, and
/// do not repeat in a study's first 2^31 - 1 runs.
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_seeds(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    n: i64,
    x: *mut i32,
) -> i32 {
    fill_runs(h, runs, 0, n, x, |runs, _, _, x| {
        x.iter_mut().enumerate().for_each(|(index, seed)| *seed = runs.legacy_seed(index));
    })
}

/// The stream that the run at position `run` has to itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_runs_rng(
    h: *mut emuq_handle,
    runs: *const emuq_runs,
    run: i64,
    rng: *mut emuq_rng,
) -> i32 {
    guard(h, |call| {
        let stream = Runs::from(call.value("runs", runs)?).stream(call.index("run", run)?);
        *call.place("rng", rng)? = stream.into();
        Ok(())
    })
}

/// Seeds a light generator from the next two words of a stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_light_init(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    light: *mut emuq_light_rng,
) -> i32 {
    guard(h, |call| {
        let light = call.place("light", light.cast::<XorShiftRng>())?;
        *light = call.place("rng", rng)?.draw(Stream::light);
        Ok(())
    })
}

/// A light generator's next draws, uniform strictly inside (0, 1).
///
/// Arrays: x[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_light_uniforms_f32(
    h: *mut emuq_handle,
    light: *mut emuq_light_rng,
    n: i64,
    x: *mut f32,
) -> i32 {
    guard(h, |call| {
        let light = call.place("light", light)?;
        ensure!(light.state != [0; 4], State, "light is all zeros; call emuq_light_init first");
        let light = &mut *core::ptr::from_mut(light).cast::<XorShiftRng>();
        call.output("x", x, count("n", n)?)?
            .fill_with(|| f32::unit(u64::from(light.next_u32()) << 32));
        Ok(())
    })
}
