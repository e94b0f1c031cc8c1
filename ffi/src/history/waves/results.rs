//! Reading a study. Waves are numbered from 1 in every language, and imported runs are wave 0.

use super::study;
use crate::boundary::{self, count, extent, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::error::check_length;
use emuq::history::{Check, LeftOut, Stop, Summary, Verdict};

/// The study has not ended.
pub const EMUQ_STOP_RUNNING: i32 = 0;
/// It has the matches that were asked for.
pub const EMUQ_STOP_MATCHES: i32 = 1;
/// Every wave has been run.
pub const EMUQ_STOP_BUDGET: i32 = 2;
/// More runs no longer improve the emulators, or every point that is left has been run.
pub const EMUQ_STOP_SETTLED: i32 = 3;
/// Every point has been ruled out.
pub const EMUQ_STOP_EMPTY: i32 = 4;
/// No run gave any output that has a target.
pub const EMUQ_STOP_FAILED: i32 = 5;

/// The emulator is used as it was fitted.
pub const EMUQ_CHECK_PASSED: i32 = 1;
/// It is used with wider intervals.
pub const EMUQ_CHECK_WIDENED: i32 = 2;
/// Skipped: it failed validation.
pub const EMUQ_CHECK_UNSKILLED: i32 = 3;
/// Skipped: too few runs have this output.
pub const EMUQ_CHECK_TOO_FEW_RUNS: i32 = 4;
/// Skipped: every run gave the same value.
pub const EMUQ_CHECK_CONSTANT: i32 = 5;
/// Skipped: the fit refused the runs.
pub const EMUQ_CHECK_UNFITTED: i32 = 6;
/// The output has no target.
pub const EMUQ_CHECK_UNTARGETED: i32 = 7;

boundary::same_codes!(Stop:
    Running = EMUQ_STOP_RUNNING,
    Matches = EMUQ_STOP_MATCHES,
    Budget = EMUQ_STOP_BUDGET,
    Settled = EMUQ_STOP_SETTLED,
    Empty = EMUQ_STOP_EMPTY,
    Failed = EMUQ_STOP_FAILED,
);
boundary::same_codes!(Verdict:
    Passed = EMUQ_CHECK_PASSED,
    Widened = EMUQ_CHECK_WIDENED,
    Unskilled = EMUQ_CHECK_UNSKILLED,
    TooFewRuns = EMUQ_CHECK_TOO_FEW_RUNS,
    Constant = EMUQ_CHECK_CONSTANT,
    Unfitted = EMUQ_CHECK_UNFITTED,
    Untargeted = EMUQ_CHECK_UNTARGETED,
);

/// A study's sizes, and where it has got to.
#[repr(C)]
pub struct emuq_waves_info {
    /// The simulator's inputs.
    pub dim: i64,
    /// Its outputs.
    pub outputs: i64,
    /// The waves that have been analysed, wave 0 included if runs were imported.
    pub analysed: i64,
    /// The last of those.
    pub last_wave: i64,
    /// The finished runs.
    pub runs: i64,
    /// Those that lack an output that has a target.
    pub failed: i64,
    /// The points that match.
    pub matches: i64,
    /// The uniform samples of what is left that `emuq_draws` can give.
    pub draws: i64,
    /// The prior probability of what is left.
    pub volume: f64,
    /// The standard error of that.
    pub volume_error: f64,
    /// The estimated share of the true matches that have been ruled out.
    pub lost: f64,
    /// If nothing is left, the least that was found; otherwise NaN.
    pub least_implausibility: f64,
    /// The most implausibility that is kept.
    pub cutoff: f64,
    /// An `EMUQ_STOP_` code.
    pub ending: i32,
}

/// One run.
#[repr(C)]
pub struct emuq_waves_run {
    /// Its wave.
    pub wave: i64,
    /// The first wave whose emulators rule its inputs out, or -1.
    pub ruled_out_by: i64,
    /// The largest score of its point's own outputs, with no emulator; NaN if it has none.
    pub implausibility: f64,
    /// 1 if an output that has a target is missing.
    pub failed: i32,
    /// 1 if its point matches.
    pub matches: i32,
}

/// One wave. Its counts are of its own runs.
#[repr(C)]
pub struct emuq_wave {
    /// Its number.
    pub wave: i64,
    /// Its runs.
    pub runs: i64,
    /// Those that lack an output that has a target.
    pub failed: i64,
    /// Its points that match.
    pub matches: i64,
    /// The emulators that it uses.
    pub emulators: i64,
    /// The prior probability of what it and the earlier waves leave.
    pub volume: f64,
    /// The standard error of that.
    pub volume_error: f64,
    /// The estimated share of the true matches that it rules out.
    pub lost: f64,
    /// The share of what is left that is expected to match.
    pub match_share: f64,
    /// A further factor on its emulators' sds. It is above 1 if they would have left nothing, or
    /// ruled out matches that later emulators predict.
    pub caution: f64,
}

/// One output's emulator in one wave.
#[repr(C)]
pub struct emuq_waves_check {
    /// The points that it was trained on.
    pub points: i64,
    /// The points that `emuq_waves_left_out` gives: those, or 0 if nothing was fitted.
    pub left_out: i64,
    /// The factor on its standard deviations.
    pub widening: f64,
    /// The root mean square of its leave-one-out errors.
    pub error: f64,
    /// The share of those that were within its 95% intervals, before widening.
    pub coverage: f64,
    /// The share of what the earlier waves left that is implausible for this target.
    pub cuts: f64,
    /// The share that is implausible for this target and for no other.
    pub cuts_alone: f64,
    /// An `EMUQ_CHECK_` code.
    pub verdict: i32,
    /// 1 if the target was beyond every run, so that the wave aimed at the nearest run instead.
    pub relaxed: i32,
}

/// A training point, as the other points predict it.
#[repr(C)]
pub struct emuq_waves_point {
    /// The position of its first run.
    pub run: i64,
    /// Its output, averaged over replicates.
    pub observed: f64,
    /// The median prediction.
    pub predicted: f64,
    /// The lower end of the 95% interval, after any widening.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
    /// The error, as a quantile of a standard normal.
    pub score: f64,
}

/// Describes the study.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_describe(
    h: *mut emuq_handle,
    info: *mut emuq_waves_info,
) -> i32 {
    guard(h, |call| {
        let study = study(call, None, None)?;
        let (shape, summary @ Summary { volume, volume_error, lost, least_implausibility, .. }) =
            (study.shape(), study.summary());
        *call.place("info", info)? = emuq_waves_info {
            dim: shape.dim as i64,
            outputs: shape.outputs as i64,
            analysed: study.waves().len() as i64,
            last_wave: summary.waves as i64,
            runs: summary.runs as i64,
            failed: summary.failed as i64,
            matches: summary.matches as i64,
            draws: (study.samples().len() / shape.dim) as i64,
            volume,
            volume_error,
            lost,
            least_implausibility,
            cutoff: study.options().cutoff,
            ending: summary.stop as i32,
        };
        Ok(())
    })
}

