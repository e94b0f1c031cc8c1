//! The arguments that stand for an array.

use super::{REAL, Wrapper, find};
use crate::api::{Api, Base, Passing, Variable};
use crate::fortran::raw_type;
use anyhow::{Result, bail};

impl Wrapper {
    pub(super) fn array(&mut self, api: &Api, array: &Variable) -> Result<String> {
        let (name, passing, length) = (&array.name, array.passing, array.extent.join("*"));
        if array.optional {
            self.dummy("logical", Passing::Value, &format!("has_{name}"), "");
        }
        let mut passed = format!("{name}_");
        let copy = format!("{}, allocatable, target :: {passed}(:)", raw_type(&array.base));
        match &array.base {
            Base::Void => {
                self.addressed_dummy(passing, name, "(*)");
                return Ok(format!("c_loc({name})"));
            }
            Base::Char if passing == Passing::Written => {
                self.dummy("character(len=*)", passing, name, "");
                self.locals.push(format!("character(len=len({name}) + 1) :: {passed}"));
                self.after.push(format!("{name} = {passed}(:index({passed}, c_null_char) - 1)"));
            }
            Base::Double if array.optional => {
                self.addressed_dummy(passing, name, "(*)");
                passed = format!("merge(c_loc({name}), c_null_ptr, has_{name})");
            }
            Base::Double => {
                self.dummy(REAL, passing, name, "(*)");
                passed.clone_from(name);
            }
            Base::Int32 | Base::Int64 => {
                self.dummy("integer", passing, name, "(*)");
                self.locals.push(copy);
                self.before.push(format!("allocate({passed}({length}))"));
                if passing == Passing::Written {
                    self.before.push(format!("{passed} = 0"));
                    self.after.push(format!("{name}(:{length}) = int({passed})"));
                } else if array.optional {
                    self.before.push(format!("if (has_{name}) {passed} = {name}(:{length})"));
                    passed = format!("merge(c_loc({passed}), c_null_ptr, has_{name})");
                } else {
                    self.before.push(format!("{passed} = {name}(:{length})"));
                }
            }
            Base::Struct(record) if record == "emuq_dist" => {
                self.dummy("integer", passing, &format!("{name}_family"), "(*)");
                self.dummy(REAL, passing, &format!("{name}_parameters"), "(4, *)");
                self.locals.push(copy);
                if passing == Passing::Written {
                    self.before.push(format!("allocate({passed}({length}))"));
                    let fields = format!("{name}_family, {name}_parameters");
                    self.after.push(format!("call scatter_dists({passed}, {fields})"));
                    return Ok(passed);
                }
                let n =
                    if array.optional { format!("merge({length}, 0, has_{name})") } else { length };
                let fields = format!("{name}_family, {name}_parameters");
                self.before.push(format!("call gather_dists({n}, {fields}, {passed})"));
                if array.optional {
                    passed = format!("merge(c_loc({passed}(1)), c_null_ptr, has_{name})");
                }
            }
            Base::Struct(record) if record == "emuq_target" => {
                let fields = ["observed", "observation_variance", "discrepancy_variance"];
                self.addressed_dummy(passing, "blocks", "(*)");
                self.dummy("integer", passing, "lblock", "");
                fields.iter().for_each(|field| self.dummy(REAL, passing, field, "(*)"));
                self.locals.push(copy);
                let fields = fields.join(", ");
                self.before.push(format!(
                    "call gather_targets(c, {length}, blocks, lblock, {fields}, {passed})"
                ));
            }
            Base::Struct(record) if !array.optional => {
                self.locals.push(copy);
                self.before.push(format!("allocate({passed}({length}))"));
                for Variable { name: field, base, .. } in &find(api, record)?.fields {
                    let (kind, cast) =
                        if *base == Base::Double { (REAL, "") } else { ("integer", "int") };
                    self.dummy(kind, passing, &format!("{name}_{field}"), "(*)");
                    let (own, inner) =
                        (format!("{name}_{field}(:{length})"), format!("{passed}%{field}"));
                    match passing {
                        Passing::Written => self.after.push(format!("{own} = {cast}({inner})")),
                        _ => self.before.push(format!("{inner} = {own}")),
                    }
                }
            }
            _ => bail!("the array {name} has no form in FORTRAN 77"),
        }
        Ok(passed)
    }
}
