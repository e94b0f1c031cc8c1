//! Calls that work on every kind of object: describing, saving, loading and embedding.

use crate::boundary::{self, bytes, count, guard};
use crate::handle::emuq_handle;
use crate::protocol::attach;
use crate::text;
use core::ffi::{CStr, c_char};
use core::marker::PhantomData;
use emuq::embed::{Language, Source};
use emuq::memory::archive::{self, Archive};
use emuq::memory::{Object, Tag};
use emuq::{Real, Result, abc::Rejection, error, filter::Filter, gp::Gp};
#[cfg(feature = "all-methods")]
use emuq::{
    abc::chain::AbcChains,
    abc::sequential::AbcSmc,
    abc::{emulated::GpAbc, likelihood::Chains},
    abc::{summaries::SummaryMap, table::Table},
    density::Density,
    emulator::{Emulator, Saved},
    field::Expansion,
    history::Study as Waves,
    mcmc::Mcmc,
    nested::Nested,
    sensitivity::Study,
    smc::Smc,
    state_space::sampler::Sampler,
    state_space::smooth::Smoother,
    state_space::{discrepancy::Discrepancy, gibbs::ParticleGibbs},
};

/// A Gaussian-process emulator.
pub const EMUQ_KIND_GP: i32 = 1;
/// A particle filter.
pub const EMUQ_KIND_FILTER: i32 = 2;
/// A rejection ABC run.
pub const EMUQ_KIND_REJECTION: i32 = 3;
/// Any other kind of emulator, which takes the `emuq_emulator_` calls.
pub const EMUQ_KIND_EMULATOR: i32 = 4;
/// A sensitivity study.
pub const EMUQ_KIND_SENSITIVITY: i32 = 5;
/// The expansion of a field.
pub const EMUQ_KIND_EXPANSION: i32 = 6;
/// A fitted map of ABC summaries.
pub const EMUQ_KIND_SUMMARY_MAP: i32 = 12;
/// ABC from a table of finished runs.
pub const EMUQ_KIND_ABC_TABLE: i32 = 13;
/// A sequential Monte Carlo sampler.
pub const EMUQ_KIND_SMC: i32 = 7;
/// Markov chains.
pub const EMUQ_KIND_MCMC: i32 = 8;
/// A run of nested sampling.
pub const EMUQ_KIND_NESTED: i32 = 9;
/// Particle Gibbs.
pub const EMUQ_KIND_PGAS: i32 = 23;
/// A state-space model with a discrepancy.
pub const EMUQ_KIND_GPSS: i32 = 24;
/// A history-matching study.
pub const EMUQ_KIND_WAVES: i32 = 10;
/// ABC-SMC.
pub const EMUQ_KIND_ABC_SMC: i32 = 11;
/// A smoother.
pub const EMUQ_KIND_SMOOTHER: i32 = 25;
/// PMMH or SMC^2 for a state-space model.
pub const EMUQ_KIND_SSM: i32 = 21;
/// A density fitted to draws.
pub const EMUQ_KIND_DENSITY: i32 = 16;
/// ABC-MCMC, or ABC-within-Gibbs.
pub const EMUQ_KIND_ABC_CHAINS: i32 = 17;

/// A `static const uint64_t` array.
pub const EMUQ_LANGUAGE_C: i32 = 1;
/// A `pub static` array of `u64`.
pub const EMUQ_LANGUAGE_RUST: i32 = 2;

boundary::same_codes!(Language: C = EMUQ_LANGUAGE_C, Rust = EMUQ_LANGUAGE_RUST);

/// What a block or a file holds.
#[repr(C)]
pub struct emuq_info {
    /// An `EMUQ_KIND_` code.
    pub kind: i32,
    /// 64, or 32 for an object that takes the `_f32` calls.
    pub precision: i32,
    /// The bytes of block that it takes.
    pub block_size: i64,
    /// Enough scratch for every call on it that has no size query of its own.
    pub scratch_size: i64,
}

/// An object as the C interface knows it.
pub trait Kind: Object {
    const CODE: i32;
    fn sizes(shape: Self::Shape) -> (usize, usize);

    fn info(shape: Self::Shape) -> Result<emuq_info> {
        let (block, scratch) = Self::sizes(shape);
        Ok(emuq_info {
            kind: Self::CODE,
            precision: 8 * (Self::TAG.0 >> 56) as i32,
            block_size: bytes(block)?,
            scratch_size: bytes(scratch)?,
        })
    }
}

