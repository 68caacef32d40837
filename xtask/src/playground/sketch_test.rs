//! Tries the npm package's example pages in a browser: as plain files, and as Vite builds them.

use std::path::Path;

use anyhow::{Context, Result};

use super::page::{Page, Point, number};
use super::server::Server;
use crate::cargo::run;
use crate::npm::{self, npm};
use crate::workspace::Folders;

/// A page, a drag in it, a number about its `world`, and how far the drag must raise that.
struct Sketch(&'static str, [Point; 2], &'static str, f64);

const SKETCHES: [Sketch; 6] = [
    Sketch("plain", [[400.0, 280.0], [650.0, 100.0]], "world.bodies[36].position.x", 150.0),
    Sketch("p5-chain", [[400.0, 40.0], [200.0, 100.0]], "-world.particleSystems[0].positions()[0]", 150.0),
    Sketch("p5-cloth", [[100.0, 200.0], [400.0, 210.0]], "-world.particleSystems[0].links().length", 3.0),
    Sketch("p5-boxes", [[500.0, 400.0], [560.0, 400.0]], "Math.max(...world.bodies.map((body) => body.id))", 2.0),
    Sketch(
        "pixi",
        [[160.0, 560.0], [161.0, 560.0]],
        "Math.max(...world.bodies.map((body) => Math.abs(body.angle)))",
        0.5,
    ),
    Sketch("worker", [[10.0, 10.0], [20.0, 20.0]], "world.steps", 60.0),
];

/// Leaves a screenshot of each in `folder`.
pub(super) fn run_all(page: &Page, folder: &Path) -> Result<()> {
    npm::install("examples")?;
    run(&mut npm("examples", "run build"))?;
    let server = Server::listen(0)?;
    let (address, root) = (server.address()?, Folders::find()?.root.join("crates/js/examples"));
    std::thread::spawn(move || server.serve(root));
    for (way, prefix) in [("plain", ""), ("vite", "dist/")] {
        for sketch @ Sketch(name, ..) in &SKETCHES {
            let outcome = page.visit(&format!("{address}{prefix}{name}.html")).and_then(|()| sketch.check(page));
            page.0.screenshot(&folder.join(format!("{way}-{name}.png")))?;
            page.check_console().and(outcome).with_context(|| format!("the page {prefix}{name}.html failed"))?;
            eprintln!("{prefix}{name}.html: passed");
        }
    }
    Ok(())
}

impl Sketch {
    fn check(&self, page: &Page) -> Result<()> {
        let &Self(_, [from, to], measure, rise) = self;
        // It reports as the playground does.
        let report = format!("JSON.stringify({{ frame, steps: world.steps, measure: {measure} }})");
        let script = format!(
            "let frame = 0;
            const report = () => {{
                requestAnimationFrame(report);
                frame += 1;
                if (window.world?.steps) window.playground = {report};
            }};
            report();"
        );
        page.0.ask(async |client| client.execute(&script, Vec::new()).await)?;
        let before = number(&page.expect("it runs", |state| number(state, "/steps") > 30.0)?, "/measure");
        page.pull(from, to)?;
        page.expect("the pointer acts", |state| number(state, "/measure") > before + rise)?;
        page.let_go()
    }
}
