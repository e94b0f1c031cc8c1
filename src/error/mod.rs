//! Errors that carry their facts and become text only on request. Without the `messages` feature
//! they carry only their kind.

#[cfg(feature = "messages")]
mod text;

use core::fmt;

/// The result of a call that can be refused.
pub type Result<T> = core::result::Result<T, Error>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum ErrorKind {
    /// A pointer is null or misaligned, or two arrays overlap.
    Pointer,
    /// A block, scratch or output buffer is too small, or an object is at capacity.
    Memory,
    /// A length or dimension does not fit the others, or is past a limit.
    Shape,
    /// An option or a datum is out of range, or not a number.
    Value,
    /// The call came out of order, or the block holds some other object.
    State,
    /// A saved file is cut, corrupt or from a later version.
    File,
    /// The data do not determine the model, or contradict it.
    Numerical,
    /// A fault in emuq itself.
    Internal,
    /// A [`Monitor`](crate::Monitor) stopped the call.
    Interrupted,
}

/// A name or number quoted in a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// An argument's name, or other fixed text.
    Text(&'static str),
    /// A count or a code.
    Integer(i64),
    /// A position from 0, which languages that count from 1 show one higher.
    Index(usize),
    /// A double-precision value.
    Double(f64),
    /// Kept apart from `Double` because widening it would link software doubles.
    Single(f32),
}

macro_rules! facts {
    ($($from:ty => $convert:expr),* $(,)?) => {$(
        impl From<$from> for Fact {
            fn from(value: $from) -> Self {
                ($convert)(value)
            }
        }
    )*};
}

facts! {
    () => |()| Fact::Index(0),
    &'static str => Fact::Text,
    f64 => Fact::Double,
    f32 => Fact::Single,
    i64 => Fact::Integer,
    i32 => |value: i32| Fact::Integer(value.into()),
    u64 => |value: u64| Fact::Integer(value.try_into().unwrap_or(i64::MAX)),
    usize => |value: usize| Fact::from(value as u64),
}

/// Why a call was refused. A refused call changes no object.
#[derive(Clone, Copy, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    #[cfg(feature = "messages")]
    template: &'static str,
    #[cfg(feature = "messages")]
    facts: [Fact; 3],
}

impl Error {
    /// An error whose message is `template` with each `{}` replaced by the next fact.
    /// `()` stands for no fact. Converting them here keeps each place that can fail small.
    #[cfg_attr(feature = "messages", cold, inline(never))]
    #[cfg_attr(not(feature = "messages"), inline(always), allow(unused_variables))]
    pub fn new(
        kind: ErrorKind,
        template: &'static str,
        first: impl Into<Fact>,
        second: impl Into<Fact>,
        third: impl Into<Fact>,
    ) -> Self {
        Self {
            kind,
            #[cfg(feature = "messages")]
            template,
            #[cfg(feature = "messages")]
            facts: [first.into(), second.into(), third.into()],
        }
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, with positions counted from `origin`.
    pub fn message(&self, origin: usize) -> heapless::String<255> {
        let mut text = heapless::String::new();
        // Every template fits; were one too long, its start would still be of use.
        let _ = self.write(&mut text, origin);
        text
    }

    /// Writes all that is known without the `messages` feature.
    #[cfg(not(feature = "messages"))]
    pub fn write(&self, out: &mut impl fmt::Write, _origin: usize) -> fmt::Result {
        write!(out, "{:?} error; emuq's `messages` feature gives the cause", self.kind)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl core::error::Error for Error {}

/// Builds an [`Error`] from a kind, a template and up to three facts.
#[macro_export]
#[doc(hidden)]
macro_rules! error {
    ($kind:ident, $template:expr, $first:expr, $second:expr, $third:expr $(,)?) => {
        $crate::Error::new($crate::ErrorKind::$kind, $template, $first, $second, $third)
    };
    ($kind:ident, $template:expr, $first:expr, $second:expr $(,)?) => {
        $crate::error!($kind, $template, $first, $second, ())
    };
    ($kind:ident, $template:expr, $first:expr $(,)?) => {
        $crate::error!($kind, $template, $first, (), ())
    };
    ($kind:ident, $template:expr $(,)?) => {
        $crate::error!($kind, $template, (), (), ())
    };
}

/// Returns an [`Error`] unless the condition holds.
#[macro_export]
#[doc(hidden)]
macro_rules! ensure {
    ($holds:expr, $($error:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::error!($($error)*));
        }
    };
}

/// Refuses an array that is not exactly `needed` long.
pub fn check_length(name: &'static str, length: usize, needed: usize) -> Result<()> {
    ensure!(length == needed, Shape, "{} holds {} values, but needs {}", name, length, needed);
    Ok(())
}

/// Refuses a count outside `least..=most`, and otherwise returns it as a `usize`.
pub fn check_count(name: &'static str, count: u64, least: usize, most: usize) -> Result<usize> {
    ensure!(count >= least as u64, Shape, "{} is {}, but must be at least {}", name, count, least);
    ensure!(count <= most as u64, Shape, "{} is {}, but the limit is {}", name, count, most);
    Ok(count as usize)
}

/// The number of whole columns of `dim` values in an array.
pub fn check_columns(name: &'static str, length: usize, dim: usize) -> Result<usize> {
    ensure!(
        dim > 0 && length.is_multiple_of(dim),
        Shape,
        "{} holds {} values, which is not a whole number of columns of {}",
        name,
        length,
        dim
    );
    Ok(length / dim)
}

/// Declares an option whose variants have fixed codes, shared by files and the C interface.
macro_rules! coded {
    ($(#[$doc:meta])* $name:ident, $label:literal {
        $($(#[$variant_doc:meta])* $variant:ident = $code:literal),* $(,)?
    } $(or $(#[$other_doc:meta])* $other:ident = $other_code:literal)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        // A byte would split an error that shares a `Result` with it into awkward pieces.
        #[repr(u32)]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $code,)*
            $($(#[$other_doc])* $other = $other_code)?
        }

        impl $name {
            /// Every variant in order of code, but for one that leaves the choice open.
            #[allow(dead_code, reason = "private options have no use for it")]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The variant with this code.
            #[cfg_attr(target_pointer_width = "64", inline(always))]
            pub fn from_code(code: i64) -> $crate::Result<Self> {
                match code {
                    $($code => Ok(Self::$variant),)*
                    $($other_code => Ok(Self::$other),)?
                    _ => Err($crate::error!(Value, "{} is {}, which is not a known code", $label, code)),
                }
            }
        }
    };
}
pub(crate) use coded;
