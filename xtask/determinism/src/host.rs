//! What differs between a native program and a WebAssembly module, which has no standard output.

pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "an import cannot be declared without it")]
#[link(wasm_import_module = "host")]
// SAFETY: `run.mjs` supplies the function with this signature. It only reads the memory, within its bounds.
unsafe extern "C" {
    safe fn print(text: *const u8, length: usize);
}

#[cfg(target_family = "wasm")]
pub(crate) fn print_line(line: &str) {
    print(line.as_ptr(), line.len());
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn print_line(line: &str) {
    use std::io::Write;

    if writeln!(std::io::stdout(), "{line}").is_err() {
        std::process::exit(1);
    }
}

/// In WebAssembly a panic would otherwise show only as a trap.
pub(crate) fn show_panics() {
    if cfg!(target_family = "wasm") {
        std::panic::set_hook(Box::new(|panic| print_line(&panic.to_string())));
    }
}
