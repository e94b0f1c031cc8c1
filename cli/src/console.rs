//! Messages and progress, on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::{Arguments, Display};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The items of a list that a message shows.
const SHOWN: usize = 24;

static QUIET: AtomicBool = AtomicBool::new(false);

/// Turns off notes and progress. Warnings and errors still show.
pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

pub fn say(message: Arguments<'_>) {
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(std::io::stderr(), "{message}");
}

macro_rules! note {
    ($($message:tt)*) => {
        if !$crate::console::is_quiet() {
            $crate::console::say(format_args!($($message)*));
        }
    };
}

macro_rules! warning {
    ($($message:tt)*) => {
        $crate::console::say(format_args!("warning: {}", format_args!($($message)*)))
    };
}

pub(crate) use {note, warning};

/// A bar that shows only on a terminal, and clears itself when it is dropped.
pub fn progress(task: &'static str, steps: usize) -> ProgressBar {
    let template = match steps {
        0 | 1 => "{spinner} {msg} {elapsed}",
        _ => "{spinner} {msg} [{bar:30}] {human_pos}/{human_len} {elapsed}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = if is_quiet() { ProgressBar::hidden() } else { ProgressBar::new(steps as u64) };
    bar.set_style(style.progress_chars("=> ").tick_chars("|/-\\ "));
    let bar = bar.with_message(task).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// The first items, and how many more there are.
pub fn list(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// The start of some text from a file, with anything invisible spelt out.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A number to four significant digits, for people to read.
pub fn rounded(value: f64) -> String {
    to_digits(value, 4)
}

pub fn to_digits(value: f64, digits: usize) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let plain = value == 0.0 || (1e-4..1e6).contains(&value.abs());
    if plain { format!("{}", value + 0.0) } else { format!("{value:e}") }
}
