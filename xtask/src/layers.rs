//! The rule that a crate depends only on lower layers. Dev-dependencies are exempt.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::workspace::{self, Package};

/// A crate, and the earlier ones that it stands on. It may depend on those and on all that they stand on.
type Layer = (&'static str, &'static [&'static str]);

/// Every member of the workspace, lowest first, without the prefix `jostle2d-`.
const LAYERS: &[Layer] = &[
    ("base", &[]),
    ("math", &["base"]),
    ("parallel", &["math"]),
    ("geometry", &["math"]),
    ("collision", &["geometry", "parallel"]),
    ("dynamics", &["math", "parallel"]),
    ("solver-soft", &["dynamics"]),
    ("solver-direct", &["dynamics"]),
    ("solver-spook", &["dynamics"]),
    ("constraints", &["dynamics"]),
    ("particles", &["collision", "dynamics"]),
    ("world", &["constraints", "particles"]),
    ("gameplay", &["world"]),
    ("import", &["world"]),
    ("scene", &["gameplay", "solver-direct", "solver-soft", "solver-spook"]),
    ("testkit", &["scene"]),
    ("jostle2d", &["gameplay", "solver-direct", "solver-soft", "solver-spook"]),
    ("bevy", &["jostle2d"]),
    ("js", &["jostle2d", "scene"]),
    ("demos", &[]),
    ("games", &["import", "jostle2d"]),
    ("output", &[]),
    ("cli", &["demos", "import", "jostle2d", "output", "testkit"]),
    ("sandbox", &["demos", "games", "output", "testkit"]),
    ("playground", &["sandbox"]),
    ("examples", &["games", "scene"]),
    ("benches", &["jostle2d", "testkit"]),
    ("prober", &["jostle2d", "scene"]),
    ("race", &["testkit"]),
    ("determinism", &["jostle2d"]),
    ("bindgen", &[]),
    ("xtask", &[]),
];

/// A game that depends on the facade compiles no crate whose name has one of these words: GUI, command line, JSON.
const HEAVY_WORDS: &[&str] =
    &["eframe", "egui", "skia", "wgpu", "winit", "clap", "console", "indicatif", "json", "json5"];

pub(crate) fn check() -> Result<()> {
    let packages = workspace::packages()?;
    let mut faults = layer_faults(LAYERS, &packages);
    let heavy: BTreeSet<_> = workspace::compiled_with("jostle2d")?.into_iter().filter(|name| is_heavy(name)).collect();
    faults.extend(heavy.iter().map(|name| format!("the facade's default features pull in {name}")));
    ensure!(faults.is_empty(), "the layers in {} are broken:\n  {}", file!(), faults.join("\n  "));
    eprintln!("The layers of {} crates hold.", packages.len());
    Ok(())
}

fn is_heavy(name: &str) -> bool {
    name.split(['-', '_']).any(|word| HEAVY_WORDS.contains(&word))
}

fn short_name(package: &str) -> &str {
    package.strip_prefix("jostle2d-").unwrap_or(package)
}

fn layer_faults(layers: &[Layer], packages: &[Package]) -> Vec<String> {
    let mut faults = Vec::new();
    let is_member = |name: &str| packages.iter().any(|package| package.name == name);

    let mut below: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for &(name, supports) in layers {
        if !packages.iter().any(|package| short_name(&package.name) == name) {
            faults.push(format!("{name} is listed, but is not in the workspace"));
        }
        let mut allowed = BTreeSet::new();
        for support in supports {
            match below.get(support) {
                Some(lower) => allowed.extend(lower.iter().chain([support])),
                None => faults.push(format!("{name} stands on {support}, which is not listed before it")),
            }
        }
        if below.insert(name, allowed).is_some() {
            faults.push(format!("{name} is listed twice"));
        }
    }

    // Solvers can be swapped only while the world knows none, so no edit of the table may allow it.
    let solvers = below.get("world").into_iter().flatten().filter(|name| name.starts_with("solver-"));
    faults.extend(solvers.map(|solver| format!("world must know no solver, but stands on {solver}")));

    for package in packages {
        let name = short_name(&package.name);
        let Some(allowed) = below.get(name) else {
            faults.push(format!("{name} is not listed: give it a line"));
            continue;
        };
        let siblings = package.dependencies.iter().filter(|other| is_member(other)).map(|other| short_name(other));
        let strays = siblings.filter(|other| !allowed.contains(other));
        faults.extend(strays.map(|other| format!("{name} depends on {other}, which is not below it")));
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &[Layer] = &[("math", &[]), ("solver-soft", &["math"]), ("shapes", &["math"]), ("world", &["shapes"])];

    /// A package for each line of `TABLE`, where only the world has dependencies.
    fn members(world_needs: &[&str]) -> Vec<Package> {
        let package = |&(name, _): &Layer| Package {
            name: format!("jostle2d-{name}"),
            is_published: true,
            has_library: true,
            dependencies: world_needs.iter().filter(|_| name == "world").map(|&other| other.to_owned()).collect(),
            test_dependencies: vec!["jostle2d-solver-soft".to_owned()],
        };
        TABLE.iter().map(package).collect()
    }

    #[test]
    fn lower_layers_outside_crates_and_test_dependencies_are_allowed() {
        assert_eq!(layer_faults(TABLE, &members(&["jostle2d-shapes", "jostle2d-math", "serde"])), [""; 0]);
    }

    #[test]
    fn an_earlier_line_is_not_enough() {
        let faults = layer_faults(TABLE, &members(&["jostle2d-solver-soft"]));
        assert_eq!(faults, ["world depends on solver-soft, which is not below it"]);
    }

    #[test]
    fn the_table_cannot_put_a_solver_under_the_world() {
        let table = [TABLE[0], TABLE[1], ("shapes", &["solver-soft"]), TABLE[3]];
        assert_eq!(layer_faults(&table, &members(&[])), ["world must know no solver, but stands on solver-soft"]);
    }

    #[test]
    fn a_line_may_name_only_earlier_ones() {
        let table = [TABLE[0], TABLE[1], TABLE[3], TABLE[2]];
        assert_eq!(layer_faults(&table, &members(&[])), ["world stands on shapes, which is not listed before it"]);
    }

    #[test]
    fn the_table_lists_exactly_the_members() {
        assert_eq!(layer_faults(&TABLE[..3], &members(&[])), ["world is not listed: give it a line"]);
        assert_eq!(layer_faults(TABLE, &members(&[])[..3]), ["world is listed, but is not in the workspace"]);
        assert_eq!(layer_faults(&[TABLE, &TABLE[..1]].concat(), &members(&[])), ["math is listed twice"]);
    }

    #[test]
    fn heavy_crates_are_known_by_whole_words() {
        assert!(["serde_json", "clap_builder", "tiny-skia", "egui-winit"].into_iter().all(is_heavy));
        assert!(!["serde", "nalgebra", "clapper"].into_iter().any(is_heavy));
    }
}
