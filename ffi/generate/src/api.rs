//! What the header declares, for the generators of other languages. Anything that is not
//! understood is an error, so no layer can silently lack part of the interface.

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base {
    Int32,
    Int64,
    Double,
    Float,
    Byte,
    Char,
    Void,
    Struct(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    /// Through a pointer to `const`.
    Read,
    /// Through any other pointer.
    Written,
}

/// A parameter or a field.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub base: Base,
    pub passing: Passing,
    /// The factors of an array's length: other parameters, or a field's one number.
    pub extent: Vec<String>,
    /// Whether an array may be null.
    pub optional: bool,
}

pub struct Struct {
    pub name: String,
    pub fields: Vec<Variable>,
}

pub struct Function {
    pub name: String,
    /// Whether it returns a C string instead of a status.
    pub returns_text: bool,
    pub parameters: Vec<Variable>,
}

pub struct Constant {
    pub name: String,
    /// As C writes it. A real has an `e`.
    pub value: String,
}

#[derive(Default)]
pub struct Api {
    pub constants: Vec<Constant>,
    pub structs: Vec<Struct>,
    pub functions: Vec<Function>,
}

macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).unwrap());
        &*PATTERN
    }};
}

impl Api {
    pub fn parse(header: &str) -> Result<Self> {
        let mut api = Self::default();
        // Function-like macros and the C++ guards mean nothing to other languages.
        let joined = header.replace("\\\n", "");
        let skipped = pattern!(
            r#"(?m)^(#(if|endif|include|define (EMUQ_H$|EMUQ_VERSION |\w+\()).*|extern "C" \{|\} +// extern "C")$"#
        );
        let text = skipped.replace_all(&joined, "");
        let (mut rest, mut comment) = (text.trim_start(), "");
        while !rest.is_empty() {
            let used = if let Some(found) = pattern!(r"(?s)^/\*.*?\*/").find(rest) {
                comment = found.as_str();
                found.len()
            } else {
                api.declare(rest, std::mem::take(&mut comment))?
            };
            rest = rest[used..].trim_start();
        }
        Ok(api)
    }

    /// Adds the declaration that `text` starts with, and returns its length.
    fn declare(&mut self, text: &str, comment: &str) -> Result<usize> {
        if let Some(found) = pattern!(r"^#define (EMUQ_\w+) (-?[0-9.e]+)\n").captures(text) {
            self.constants.push(Constant { name: found[1].into(), value: found[2].into() });
            return Ok(found[0].len());
        }
        if let Some(found) = pattern!(r"(?s)^typedef struct (\w+) \{(.*?)\} \w+;").captures(text) {
            let body = pattern!(r"(?s)/\*.*?\*/").replace_all(&found[2], "");
            let fields = body.trim().split_terminator(';').map(variable).collect::<Result<_>>()?;
            self.structs.push(Struct { name: found[1].into(), fields });
            return Ok(found[0].len());
        }
        let prototype = pattern!(r"^(int32_t |const char \*)(emuq_\w+)\(([^)]*)\);");
        let Some(found) = prototype.captures(text) else {
            bail!("the header has a declaration that is not understood: {:?}", text.lines().next());
        };
        let listed = found[3].split(',').filter(|&parameter| parameter != "void");
        let mut function = Function {
            name: found[2].into(),
            returns_text: &found[1] != "int32_t ",
            parameters: listed.map(variable).collect::<Result<_>>()?,
        };
        self.size_arrays(&mut function, comment).with_context(|| found[2].to_owned())?;
        self.functions.push(function);
        Ok(found[0].len())
    }

    /// Takes lengths from the comment's `Arrays:` line, or else from the double-precision twin.
    fn size_arrays(&self, function: &mut Function, comment: &str) -> Result<()> {
        let twin_name = function.name.strip_suffix("_f32");
        if let Some(twin) = self.functions.iter().find(|twin| Some(&*twin.name) == twin_name) {
            for (own, other) in function.parameters.iter_mut().zip(&twin.parameters) {
                (own.extent, own.optional) = (other.extent.clone(), other.optional);
            }
        }
        let listed = comment.split_once("Arrays:").map_or("", |(_, listed)| listed);
        for found in pattern!(r"(\w+)\[([^\]]+)\]( or null)?").captures_iter(listed) {
            let extent: Vec<String> = found[2].split(" * ").map(String::from).collect();
            for factor in &extent {
                let is_count = |p: &Variable| p.base == Base::Int64 && p.passing == Passing::Value;
                let known = function.parameters.iter().any(|p| p.name == *factor && is_count(p));
                ensure!(known, "the length of {} has {factor}, which is not a count", &found[1]);
            }
            let named = function.parameters.iter_mut().find(|p| p.name == found[1]);
            let array = named.with_context(|| format!("there is no array {}", &found[1]))?;
            (array.extent, array.optional) = (extent, found.get(3).is_some());
        }
        Ok(())
    }
}

fn variable(declaration: &str) -> Result<Variable> {
    let found = pattern!(r"^(const )?(?:struct )?(\w+) (\*)?(\w+)(?:\[(\d+)\])?$")
        .captures(declaration.trim())
        .with_context(|| format!("{declaration:?} is not understood"))?;
    let base = match &found[2] {
        "int32_t" => Base::Int32,
        "int64_t" => Base::Int64,
        "double" => Base::Double,
        "float" => Base::Float,
        "uint8_t" => Base::Byte,
        "char" => Base::Char,
        "void" => Base::Void,
        name if name.starts_with("emuq_") => Base::Struct(name.into()),
        name => bail!("the type {name} is not understood"),
    };
    let passing = match (found.get(3), found.get(1)) {
        (None, _) => Passing::Value,
        (Some(_), Some(_)) => Passing::Read,
        (Some(_), None) => Passing::Written,
    };
    let extent = found.get(5).map(|length| length.as_str().into()).into_iter().collect();
    Ok(Variable { name: found[4].into(), base, passing, extent, optional: false })
}
