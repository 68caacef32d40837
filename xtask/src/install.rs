//! Installs and uses the last commit as a stranger would, in a temporary folder outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::{cargo, program, read, run};
use crate::workspace::{self, Folders, Package};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

const GAME: &str = r#"use jostle2d::prelude::*;

fn main() -> jostle2d::Result<()> {
    let mut world = jostle2d::world().build()?;
    world.add_body(Body::fixed().shape(Shape::plane()))?;
    let ball = world.add_body(Body::dynamic().position([0.0, 10.0]).shape(Shape::circle(1.0)))?;
    (0..300).for_each(|_| world.step());
    assert!((world.body(ball).unwrap().position().y - 1.0).abs() < 0.01, "the ball should lie on the ground");
    println!("{:016x}", world.state_hash());
    Ok(())
}
"#;

/// A folder that is removed when dropped.
struct Scratch(PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// With `is_quick`, the command is installed unoptimised, which saves most of the time.
pub(crate) fn check(is_quick: bool) -> Result<()> {
    let changes = read(&mut program("git", "status --porcelain --untracked-files=no"))?;
    ensure!(changes.is_empty(), "commit your changes first, since an install from git would not see them:\n{changes}");
    let url = format!("file://{}", Folders::find()?.root.display());
    let commit = read(&mut program("git", "rev-parse HEAD"))?.trim().to_owned();

    let folder = std::env::temp_dir().join(format!("jostle2d-install-{}", std::process::id()));
    fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let scratch = Scratch(folder);

    let patches = scratch.unpack_crates()?;
    let libraries = workspace::packages()?.into_iter().filter(|package| package.is_published && package.has_library);
    let names: Vec<_> = libraries.map(|package| package.name).collect();
    // The game depends on every published library, so that each must build from where it came.
    let needs = |source: &str| names.iter().map(|name| format!("{name} = {source}\n")).collect::<String>();
    let packaged = scratch.play("packaged", &(needs(concat!('"', env!("CARGO_PKG_VERSION"), '"')) + &patches))?;
    let cloned = scratch.play("cloned", &needs(&format!("{{ git = {url:?}, rev = {commit:?} }}")))?;
    ensure!(packaged == cloned, "the game ends on {packaged} with the packaged crates, and on {cloned} from git");

    let mut install = scratch.cargo("install jostle2d-cli --root installed");
    run(install.args(["--git", &url, "--rev", &commit]).args(is_quick.then_some("--debug")))?;
    scratch.try_command()?;
    eprintln!("The command installs and renders, and a game ends on {cloned} from git and from the packaged crates.");
    Ok(())
}

impl Scratch {
    /// All builds share one target folder and one debug profile, so that the dependencies compile once.
    fn cargo(&self, arguments: &str) -> Command {
        let mut command = cargo(arguments);
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.join("target"));
        command
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "0")
            .env("CARGO_INCREMENTAL", "0");
        command
    }

    /// Returns the part of a manifest that puts the unpacked crates in the place of published ones.
    fn unpack_crates(&self) -> Result<String> {
        run(cargo("package --workspace --no-verify --target-dir").arg(self.0.join("target")))?;
        let mut patches = "[patch.crates-io]\n".to_owned();
        for Package { name, .. } in workspace::packages()?.iter().filter(|package| package.is_published) {
            let stem = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
            read(program("tar", "-xzf").arg(format!("target/package/{stem}.crate")).current_dir(&self.0))?;
            for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
                ensure!(self.0.join(&stem).join(file).is_file(), "the package {name} has no {file}");
            }
            patches += &format!("{name} = {{ path = \"../{stem}\" }}\n");
        }
        Ok(patches)
    }

    /// Makes a fresh project with these dependencies, runs it, and returns what it prints.
    fn play(&self, name: &str, dependencies: &str) -> Result<String> {
        let project = self.0.join(name);
        fs::create_dir_all(project.join("src"))?;
        let heading = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n");
        fs::write(project.join("Cargo.toml"), heading + dependencies)?;
        fs::write(project.join("src/main.rs"), GAME)?;
        eprintln!("Building a fresh game on the {name} crates.");
        Ok(read(self.cargo("run").current_dir(project))?.trim().to_owned())
    }

    fn try_command(&self) -> Result<()> {
        let jostle = |arguments| read(program(self.0.join("installed/bin/jostle"), arguments).current_dir(&self.0));
        ensure!(jostle("demos")?.lines().any(|line| line.starts_with("pyramid ")), "`jostle demos` lacks the pyramid");
        ensure!(jostle("run pyramid --steps 30")?.contains("30 steps"), "`jostle run` did not report its steps");
        jostle("render pyramid --steps 30 -o pyramid.png")?;
        ensure!(is_png(&self.0.join("pyramid.png")), "`jostle render` made no PNG");
        Ok(())
    }
}

fn is_png(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes.starts_with(PNG_SIGNATURE))
}