/// Says in a few sentences how the study has gone. 512 bytes are enough.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let summary = study(call, None, None)?.summary();
        text::write(call, size, text, summary)
    })
}

/// All `n` finished runs, with NaN for missing outputs.
///
/// Arrays: x[dim * n], y[outputs * n], runs[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_runs(
    h: *mut emuq_handle,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *mut f64,
    y: *mut f64,
    runs: *mut emuq_waves_run,
) -> i32 {
    guard(h, |call| {
        let study = study(call, Some(dim), Some(outputs))?;
        check_length("runs", count("n", n)?, study.summary().runs)?;
        let x = call.output("x", x, extent(dim, n)?)?.chunks_exact_mut(study.shape().dim);
        let y = call.output("y", y, extent(outputs, n)?)?.chunks_exact_mut(study.shape().outputs);
        let places = call.output("runs", runs, count("n", n)?)?.iter_mut().zip(x.zip(y));
        for (run, (place, (x, y))) in study.runs().zip(places) {
            x.copy_from_slice(run.x);
            y.copy_from_slice(run.y);
            *place = emuq_waves_run {
                wave: run.wave as i64,
                ruled_out_by: run.ruled_out_by.map_or(-1, |wave| wave as i64),
                implausibility: run.implausibility,
                failed: run.failed.into(),
                matches: run.matches.into(),
            };
        }
        Ok(())
    })
}

