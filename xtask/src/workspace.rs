//! What Cargo knows about the workspace.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::{cargo, read};

/// A member of the workspace.
pub(crate) struct Package {
    pub name: String,
    /// Normal and build dependencies, optional ones too.
    pub dependencies: Vec<String>,
    pub test_dependencies: Vec<String>,
}

pub(crate) fn packages() -> Result<Vec<Package>> {
    let metadata: Value = serde_json::from_str(&read(&mut cargo("metadata --format-version 1 --no-deps"))?)?;
    let packages = metadata["packages"].as_array().and_then(|list| list.iter().map(parse_package).collect());
    packages.context("`cargo metadata` printed something unexpected")
}

fn parse_package(package: &Value) -> Option<Package> {
    let name = |entry: &Value| Some(entry["name"].as_str()?.to_owned());
    let (for_tests, others): (Vec<_>, Vec<_>) =
        package["dependencies"].as_array()?.iter().partition(|dependency| dependency["kind"] == "dev");
    Some(Package {
        name: name(package)?,
        dependencies: others.into_iter().map(name).collect::<Option<_>>()?,
        test_dependencies: for_tests.into_iter().map(name).collect::<Option<_>>()?,
    })
}

/// Every crate that a program compiles when it depends on `package` with default features.
///
/// This asks `cargo tree`, because `cargo metadata` would add the features that other members turn on.
pub(crate) fn compiled_with(package: &str) -> Result<Vec<String>> {
    let tree = read(cargo("tree --edges normal,build --prefix none --package").arg(package))?;
    Ok(tree.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect())
}
