//! Reading a scene or a saved world from disk, or finding a bundled scene.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jostle2d::{EventKinds, World};
use jostle2d_scene::{Player, Scene};

use crate::demos;
use crate::engine::Engine;
use crate::failure::Failure;

/// 4 GiB, which holds some two million bodies in a heap.
const MOST_SAVED_BYTES: u64 = 1 << 32;

/// Reads a scene, and builds its world.
pub(crate) fn start(path: &Path, engine: &Engine, events: EventKinds) -> Result<(Scene, Player), Failure> {
    let executor = engine.executor()?;
    let scene = read(path)?;
    let player = engine
        .builder(&scene)
        .and_then(|builder| Player::new(&scene, builder.executor(executor).event_kinds(events)))
        .map_err(|error| Failure::in_file(path, error))?;
    Ok((scene, player))
}

/// A file comes before a bundled scene of the same name, so that a new release's scenes cannot hide a user's.
fn read(path: &Path) -> Result<Scene, Failure> {
    let word = path.to_str().filter(|word| !word.contains(|letter| letter == '.' || std::path::is_separator(letter)));
    if let Some(name) = word.filter(|_| !path.exists() || path.is_dir()) {
        let unknown = || format!("cannot read the file, and no bundled scene has this name; {}", demos::hint(name));
        let demo = jostle2d_demos::find(name).ok_or_else(|| Failure::in_file(path, unknown()))?;
        return Scene::from_json(demo.json()).map_err(|error| Failure::in_file(path, error));
    }
    // One byte past the limit is enough for a refusal.
    Scene::from_bytes(&read_bytes(path, Scene::MAX_BYTES as u64 + 1)?).map_err(|error| Failure::in_file(path, error))
}

pub(crate) fn read_saved(path: &Path) -> Result<World, Failure> {
    let refusal = |error| Failure::in_file(path, error);
    if std::fs::metadata(path).is_ok_and(|found| !found.is_file() || found.len() > MOST_SAVED_BYTES) {
        return Err(Failure::in_file(path, "a saved world must be a plain file of at most 4 GiB"));
    }
    jostle2d::loader().load(&read_bytes(path, MOST_SAVED_BYTES)?).map_err(refusal)
}

/// A pipe or a device may never end.
fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
        .map_err(|error| Failure::in_file(path, format_args!("cannot read the file: {error}")))?;
    Ok(bytes)
}
