//! `jostle import`: a scene file from a Tiled map or an SVG drawing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use jostle2d::{Body, BodyId, Real, World};
use jostle2d_import::{Level, Object, Units};
use jostle2d_scene::Scene;

use crate::failure::{Failure, tell};
use crate::output_file::OutputFile;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A Tiled map (.tmx) or an SVG drawing (.svg or .svgz)
    file: PathBuf,
    /// The scene file to write, in metres, with y up and the level's lower left corner at the origin
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many of the level's pixels make a metre
    #[arg(long, value_name = "N", default_value_t = 32.0, allow_negative_numbers = true)]
    pixels_per_meter: Real,
}

pub(crate) fn import(options: &Options) -> Result<(), Failure> {
    let Options { file, output, pixels_per_meter } = options;
    if is_same_file(file, output) {
        return Err(Failure::in_file(output, "the scene would replace the level that it is made of"));
    }
    let output = OutputFile::new(output)?;
    let level = Level::open(file, Units::Meters { pixels_per_meter: *pixels_per_meter });
    let level = level.map_err(|error| Failure::BadInput(error.to_string()))?;
    let (world, bodies, markers) = build(&level).map_err(|error| Failure::in_file(file, error))?;

    let all = [&bodies[..], &markers].concat();
    let names = unique_names(&all);
    let scene = Scene::from_named_world(&world, names.iter().map(|(body, name)| (*body, &**name)));
    let scene =
        scene.map_err(|error| Failure::in_file(file, format_args!("no scene can hold this: {}", error.cause())))?;

    for message in level.messages().iter().cloned().chain(losses(&level, &markers)) {
        tell(format_args!("warning: {}: {message}", file.display()));
    }
    output.finish(scene.to_json().as_bytes())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

type Bodies<'a> = Vec<(BodyId, &'a Object)>;

/// The world, with the bodies of the level and those that stand for its markers.
fn build(level: &Level) -> jostle2d::Result<(World, Bodies<'_>, Bodies<'_>)> {
    let mut world = jostle2d::world().build()?;
    level.add_to(&mut world)?;
    let bodies: Bodies<'_> = level.bodies(&world).collect();
    let placed: HashSet<_> = bodies.iter().map(|&(_, object)| std::ptr::from_ref(object)).collect();
    let mut markers = Vec::new();
    for object in level.objects().iter().filter(|&object| !placed.contains(&std::ptr::from_ref(object))) {
        markers.push((world.add_body(Body::fixed().position(object.position).angle(object.angle))?, object));
    }
    Ok((world, bodies, markers))
}

/// The first body of a name keeps it, and later ones get a number that makes no name of the level's.
fn unique_names(bodies: &[(BodyId, &Object)]) -> Vec<(BodyId, String)> {
    let given: HashSet<&str> = bodies.iter().map(|(_, object)| &*object.name).collect();
    let mut counts = HashMap::new();
    let mut unique = |name: &'_ str| {
        let count = counts.entry(name.to_owned()).or_insert(0);
        loop {
            *count += 1;
            let candidate = if *count == 1 { name.to_owned() } else { format!("{name} {count}") };
            if *count == 1 || !given.contains(&*candidate) {
                return candidate;
            }
        }
    };
    let named = bodies.iter().filter(|(_, object)| !object.name.is_empty());
    named.map(|&(body, object)| (body, unique(&object.name))).collect()
}

/// What a game could use, but a scene has no place for.
fn losses(level: &Level, markers: &[(BodyId, &Object)]) -> Vec<String> {
    let classes = level.objects().iter().map(|object| &*object.class).filter(|class| !class.is_empty());
    let lists: [(_, BTreeSet<&str>); 3] = [
        (
            "these markers have no outline, and are bodies without shapes",
            markers.iter().map(|(_, object)| &*object.name).collect(),
        ),
        ("a scene has no place for these classes", classes.collect()),
        ("a scene has no place for these properties", level.custom_properties().collect()),
    ];
    lists
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(what, names)| {
            let quoted =
                |name: &&str| if name.is_empty() { "those without a name".to_owned() } else { format!("{name:?}") };
            format!("{what}: {}", names.iter().map(quoted).collect::<Vec<_>>().join(", "))
        })
        .collect()
}
