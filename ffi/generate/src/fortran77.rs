//! Subroutines that FORTRAN 77 can call. A handle becomes an array and its length, a struct becomes
//! its fields, integers are of default kind, and scratch is found for the caller.

mod arrays;

use crate::api::{Api, Base, Constant, Function, Passing, Struct, Variable};
use crate::fortran::{NOTICE, Source, raw_name, raw_type};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;

/// Calls on bytes and text, which `emuqf_support.f90` offers on files, then those that mean nothing
/// to FORTRAN 77.
const LEFT_OUT: &[&str] = &[
    "progress",
    "interrupt",
    "save",
    "load",
    "embed",
    "describe",
    "light",
    "rng_words",
    "emulator_part",
    "next",
];
/// Calls that use no block, by the start of their names.
const BLOCKLESS: &[&str] = &[
    "independent_join_size",
    "components_join_size",
    "expansion_samples_size",
    "simd",
    "rng",
    "runs",
    "dist",
    "latin_hypercube",
    "sobol_points",
    "prior_",
    "design_map",
    "design_extend",
    "validation_sentence",
    "calibration_sentence",
    "resample",
    "sample_distance",
    "abc_adjust",
    "abc_predictive",
    "abc_check",
    "abc_table_size",
    "summary_map_size",
    "kalman",
    "forecast",
    "sde",
    "gradient",
    "chains",
    "evidence",
    "implausibility",
    "nth_largest",
    "multivariate",
    "match_scores",
    "screen",
];
/// Calls whose size query `query_for` cannot find by name.
const SCRATCH: &[(&str, &str)] = &[
    ("gp_covariance", "gp_joint_size"),
    ("gp_draw", "gp_joint_size"),
    ("emulator_covariance", "emulator_joint_size"),
    ("emulator_draw", "emulator_joint_size"),
    ("expansion_of_matrix", "expansion_size"),
    ("expansion_of_kernel", "expansion_size"),
    ("expansion_of_samples", "expansion_samples_size"),
    ("informed_covariance", "emulator_joint_size"),
    ("informed_draw", "emulator_joint_size"),
];
/// Structs that callers only pass on, and their lengths in double-precision values.
const OPAQUE: [(&str, usize); 2] = [("emuq_rng", 3), ("emuq_runs", 2)];
/// The type of reals, and of tickets, which can pass 2^31.
const REAL: &str = "real(c_double)";

/// `emuqf_calls.f90`.
pub fn subroutines(api: &Api) -> Result<String> {
    let mut out = Source::new();
    for wrapper in wrappers(api) {
        wrapper?.write(&mut out);
    }
    Ok(out.0)
}

/// `emuqf.inc`, which suits fixed and free form: the constants, then every call as a comment.
pub fn include_file(api: &Api) -> Result<String> {
    let mut out = format!("{NOTICE}\n\n");
    for Constant { name, value } in &api.constants {
        let kind = if value.contains('e') { "DOUBLE PRECISION" } else { "INTEGER" };
        out += &format!("      {kind} {name}\n");
        out += &format!("      PARAMETER ({name} = {})\n", value.replace('e', "D"));
    }
    out += "\n! The calls. emuq.h describes each under the name emuq_ for EMUQF_.\n!\n";
    for wrapper in wrappers(api) {
        let (wrapper, mut line) = (wrapper?, String::from("! "));
        for piece in wrapper.heading().to_uppercase().split_inclusive(", ") {
            if line.len() + piece.len() > 72 {
                out += &format!("{}\n", line.trim_end());
                line = "!     ".into();
            }
            line += piece;
        }
        out += &format!("{line}\n");
    }
    Ok(out)
}

fn wrappers(api: &Api) -> impl Iterator<Item = Result<Wrapper>> {
    let wanted = move |function: &&Function| {
        let name = &function.name[5..];
        let serves = |user| query_for(api, user).is_some_and(|query| query.name == function.name);
        let sizes_scratch = !has(function, "block_size") && api.functions.iter().any(serves);
        let left_out = LEFT_OUT.iter().any(|start| name.starts_with(start));
        !(function.returns_text || name.ends_with("_f32") || sizes_scratch || left_out)
    };
    let wrap = |function| Wrapper::of(api, function).with_context(|| function.name.clone());
    api.functions.iter().filter(wanted).map(wrap)
}

