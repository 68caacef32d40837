//! What writing keeps, and what it refuses.

use std::fs;
use std::path::{Path, PathBuf};

use jostle2d_output::{check, write};

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("output").join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    for error in [check(path).unwrap_err(), write(path, b"new").unwrap_err()] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_check_changes_nothing_and_a_write_leaves_only_the_file() {
    let folder = empty_folder("plain");
    let (file, count) = (folder.join("a.json"), || fs::read_dir(&folder).unwrap().count());
    check(&file).unwrap();
    assert_eq!(count(), 0);
    for bytes in [&b"a long first text"[..], b"short", b""] {
        write(&file, bytes).unwrap();
        check(&file).unwrap();
        assert_eq!((&fs::read(&file).unwrap()[..], count()), (bytes, 1));
    }
}

#[test]
fn a_read_only_file_a_folder_and_a_missing_folder_are_refused() {
    let folder = empty_folder("refused");
    let file = folder.join("kept");
    fs::write(&file, "old").unwrap();
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert_refused(&file, "read-only");
    assert_refused(&folder, "not a plain file");
    assert_refused(&folder.join("missing/file"), "os error");
    assert_eq!((fs::read(&file).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn modes_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = empty_folder("modes");
    let (file, link) = (folder.join("file"), folder.join("link"));
    symlink("file", &link).unwrap();
    assert_refused(&link, "a link to a file that does not exist");
    fs::write(&file, "old").unwrap();
    for (mode, path) in [(0o600_u32, &file), (0o640, &link), (0o666, &file), (0o755, &link)] {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        write(path, &mode.to_le_bytes()).unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
        assert!(link.is_symlink() && fs::read(&file).unwrap() == mode.to_le_bytes());
    }
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(&link, "read-only");
}
