//! Reading a scene or a saved world from disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jostle2d::World;
use jostle2d_scene::Scene;

use crate::failure::Failure;

/// 4 GiB, which holds some two million bodies in a heap.
const MOST_SAVED_BYTES: u64 = 1 << 32;

pub(crate) fn read(path: &Path) -> Result<Scene, Failure> {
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
