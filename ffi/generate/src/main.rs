//! Writes every generated file. With `--check`, fails instead if any is stale.

mod api;
mod fortran;
mod fortran77;
mod header;
mod table;

use anyhow::{Result, ensure};
use std::path::Path;
use std::{env, fs};

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let header = header::generate(&root.join("ffi"))?;
    let api = api::Api::parse(&header)?;
    let files = [
        ("ffi/fortran/src/generated/header.inc", fortran::declarations(&api)?),
        ("ffi/fortran/src/generated/reports.inc", fortran::conversions(&api)),
        ("ffi/fortran/src/generated/emuqf_calls.f90", fortran77::subroutines(&api)?),
        ("ffi/fortran/include/emuqf.inc", fortran77::include_file(&api)?),
        ("ffi/table/emuq_table.inc", table::generate(&api)?),
        ("include/emuq.h", header),
    ];

    let checking = env::args().any(|argument| argument == "--check");
    for (name, text) in files {
        let fresh = fs::read_to_string(root.join(name)).is_ok_and(|found| found == text);
        ensure!(fresh || !checking, "{name} is stale: run `make generate`");
        if !fresh {
            fs::write(root.join(name), text)?;
        }
    }
    Ok(())
}
