//! What one cell holds.

/// A character that may be a decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mark {
    /// 1.234 is a little over one
    Point,
    /// 1,234 is a little over one
    Comma,
}

impl Mark {
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

/// What a number's spelling says about its table's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Nothing, as in 12.
    Bare,
    /// This is the decimal mark, as in 0,5.
    Decimal(Mark),
    /// This mark groups thousands, as in 1,234.5.
    Grouping(Mark),
    /// It could do either, as in 1,234. The value takes it as the decimal mark.
    Either(Mark),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64, Spelling),
    /// Empty, infinite, or a usual way to say that there is no value.
    Missing,
    /// A number with something attached, as in `12 mm` or `(0.5)`.
    Damaged,
    Text,
}

impl Cell {
    /// Reads a trimmed cell.
    #[inline]
    pub fn read(text: &str) -> Self {
        match text.parse::<f64>() {
            Ok(value) if value.is_finite() => Self::Number(value, spelling(text, Mark::Point)),
            Ok(_) => Self::Missing,
            Err(_) => Self::read_unusual(text),
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(..))
    }

    fn read_unusual(text: &str) -> Self {
        if let Some(value) = with_decimal_comma(text) {
            return Self::Number(value, spelling(text, Mark::Comma));
        }
        if is_missing(text) {
            return Self::Missing;
        }
        if !text.contains(char::is_numeric) {
            return Self::Text;
        }
        match parse(text) {
            Some((value, spelling)) if value.is_finite() => Self::Number(value, spelling),
            Some(_) => Self::Missing,
            None => {
                let core = text.trim_start_matches(['(', '<', '>', '~', '$', '€', '£', '=', '\'']);
                let core = core.trim_end_matches(|last: char| !last.is_ascii_digit());
                if parse(core.trim_start()).is_some() { Self::Damaged } else { Self::Text }
            }
        }
    }
}

/// Whether this is a spreadsheet's error, such as `#DIV/0!`, or its `####` for a narrow column.
pub fn is_spreadsheet_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| {
        let shouted = !rest.contains(|letter: char| letter.is_lowercase() || letter == ' ');
        matches!(rest, "N/A" | "NV") || (shouted && rest.ends_with(['!', '?']))
    })
}

fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 10] =
        ["na", "n/a", "<na>", "null", "none", "missing", "nan(ind)", "?", ".", "∞"];
    let unsigned = text.trim_start_matches(['-', '+']);
    unsigned.bytes().all(|byte| byte == b'*' || byte == b'#')
        || WORDS.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
        || unsigned.starts_with("1.#")
        || is_spreadsheet_error(text)
}

/// The spelling of a number whose only mark, if it has one, is `mark`.
#[inline]
fn spelling(text: &str, mark: Mark) -> Spelling {
    let digits = text.as_bytes();
    let digits = if let [b'-' | b'+', rest @ ..] = digits { rest } else { digits };
    match digits.iter().position(|&byte| byte == mark.symbol() as u8) {
        None => Spelling::Bare,
        Some(at @ 1..=3)
            if digits.len() == at + 4
                && digits[0] != b'0'
                && digits[at + 1..].iter().all(u8::is_ascii_digit) =>
        {
            Spelling::Either(mark)
        }
        Some(_) => Spelling::Decimal(mark),
    }
}

/// The commonest unusual form, without the cost of [`parse`].
fn with_decimal_comma(text: &str) -> Option<f64> {
    let (mut buffer, at) = ([0; 32], text.bytes().position(|byte| byte == b',')?);
    let plain = buffer.get_mut(..text.len()).filter(|_| at + 1 < text.len())?;
    plain.copy_from_slice(text.as_bytes());
    plain[at] = b'.';
    str::from_utf8(plain).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Reads decimal commas, groups of thousands, Fortran's exponents and the typographic minus.
fn parse(text: &str) -> Option<(f64, Spelling)> {
    let mut plain = String::with_capacity(text.len() + 1);
    plain.extend(text.chars().map(|letter| match letter {
        'd' | 'D' | 'q' | 'Q' | 'E' => 'e',
        '\u{2212}' | '\u{2013}' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' => ' ',
        _ => letter,
    }));
    // Fortran drops the letter to make room for an exponent of three digits.
    if let [start @ .., b'0'..=b'9', b'-' | b'+', b'1'..=b'9', b'0'..=b'9', b'0'..=b'9'] =
        plain.as_bytes()
        && start.iter().any(|byte| b".,".contains(byte))
    {
        plain.insert(plain.len() - 4, 'e');
    }
    let last = match plain.rfind(['.', ',']) {
        Some(at) if plain.ends_with(',') && at > 0 => return None,
        Some(at) if plain.as_bytes()[at] == b',' => Mark::Comma,
        _ => Mark::Point,
    };
    let repeated = plain.matches(last.symbol()).nth(1).is_some();
    let decimal = if repeated { last.other() } else { last };
    let whole = plain.find([decimal.symbol(), 'e']).unwrap_or(plain.len());
    let grouping = [decimal.other().symbol(), ' '].into_iter().find(|&g| plain.contains(g));
    let found = match grouping {
        None => spelling(&plain, decimal),
        Some(' ') if !plain.contains(decimal.symbol()) => Spelling::Bare,
        Some(' ') => Spelling::Decimal(decimal),
        Some(_) => Spelling::Grouping(decimal.other()),
    };
    if let Some(grouping) = grouping {
        let mut groups = plain[..whole].trim_start_matches(['-', '+']).split(grouping);
        let first = groups.next()?;
        let regular = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3)
            && !plain[whole..].contains(grouping);
        regular.then(|| plain.retain(|letter| letter != grouping))?;
    }
    if let Some(at) = plain.find(',') {
        plain.replace_range(at..=at, ".");
    }
    Some((plain.parse().ok()?, found))
}
