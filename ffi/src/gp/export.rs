//! Copies of an emulator for small devices.

use crate::boundary::{self, count, defaults, guard};
use crate::handle::emuq_handle;
use core::ffi::c_void;
use emuq::gp::{Contents, ExportOptions, ExportReport, Gp};
use emuq::{Real, Result, ensure};

/// The whole emulator.
pub const EMUQ_CONTENTS_FULL: i32 = 1;
/// Enough for the mean, without the factor of n^2 / 2 numbers.
pub const EMUQ_CONTENTS_MEAN_ONLY: i32 = 2;

boundary::same_codes!(Contents:
    Full = EMUQ_CONTENTS_FULL,
    MeanOnly = EMUQ_CONTENTS_MEAN_ONLY,
);

/// What to export. Start from `emuq_gp_export_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_gp_export_options {
    /// 32, the default, or 64.
    pub precision: i32,
    /// An `EMUQ_CONTENTS_` code; full by default.
    pub contents: i32,
    /// The largest acceptable error of the mean, as a share of the outputs' standard deviation.
    pub tolerance: f64,
}

impl emuq_gp_export_options {
    /// The options, and whether the copy is in double precision.
    fn checked(self) -> Result<(ExportOptions, bool)> {
        let Self { precision, contents, tolerance } = self;
        ensure!(
            matches!(precision, 32 | 64),
            Value,
            "precision is {}, but must be 32 or 64",
            precision
        );
        Ok((
            ExportOptions { contents: Contents::from_code(contents.into())?, tolerance },
            precision == 64,
        ))
    }
}

/// How well an export holds up, at the runs and at points between them.
#[repr(C)]
pub struct emuq_gp_export_info {
    /// The worst gap between its mean and the original's, in the output's units.
    pub mean_error: f64,
    /// That gap as a share of the outputs' standard deviation.
    pub relative_error: f64,
    /// The worst relative error of its standard deviation for a new observation.
    pub sd_error: f64,
    /// Its nugget and jitter together.
    pub nugget: f64,
}

fn words<T: Real>(gp: &Gp<'_>, contents: Contents) -> (usize, usize) {
    (gp.export_shape(contents).block_words::<T>(), gp.export_words::<T>(contents))
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_export_defaults(options: *mut emuq_gp_export_options) -> i32 {
    let ExportOptions { contents, tolerance } = ExportOptions::default();
    defaults(
        options,
        emuq_gp_export_options { precision: 32, contents: contents as i32, tolerance },
    )
}

/// The size of the copy's block, and the scratch that `emuq_gp_export` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_export_size(
    h: *mut emuq_handle,
    options: *const emuq_gp_export_options,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (options, double) = call.value("options", options)?.checked()?;
        let query = if double { words::<f64> } else { words::<f32> };
        let (block, scratch) = query(&Gp::view(call.block()?)?, options.contents);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Writes the block of a trimmed copy. In single precision it refits with a nugget that the type can
/// carry, checks itself against the original, and refuses if it is not close enough.
///
/// Arrays: copy[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_export(
    h: *mut emuq_handle,
    options: *const emuq_gp_export_options,
    size: i64,
    copy: *mut c_void,
    info: *mut emuq_gp_export_info,
) -> i32 {
    guard(h, |call| {
        let (options, double) = call.value("options", options)?.checked()?;
        let (gp, info) = (Gp::view(call.block()?)?, call.place("info", info)?);
        let copy = call.output("copy", copy.cast(), count("size", size)? / 8)?;
        let export = if double { Gp::export::<f64> } else { Gp::export::<f32> };
        let ExportReport { mean_error, relative_error, sd_error, nugget } =
            export(&gp, &mut call.work()?, &options, copy)?;
        *info = emuq_gp_export_info { mean_error, relative_error, sd_error, nugget };
        Ok(())
    })
}
