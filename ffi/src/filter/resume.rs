//! The filter for one job of PMMH or SMC².

use super::start::emuq_filter_options;
use crate::boundary::{count, guard};
use crate::handle::emuq_handle;
use crate::protocol::Driven;
use emuq::filter::{Filter, Options};
use emuq::state_space::sampler::Job;

/// `emuq_filter_init` for a `job`, which is one column of a request for `EMUQ_TASK_FILTER`. The job
/// gives the particles, the times and the seed. If the block holds its filter as the last job left
/// it, that goes on. Otherwise the filter starts from the first observation, and ends with the same
/// bits. The first 8 bytes of a new block must have been written.
///
/// Arrays: job[length].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_resume(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
    length: i64,
    job: *const f64,
) -> i32 {
    guard(h, |call| {
        let mut given = call.value("options", options)?;
        let job = Job::read(call.input("job", job, count("length", length)?)?)?;
        given.particles = job.particles as i64;
        let options =
            Options { resample_below: given.resample_below, times: job.times, seed: job.seed };
        Filter::<f64>::resume(call.block_mut()?, given.shape::<f64>(dim)?, &options, job.done)?;
        Filter::<f64>::attach(call);
        Ok(())
    })
}
