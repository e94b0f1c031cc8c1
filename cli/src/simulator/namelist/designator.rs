//! The names in a namelist, such as `rate`, `depth(2:4)` and `layer(3)%k`.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
enum Subscript {
    At(i64),
    /// The first, last and step, where they are given.
    Slice([Option<i64>; 3]),
}

/// Each part's name in lower case, with its subscripts.
#[derive(Clone, PartialEq)]
pub struct Designator(Vec<(String, Vec<Subscript>)>);

impl Subscript {
    fn parse(text: &str) -> Option<Self> {
        if !text.contains(':') {
            return text.parse::<i32>().ok().map(|index| Self::At(index.into()));
        }
        let mut bounds = [None; 3];
        for (at, bound) in text.split(':').enumerate().filter(|(_, bound)| !bound.is_empty()) {
            *bounds.get_mut(at)? = Some(bound.parse::<i32>().ok()?.into());
        }
        (bounds[2] != Some(0)).then_some(Self::Slice(bounds))
    }

    fn holds(self, index: i64) -> bool {
        match self {
            Self::At(own) => own == index,
            Self::Slice([first, last, step]) => {
                let step = step.unwrap_or(1);
                first.is_none_or(|first| (index - first) % step == 0 && (index - first) / step >= 0)
                    && last.is_none_or(|last| (last - index) * step.signum() >= 0)
            }
        }
    }
}

impl Designator {
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = text.to_lowercase().split_whitespace().collect();
        let part = |part: &str| {
            let (name, subscripts) = match part.split_once('(') {
                // A second pair of brackets picks a substring, which is no number.
                Some((name, rest)) => (name, Some(rest.split_once(')')?.0)),
                None => (part, None),
            };
            let subscripts =
                subscripts.iter().flat_map(|list| list.split(',')).map(Subscript::parse);
            let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            is_name.then_some((name.to_owned(), subscripts.collect::<Option<_>>()?))
        };
        text.split('%').map(part).collect::<Option<_>>().map(Self)
    }

    /// Whether it names one thing, and no slice.
    pub fn is_single(&self) -> bool {
        self.0.iter().flat_map(|part| &part.1).all(|it| matches!(it, Subscript::At(_)))
    }

    /// Whether `count` values given to this may set `single`, whatever the program has declared.
    pub fn may_reach(&self, single: &Self, count: usize) -> bool {
        use Subscript::At;
        self.0.len() <= single.0.len()
            && self.0.iter().zip(&single.0).all(|((name, own), (wanted, indices))| {
                let holds =
                    |(own, index): (&Subscript, _)| matches!(index, &At(at) if own.holds(at));
                // Compilers let a list of values run on from one element to the next.
                let runs_on = match (&own[..], &indices[..]) {
                    ([At(from)], [At(to)]) => (0..count as i64).contains(&(to - from)),
                    _ => count > 1 && self.is_single(),
                };
                let agrees =
                    own.len() == indices.len() && (runs_on || own.iter().zip(indices).all(holds));
                name == wanted && (own.is_empty() || agrees)
            })
    }

    /// Whether this is a whole array, and `single` lies past the `count` values given to it.
    pub fn falls_short_of(&self, single: &Self, count: usize) -> bool {
        self.0.iter().zip(&single.0).any(|(own, wanted)| {
            own.1.is_empty() && matches!(wanted.1[..], [Subscript::At(at)] if at > count as i64)
        })
    }
}

impl fmt::Display for Designator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subscript = |subscript: &Subscript| match subscript {
            Subscript::At(index) => index.to_string(),
            Subscript::Slice(_) => ":".into(),
        };
        let parts = self.0.iter().map(|(name, subscripts)| match &subscripts[..] {
            [] => name.clone(),
            all => format!("{name}({})", all.iter().map(subscript).collect::<Vec<_>>().join(",")),
        });
        out.write_str(&parts.collect::<Vec<_>>().join("%"))
    }
}
