//! The standard scenes, their measures and the solver suite, through the public API.

mod files;
mod measures;
mod suite;

use jostle2d_testkit::scenes::{self, Workload};
use serde_json::Value;

fn build(name: &str, size: u32) -> Workload {
    scenes::find(name).expect("a standard scene").build(size)
}

/// One of the lists at the top of the scene file.
fn entries(workload: &Workload, key: &str) -> Vec<Value> {
    let mut file: Value = serde_json::from_str(workload.json()).expect("valid JSON");
    serde_json::from_value(file[key].take()).expect("a list")
}