impl<T: Real> Kind for Gp<'_, T> {
    const CODE: i32 = EMUQ_KIND_GP;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        let scratch = if T::DOUBLE { shape.likelihood_words() } else { 0 };
        (shape.block_words::<T>(), scratch.max(shape.scratch_words::<T>()))
    }
}

impl<T: Real> Kind for Filter<'_, T> {
    const CODE: i32 = EMUQ_KIND_FILTER;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        (shape.block_words::<T>(), shape.quantile_words::<T>())
    }
}

impl<T: Real> Kind for Rejection<'_, T> {
    const CODE: i32 = EMUQ_KIND_REJECTION;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        (shape.block_words::<T>(), 0)
    }
}

#[cfg(feature = "all-methods")]
impl Kind for Study<'_> {
    const CODE: i32 = EMUQ_KIND_SENSITIVITY;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

#[cfg(feature = "all-methods")]
impl Kind for Mcmc<'_> {
    const CODE: i32 = EMUQ_KIND_MCMC;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

#[cfg(feature = "all-methods")]
impl Kind for Expansion<'_> {
    const CODE: i32 = EMUQ_KIND_EXPANSION;
    fn sizes(shape: Self::Shape) -> (usize, usize) {
        (shape.block_words(), 0)
    }
}

/// A file's first object, whose checksum is right, and all of its bytes.
type File<'f> = (Archive<'f>, &'f [u8]);

/// What the calls below do with one kind of object.
trait Stored {
    fn describe(&self, block: &[u64]) -> Result<emuq_info>;
    fn file_size(&self, block: &[u64]) -> Result<usize>;
    fn save(&self, block: &[u64], file: &mut [u8]) -> Result<usize>;
    fn describe_file(&self, file: File<'_>) -> Result<emuq_info>;
    fn load(&self, file: File<'_>, block: &mut [u64]) -> Result<()>;
    fn source<'a>(&self, block: &'a [u64], language: Language, name: &'a str)
    -> Result<Source<'a>>;
}

/// An object with no parts.
struct Single<O>(PhantomData<O>);

impl<O: Kind> Stored for Single<O> {
    fn describe(&self, block: &[u64]) -> Result<emuq_info> {
        O::info(O::open(block)?)
    }

    fn file_size(&self, block: &[u64]) -> Result<usize> {
        archive::file_size::<O>(block)
    }

    fn save(&self, block: &[u64], file: &mut [u8]) -> Result<usize> {
        archive::save::<O>(block, file)
    }

    fn describe_file(&self, file: File<'_>) -> Result<emuq_info> {
        O::info(file.0.validate::<O>()?)
    }

    fn load(&self, file: File<'_>, block: &mut [u64]) -> Result<()> {
        file.0.load::<O>(block)
    }

    fn source<'a>(
        &self,
        block: &'a [u64],
        language: Language,
        name: &'a str,
    ) -> Result<Source<'a>> {
        Source::new::<O>(block, language, name)
    }
}

/// An emulator that may have parts.
struct Composite;

#[cfg(feature = "all-methods")]
impl Stored for Composite {
    fn describe(&self, block: &[u64]) -> Result<emuq_info> {
        let emulator = Emulator::view(block)?;
        emulator_info(emulator.block().len(), emulator.scratch_words())
    }

    fn file_size(&self, block: &[u64]) -> Result<usize> {
        Emulator::view(block)?.file_size()
    }

    fn save(&self, block: &[u64], file: &mut [u8]) -> Result<usize> {
        Emulator::view(block)?.save(file)
    }

    fn describe_file(&self, file: File<'_>) -> Result<emuq_info> {
        Saved::after(file.0, file.1)
            .and_then(|saved| emulator_info(saved.block_words(), saved.scratch_words()))
    }

    fn load(&self, file: File<'_>, block: &mut [u64]) -> Result<()> {
        Saved::after(file.0, file.1)?.load(block).map(drop)
    }

    fn source<'a>(&self, _: &'a [u64], _: Language, _: &'a str) -> Result<Source<'a>> {
        Err(error!(State, "the only emulator that can be embedded is one exact Gaussian process"))
    }
}