/// The query for a call's scratch. `X_size` serves `X`, `X_fit` and `X_init`, and if it sizes no block,
/// any `X_…` that has all of its arguments. The longest `X` wins.
fn query_for<'a>(api: &'a Api, call: &Function) -> Option<&'a Function> {
    let name = &call.name[5..];
    if let Some((_, listed)) = SCRATCH.iter().find(|(user, _)| *user == name) {
        return api.functions.iter().find(|query| query.name[5..] == **listed);
    }
    let serves = |query: &&Function| {
        let rest = query.name[5..].strip_suffix("_size").and_then(|stem| name.strip_prefix(stem));
        let mut inputs = query.parameters.iter().filter(|p| p.passing != Passing::Written);
        has(query, "scratch_size")
            && inputs.all(|input| has(call, &input.name))
            && match rest {
                Some("" | "_fit" | "_init") => true,
                Some(rest) => rest.starts_with('_') && !has(query, "block_size"),
                None => false,
            }
    };
    let found = api.functions.iter().filter(serves).max_by_key(|query| query.name.len());
    found.filter(|_| !name.ends_with("_size") && !name.ends_with("_defaults"))
}

fn has(function: &Function, parameter: &str) -> bool {
    function.parameters.iter().any(|p| p.name == parameter)
}

/// The call to the library.
fn invocation(function: &Function, arguments: &[String]) -> String {
    format!("if (c%ok()) c%status = {}({})", raw_name(&function.name), arguments.join(", "))
}

#[derive(Default)]
struct Wrapper {
    name: String,
    /// Each argument's name and declaration.
    dummies: Vec<(String, String)>,
    /// The arguments whose addresses are taken, with their declarations as targets.
    addressed: Vec<(String, String)>,
    locals: Vec<String>,
    before: Vec<String>,
    after: Vec<String>,
}

impl Wrapper {
    fn of(api: &Api, function: &Function) -> Result<Self> {
        let short = &function.name[5..];
        let unplaced = has(function, "scratch_size") && !has(function, "block_size");
        ensure!(!unplaced, "SCRATCH must list the calls that this size query serves");
        let mut wrapper = Self { name: format!("emuqf_{short}"), ..Self::default() };
        let arguments = function.parameters.iter().map(|p| wrapper.convert(api, function, p));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        if let Some(query) = query_for(api, function) {
            wrapper.reserve(function, &arguments, query);
        }
        wrapper.before.push(invocation(function, &arguments));
        wrapper.dummy("integer", Passing::Written, "ierr", "");
        let names: HashSet<_> = wrapper.dummies.iter().map(|(name, _)| name).collect();
        ensure!(names.len() == wrapper.dummies.len(), "two arguments would share a name");
        Ok(wrapper)
    }

    fn reserve(&mut self, function: &Function, arguments: &[String], query: &Function) {
        let mut given = Vec::new();
        for parameter in &query.parameters {
            let shared = function.parameters.iter().position(|p| p.name == parameter.name);
            given.push(shared.map_or_else(|| self.local(parameter), |at| arguments[at].clone()));
        }
        self.before.extend([invocation(query, &given), "call c%reserve(scratch_size_)".into()]);
    }

    fn dummy(&mut self, kind: &str, passing: Passing, name: &str, shape: &str) {
        let intent = if passing == Passing::Written { "inout" } else { "in" };
        self.dummies.push((name.into(), format!("{kind}, intent({intent}) :: {name}{shape}")));
    }

    fn addressed_dummy(&mut self, passing: Passing, name: &str, shape: &str) {
        self.dummy(REAL, passing, name, shape);
        let declaration = self.dummies[self.dummies.len() - 1].1.replace(" ::", ", target ::");
        self.addressed.push((name.into(), declaration));
    }

    fn local(&mut self, variable: &Variable) -> String {
        self.locals.push(format!("{} :: {}_", raw_type(&variable.base), variable.name));
        format!("{}_", variable.name)
    }

    /// Adds the arguments that stand for a parameter, and returns what to pass to the library.
    fn convert(&mut self, api: &Api, function: &Function, parameter: &Variable) -> Result<String> {
        let (name, passing) = (parameter.name.as_str(), parameter.passing);
        let counted =
            |base| function.parameters.iter().find(|p| p.base == base && p.extent == [name]);
        if let Some(text) = counted(Base::Char) {
            return Ok(format!("len({}, c_int64_t) + 1", text.name));
        }
        match &parameter.base {
            Base::Struct(record) if record == "emuq_handle" => {
                self.attach(function);
                Ok("c%h".into())
            }
            _ if !parameter.extent.is_empty() => self.array(api, parameter),
            Base::Char if passing == Passing::Read => {
                self.dummy("character(len=*)", passing, name, "");
                Ok(format!("trim({name})//c_null_char"))
            }
            _ if counted(Base::Void).is_some() => {
                self.dummy("integer", passing, name, "");
                Ok(format!("8*int({name}, c_int64_t)"))
            }
            Base::Int32 | Base::Int64 if passing == Passing::Value => {
                self.dummy(if name == "ticket" { REAL } else { "integer" }, passing, name, "");
                Ok(widened(&parameter.base, name))
            }
            Base::Double => {
                self.dummy(REAL, passing, name, "");
                Ok(name.into())
            }
            _ => {
                let local = self.local(parameter);
                self.spread(api, parameter, passing, &local)?;
                Ok(local)
            }
        }
    }

