//! `include/emuq.h`: cbindgen's declarations, between a preamble and the size macros.

use anyhow::{Result, anyhow};
use std::fs;
use std::path::Path;

pub fn generate(ffi: &Path) -> Result<String> {
    let mut config =
        cbindgen::Config::from_file(ffi.join("cbindgen.toml")).map_err(|e| anyhow!(e))?;
    let version = format!("\n#define EMUQ_VERSION \"{}\"\n\n", env!("CARGO_PKG_VERSION"));
    config.after_includes = Some(version + fs::read_to_string(ffi.join("sizes.h"))?.trim_end());
    let mut text = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(ffi.join("src/lib.rs"));
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}
