//! A user's state-space model, as three C functions.

use anyhow::{Context, Result};
use emuq::Level;
use emuq::protocol::{Outcome, Request, Task};
use std::path::Path;

type Input = *const f64;
type Initialise = unsafe extern "C" fn(i64, Input, Input, *mut f64);
type Advance = unsafe extern "C" fn(i64, i64, Input, Input, Input, *mut f64);

pub struct Library {
    initialise: Initialise,
    step: Advance,
    weigh: Advance,
    /// Keeps the functions in memory.
    _code: libloading::Library,
}

impl Library {
    pub fn open(path: &Path) -> Result<Self> {
        // A bare name would be sought among the system's libraries.
        let context = || format!("cannot load the model {}", path.display());
        let real = std::fs::canonicalize(path).with_context(context)?;
        // SAFETY: the user names this file in order to run it, and the manual gives the signatures.
        unsafe {
            let code = libloading::Library::new(real).with_context(context)?;
            let lacks = |name| move || format!("{} has no function {name}", path.display());
            let find = |name: &'static str| {
                code.get::<Advance>(name.as_bytes()).map(|found| *found).with_context(lacks(name))
            };
            let initialise = code.get(b"model_initialise").with_context(lacks("model_initialise"));
            let (initialise, step, weigh) =
                (*initialise?, find("model_step")?, find("model_weigh")?);
            Ok(Self { initialise, step, weigh, _code: code })
        }
    }

    /// Answers a filter. `y` is this time's observation, and `noise` has room for whole draws.
    pub fn answer(
        &self,
        theta: &[f64],
        y: &[f64],
        noise: &mut [f64],
        request: Request<'_, f64>,
    ) -> Outcome {
        let Request { task, runs, input, output, .. } = request;
        if task != Task::Weigh {
            for (draw, values) in noise.chunks_exact_mut(request.n).enumerate() {
                runs.normals(Level::best(), draw as u64, values);
            }
        } else if y.iter().all(|value| value.is_nan()) {
            return Outcome::Missing;
        }
        // What the model leaves unwritten then counts as a failure.
        output.fill(f64::NAN);
        let (n, time, out) = (request.n as i64, request.time as i64, output.as_mut_ptr());
        let [theta, y, noise, x] = [theta, y, noise, input].map(<[f64]>::as_ptr);
        // SAFETY: the arrays have the lengths that the user's options state.
        unsafe {
            match task {
                Task::Initialise => (self.initialise)(n, theta, noise, out),
                Task::Step => (self.step)(n, time, theta, noise, x, out),
                _ => (self.weigh)(n, time, theta, y, x, out),
            }
        }
        Outcome::Ok
    }
}
