//! Runs the dam break on Salva: `salva SCENE SUBSTEPS EVERY` prints what `jostle run SCENE --json --every EVERY` does.
//!
//! Salva takes each step whole, so the race says into how many parts to cut it. Its walls are rows of points.

use std::error::Error;
use std::time::Instant;

use salva2d::LiquidWorld;
use salva2d::math::Vector;
use salva2d::object::interaction_groups::InteractionGroups;
use salva2d::object::{Boundary, Fluid};
use salva2d::solver::{ArtificialViscosity, DFSPHSolver};
use serde_json::{Value, json};

/// Salva gives a point 0.8 of its square. So that the column is as full as ours, its points are this much larger.
const SWELLING: f32 = 1.118;

/// As in Salva's own examples: the support in spacings, and the viscosity.
const SMOOTHING: f32 = 2.0;
const VISCOSITY: f32 = 0.5;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, scene, substeps, every] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: salva SCENE SUBSTEPS EVERY".into());
    };
    let (scene, substeps, every): (Value, u16, u64) =
        (serde_json::from_slice(&std::fs::read(scene)?)?, substeps.parse()?, every.parse()?);
    let vectors = |list: &Value| -> Result<Vec<Vector<f32>>, serde_json::Error> {
        Ok(serde_json::from_value::<Vec<[f32; 2]>>(list.clone())?.into_iter().map(Vector::from).collect())
    };
    let radius = scene["particles"][0]["radius"].as_f64().ok_or("no radius")? as f32;
    let steps = scene["world"]["steps"].as_u64().ok_or("no steps")?;

    let solver: DFSPHSolver = DFSPHSolver::new();
    let mut world = LiquidWorld::new(solver, radius, SMOOTHING, 1.0);
    let points = vectors(&scene["particles"][0]["points"])?;
    let mut fluid = Fluid::new(points, SWELLING * radius, 1000.0, InteractionGroups::default());
    fluid.nonpressure_forces.push(Box::new(ArtificialViscosity::new(VISCOSITY, 0.0)));
    let fluid = world.add_fluid(fluid);
    let wall = |ends: &[Vector<f32>]| {
        let (start, way) = (ends[0], ends[1] - ends[0]);
        let (along, count) = (way.normalize(), (way.norm() / radius) as i32);
        (-1..=count)
            .map(move |index| start + along * (radius * index as f32) + Vector::new(along.y, -along.x) * (1.5 * radius))
    };
    let walls = vectors(&scene["bodies"][0]["shapes"][0]["vertices"])?.windows(2).flat_map(wall).collect();
    world.add_boundary(Boundary::new(walls, InteractionGroups::default()));

    let mut milliseconds = 0.0;
    for step in 1..=steps {
        let start = Instant::now();
        (0..substeps).for_each(|_| world.step(1.0 / (60.0 * f32::from(substeps)), &Vector::new(0.0, -9.82)));
        milliseconds += 1e3 * start.elapsed().as_secs_f64();
        if step % every == 0 {
            let points: Vec<_> = world.fluids()[fluid].positions.iter().map(|point| [point.x, point.y]).collect();
            println!("{}", json!({ "particles": [{ "points": points }] }));
        }
    }
    println!("{}", json!({ "summary": { "steps": steps, "step_ms_total": milliseconds } }));
    Ok(())
}
