//! Reading a scene from disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jostle2d_scene::Scene;

use crate::failure::Failure;

pub(crate) fn read(path: &Path) -> Result<Scene, Failure> {
    // One byte past the limit is enough for a refusal, and a pipe or a device may never end.
    let most_bytes = Scene::MAX_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
        .map_err(|error| Failure::in_file(path, format_args!("cannot read the file: {error}")))?;
    Scene::from_bytes(&bytes).map_err(|error| Failure::in_file(path, error))
}