    fn attach(&mut self, function: &Function) {
        let (name, starts) = (&function.name[5..], |start| function.name[5..].starts_with(start));
        // A query for a call that makes an object has no object yet.
        let sizes_new = name.ends_with("_size") && name.matches('_').count() == 1;
        if !sizes_new && !BLOCKLESS.iter().copied().any(starts) {
            self.addressed_dummy(Passing::Written, "block", "(*)");
            self.dummy("integer", Passing::Value, "lblock", "");
            self.before.push("call attach(c, block, lblock)".into());
        }
    }

    /// Copies between `place` and the plain arguments that stand for it.
    fn spread(&mut self, api: &Api, item: &Variable, passing: Passing, place: &str) -> Result<()> {
        let name = item.name.as_str();
        let opaque = OPAQUE.iter().find(|(record, _)| item.base == Base::Struct((*record).into()));
        let (kind, shape, inward, outward) = match (&item.base, opaque) {
            (_, Some((_, length))) => {
                // A generator is read as well as written.
                if passing == Passing::Written && !place.contains('%') {
                    self.before.push(format!("{place} = transfer({name}, {place})"));
                }
                let outward = format!("transfer({place}, {name})");
                (REAL, format!("({length})"), format!("transfer({name}, {place})"), outward)
            }
            (Base::Struct(record), _) => {
                let fields = &find(api, record)?.fields;
                for field in fields.iter().filter(|field| field.passing == Passing::Value) {
                    self.spread(api, field, passing, &format!("{place}%{}", field.name))?;
                }
                return Ok(());
            }
            _ if name == "scratch_size" => return Ok(()),
            _ if name == "block_size" => {
                self.dummy("integer", passing, "length", "");
                self.after.push(format!("length = narrowed({place}/8)"));
                return Ok(());
            }
            (Base::Double, _) => {
                let shape = item.extent.first().map(|length| format!("({length})"));
                (REAL, shape.unwrap_or_default(), name.into(), place.into())
            }
            _ if name == "ticket" => {
                let inward = widened(&item.base, name);
                (REAL, String::new(), inward, format!("real({place}, c_double)"))
            }
            (Base::Int32, _) => ("integer", String::new(), widened(&item.base, name), place.into()),
            (Base::Int64, _) => {
                ("integer", String::new(), widened(&item.base, name), format!("narrowed({place})"))
            }
            _ => bail!("{name} has no form in FORTRAN 77"),
        };
        self.dummy(kind, passing, name, &shape);
        match passing {
            Passing::Written => self.after.push(format!("{name} = {outward}")),
            _ => self.before.push(format!("{place} = {inward}")),
        }
        Ok(())
    }

    fn heading(&self) -> String {
        format!("{}({})", self.name, names(&self.dummies))
    }

    fn write(&self, out: &mut Source) {
        out.lines(0, ["", &format!("subroutine {}", self.heading())]);
        out.lines(1, ["use emuqf_support", "implicit none"]);
        out.lines(1, self.dummies.iter().map(|(_, declaration)| declaration));
        if self.addressed.is_empty() {
            self.write_body(out, 1);
        } else {
            // An external procedure with a target among its arguments would need an interface.
            let inner = format!("with_targets({})", names(&self.addressed));
            out.line(1, format!("call {inner}"));
            out.line(0, "contains");
            out.line(1, format!("subroutine {inner}"));
            out.lines(2, self.addressed.iter().map(|(_, declaration)| declaration));
            self.write_body(out, 2);
            out.line(1, "end subroutine with_targets");
        }
        out.line(0, format!("end subroutine {}", self.name));
    }

    fn write_body(&self, out: &mut Source, depth: usize) {
        out.line(depth, "type(emuq_c_call), target :: c");
        out.lines(depth, self.locals.iter().chain(&self.before));
        if !self.after.is_empty() {
            out.line(depth, "if (c%ok()) then");
            out.lines(depth + 1, &self.after);
            out.line(depth, "end if");
        }
        out.line(depth, format!("call conclude(c, \"{}\", ierr)", self.name));
    }
}

fn names(arguments: &[(String, String)]) -> String {
    arguments.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
}

fn widened(base: &Base, name: &str) -> String {
    format!("int({name}, c_int{}_t)", if *base == Base::Int32 { 32 } else { 64 })
}

fn find<'a>(api: &'a Api, name: &str) -> Result<&'a Struct> {
    api.structs.iter().find(|item| item.name == name).with_context(|| format!("{name} is unknown"))
}