/// Evaluates `body` with `$object` as the [`Stored`] that `tag` names. Each arm is a direct call,
/// so firmware links only the operations that it uses.
macro_rules! for_kind {
    ($tag:expr, $holder:literal, |$object:ident| $body:expr) => {
        'found: {
            let tag: Tag = $tag;
            for_kind!(@try 'found, tag, $object, $body,
                Gp<f64>, Gp<f32>, Filter<f64>, Filter<f32>, Rejection<f64>, Rejection<f32>);
            #[cfg(feature = "all-methods")]
            {
                for_kind!(@try 'found, tag, $object, $body,
                    Expansion, Density, Mcmc, Smc, Nested, Study, Waves,
                    Smoother, Sampler, ParticleGibbs, Discrepancy,
                    AbcSmc, AbcChains, SummaryMap, Table, Chains, GpAbc);
                if Emulator::has_tag(tag) {
                    let $object = Composite;
                    break 'found $body;
                }
            }
            Err(error!(State, "the {} holds no object that this release of emuq knows", $holder))
        }
    };
    (@try $found:lifetime, $tag:ident, $object:ident, $body:expr, $($kind:ident $(<$real:ty>)?),*) => {
        $(if $tag == <$kind $(<$real>)?>::TAG {
            let $object = Single::<$kind<'_ $(, $real)?>>(PhantomData);
            break $found $body;
        })*
    };
}

fn emulator_info(block: usize, scratch: usize) -> Result<emuq_info> {
    let (block_size, scratch_size) = (bytes(block)?, bytes(scratch)?);
    Ok(emuq_info { kind: EMUQ_KIND_EMULATOR, precision: 64, block_size, scratch_size })
}

/// Says what the handle's block holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_describe(h: *mut emuq_handle, info: *mut emuq_info) -> i32 {
    guard(h, |call| {
        let (block, info) = (call.block()?, call.place("info", info)?);
        *info = for_kind!(Tag::of(block), "block", |kind| kind.describe(block))?;
        Ok(())
    })
}

/// The bytes that `emuq_save` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_save_size(h: *mut emuq_handle, size: *mut i64) -> i32 {
    guard(h, |call| {
        let (block, size) = (call.block()?, call.place("size", size)?);
        *size = for_kind!(Tag::of(block), "block", |kind| kind.file_size(block))? as i64;
        Ok(())
    })
}

/// Writes the object as the bytes of a file, which every language and later release can load.
///
/// Arrays: file[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_save(h: *mut emuq_handle, size: i64, file: *mut u8) -> i32 {
    guard(h, |call| {
        let (block, file) = (call.block()?, call.output("file", file, count("size", size)?)?);
        for_kind!(Tag::of(block), "block", |kind| kind.save(block, file)).map(drop)
    })
}

/// Checks a file in full, and says what it holds and how much memory that needs.
///
/// Arrays: file[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_load_size(
    h: *mut emuq_handle,
    size: i64,
    file: *const u8,
    info: *mut emuq_info,
) -> i32 {
    guard(h, |call| {
        let file = call.input("file", file, count("size", size)?)?;
        let (first, info) = (Archive::open(file)?, call.place("info", info)?);
        *info = for_kind!(first.tag()?, "file", |kind| kind.describe_file((first, file)))?;
        Ok(())
    })
}

/// Checks a file in full, and only then puts its object in the handle's block.
///
/// Arrays: file[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_load(h: *mut emuq_handle, size: i64, file: *const u8) -> i32 {
    guard(h, |call| {
        let file = call.input("file", file, count("size", size)?)?;
        let (first, block) = (Archive::open(file)?, call.block_mut()?);
        for_kind!(first.tag()?, "file", |kind| kind.load((first, file), block))?;
        attach(call, Tag::of(block));
        Ok(())
    })
}

unsafe fn source<'a>(
    call: &mut boundary::Call,
    language: i32,
    name: *const c_char,
) -> Result<Source<'a>> {
    call.value("name", name)?;
    let name = call.input("name", name.cast::<u8>(), CStr::from_ptr(name).count_bytes())?;
    let name = core::str::from_utf8(name).unwrap_or_default();
    let (block, language) = (call.block()?, Language::from_code(language.into())?);
    for_kind!(Tag::of(block), "block", |kind| kind.source(block, language, name))
}

/// The bytes that `emuq_embed` writes, with the terminator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_embed_size(
    h: *mut emuq_handle,
    language: i32,
    name: *const c_char,
    size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let source = source(call, language, name)?;
        *call.place("size", size)? = text::size(source);
        Ok(())
    })
}

/// Writes source code, in an `EMUQ_LANGUAGE_`, that defines the block as an array called `name`.
/// Firmware uses an emulator in place by pointing a handle's block at that array.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_embed(
    h: *mut emuq_handle,
    language: i32,
    name: *const c_char,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let source = source(call, language, name)?;
        text::write(call, size, text, source)
    })
}
