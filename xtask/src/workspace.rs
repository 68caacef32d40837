//! What Cargo knows about the workspace.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::{cargo, read};

/// A member of the workspace.
pub(crate) struct Package {
    pub name: String,
    pub is_published: bool,
    pub has_library: bool,
    /// Normal and build dependencies, optional ones too.
    pub dependencies: Vec<String>,
    pub test_dependencies: Vec<String>,
}

pub(crate) struct Folders {
    pub root: PathBuf,
    pub target: PathBuf,
}

impl Folders {
    pub(crate) fn find() -> Result<Self> {
        let metadata = metadata()?;
        let folder = |key: &str| metadata[key].as_str().map(PathBuf::from).context("`cargo metadata` names no folders");
        Ok(Self { root: folder("workspace_root")?, target: folder("target_directory")? })
    }
}

fn metadata() -> Result<Value> {
    Ok(serde_json::from_str(&read(&mut cargo("metadata --format-version 1 --no-deps"))?)?)
}

pub(crate) fn packages() -> Result<Vec<Package>> {
    let metadata = metadata()?;
    let packages = metadata["packages"].as_array().and_then(|list| list.iter().map(parse_package).collect());
    packages.context("`cargo metadata` printed something unexpected")
}

fn parse_package(package: &Value) -> Option<Package> {
    let name = |entry: &Value| Some(entry["name"].as_str()?.to_owned());
    let (for_tests, others): (Vec<_>, Vec<_>) =
        package["dependencies"].as_array()?.iter().partition(|dependency| dependency["kind"] == "dev");
    Some(Package {
        name: name(package)?,
        is_published: package["publish"].is_null(),
        has_library: package["targets"].as_array()?.iter().any(|target| target["kind"][0] == "lib"),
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
