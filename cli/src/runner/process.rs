//! Running a program so that nothing of it outlives its time limit, or this command.

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// It leads the program's process group, and waits on a pipe that closes however this command ends.
const WATCHDOG: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";
/// The time between SIGTERM and SIGKILL, in which `mpirun` can stop its ranks.
const GRACE: Duration = Duration::from_secs(2);
/// Signals that come from outside, as when a job is cancelled or the machine shuts down.
const OUTSIDE: [Signal; 4] = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM];
/// One of those is a failure only if this command is still alive so long after it.
const DOUBT: Duration = Duration::from_millis(500);

/// A process group, which is killed when it is dropped. Its number cannot pass to another process
/// while the watchdog is unreaped.
pub struct Group(Child);

impl Group {
    pub fn new() -> Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self).context("cannot start /bin/sh")
    }

    fn signal(&self, signal: Signal) {
        // It fails only if nothing is left to signal.
        let _ = kill_process_group(Pid::from_child(&self.0), signal);
    }

    /// Runs a program to its end, and says what went wrong with it, if anything did.
    pub fn run(&self, command: &mut Command, limit: Option<Duration>) -> Result<Option<String>> {
        let child = command.process_group(self.0.id() as i32).spawn();
        let mut child = child.with_context(|| {
            let hint = "a script's first line must be #! and a program that exists, with no CR";
            format!("cannot start {} ({hint})", command.get_program().display())
        })?;
        let Some(limit) = limit else { return Ok(fault(child.wait()?)) };
        let (ended, end) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let timer = scope.spawn(move || {
                let outlasts = |time| end.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                let is_late = outlasts(limit);
                if is_late {
                    self.signal(Signal::TERM);
                    if outlasts(GRACE) {
                        self.signal(Signal::KILL);
                    }
                }
                is_late
            });
            let status = child.wait();
            drop(ended);
            match timer.join() {
                Ok(true) => Ok(Some(format!("timeout after {} s", limit.as_secs_f64()))),
                _ => Ok(fault(status?)),
            }
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.0.wait();
    }
}

fn fault(status: ExitStatus) -> Option<String> {
    // A shell reports its child's signal as an exit code.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    if OUTSIDE.iter().any(|outside| Some(outside.as_raw()) == signal) {
        thread::sleep(DOUBT);
    }
    match status.code() {
        Some(0) => None,
        Some(code) => Some(format!("exit code {code}")),
        None => Some(
            format!("killed by {status}")
                .replace("signal:", "signal")
                .replace(" (core dumped)", ""),
        ),
    }
}
