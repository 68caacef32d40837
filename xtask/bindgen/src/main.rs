//! Makes an ES module of a compiled WebAssembly one: `jostle2d-bindgen MODULE FOLDER NAME`.
//!
//! It is a package of its own, so that the other chores need not wait for it to compile.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else { bail!("usage: jostle2d-bindgen MODULE FOLDER NAME") };
    // The caller says where the module is. A default path would have bundlers look for a file.
    let mut bindgen = Bindgen::new();
    bindgen.web(true)?.omit_default_module_path(true).remove_name_section(true).remove_producers_section(true);
    bindgen.input_path(module).out_name(name).generate(folder)
}