/// All `n` waves that have been analysed.
///
/// Arrays: waves[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_history(
    h: *mut emuq_handle,
    n: i64,
    waves: *mut emuq_wave,
) -> i32 {
    guard(h, |call| {
        let study = study(call, None, None)?;
        check_length("waves", count("n", n)?, study.waves().len())?;
        for (place, number) in
            call.output("waves", waves, study.waves().len())?.iter_mut().zip(study.waves())
        {
            let wave = study.wave(number)?;
            *place = emuq_wave {
                wave: number as i64,
                runs: wave.runs as i64,
                failed: wave.failed as i64,
                matches: wave.matches as i64,
                emulators: wave.emulators as i64,
                volume: wave.volume,
                volume_error: wave.volume_error,
                lost: wave.lost,
                match_share: wave.match_share,
                caution: wave.caution,
            };
        }
        Ok(())
    })
}

/// How each output's emulator did in a wave.
///
/// Arrays: checks[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_checks(
    h: *mut emuq_handle,
    wave: i64,
    outputs: i64,
    checks: *mut emuq_waves_check,
) -> i32 {
    guard(h, |call| {
        let (study, wave) = (study(call, None, Some(outputs))?, count("wave", wave)?);
        for (output, place) in
            call.output("checks", checks, study.shape().outputs)?.iter_mut().enumerate()
        {
            let Check { verdict, points, widening, error, coverage, cuts, cuts_alone, relaxed } =
                study.check(wave, output)?;
            let (points, left_out) = (points as i64, study.left_out(wave, output)?.len() as i64);
            *place = emuq_waves_check {
                points,
                left_out,
                widening,
                error,
                coverage,
                cuts,
                cuts_alone,
                verdict: verdict as i32,
                relaxed: relaxed.into(),
            };
        }
        Ok(())
    })
}

/// Says in a sentence how the emulator of the output at this position did. 512 bytes are enough.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_check_sentence(
    h: *mut emuq_handle,
    wave: i64,
    output: i64,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let check =
            study(call, None, None)?.check(count("wave", wave)?, call.index("output", output)?)?;
        text::write(call, size, text, check)
    })
}

/// Each training point of that emulator, as the others predict it. `n` is its check's `left_out`.
///
/// Arrays: points[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_left_out(
    h: *mut emuq_handle,
    wave: i64,
    output: i64,
    n: i64,
    points: *mut emuq_waves_point,
) -> i32 {
    guard(h, |call| {
        let all = study(call, None, None)?
            .left_out(count("wave", wave)?, call.index("output", output)?)?;
        check_length("points", count("n", n)?, all.len())?;
        for (place, &point) in call.output("points", points, all.len())?.iter_mut().zip(all) {
            let LeftOut { run, observed, predicted, lower, upper, score } = point;
            let run = call.position(run as usize).into();
            *place = emuq_waves_point { run, observed, predicted, lower, upper, score };
        }
        Ok(())
    })
}

/// For a study that has ruled everything out: the point that comes nearest to matching, and for each
/// target that it misses, the prediction there and the sd of discrepancy that would reconcile it.
/// Both are NaN for the other targets.
///
/// Arrays: closest[dim], predicted[outputs], discrepancy[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_conflicts(
    h: *mut emuq_handle,
    dim: i64,
    outputs: i64,
    closest: *mut f64,
    predicted: *mut f64,
    discrepancy: *mut f64,
) -> i32 {
    guard(h, |call| {
        let study = study(call, Some(dim), Some(outputs))?;
        emuq::ensure!(!study.closest().is_empty(), State, "the study has not ruled everything out");
        let closest = call.output("closest", closest, study.shape().dim)?;
        let predicted = call.output("predicted", predicted, study.shape().outputs)?;
        let discrepancy = call.output("discrepancy", discrepancy, predicted.len())?;
        closest.copy_from_slice(study.closest());
        predicted.fill(f64::NAN);
        discrepancy.fill(f64::NAN);
        for found in study.conflicts() {
            (predicted[found.output], discrepancy[found.output]) =
                (found.predicted, found.discrepancy);
        }
        Ok(())
    })
}
