//! Cuts and blasts.

use std::collections::BTreeSet;

use jostle2d::gameplay::{Blade, Explosion};
use jostle2d::prelude::*;

use crate::Outcome;
use crate::joints::marks::cords_across;

/// How fast a blast throws a thing of the median mass at its centre, in radii of the blast a second.
const BLAST_SPEED: Real = 5.0;

/// Says whether it has cut anything.
pub(super) fn cut(world: &mut World, from: Vector, to: Vector) -> Outcome<bool> {
    let mut count = cords_across(world, from, to).into_iter().filter(|&cord| world.remove_constraint(cord)).count();
    for id in world.particle_systems().map(|(id, _)| id).collect::<Vec<_>>() {
        count += cut_particles(world.particles_mut(id)?, from, to)?;
    }
    let whole: BTreeSet<_> = world.bodies().filter(|body| body.shapes().count() == 1).map(|body| body.id()).collect();
    for pieces in Blade::segment(from, to).slice_all(world)? {
        count += 1;
        if pieces.iter().any(|piece| whole.contains(piece)) {
            pieces.into_iter().try_for_each(|piece| fuse(world, piece))?;
        }
    }
    Ok(count > 0)
}

/// A jelly that bursts loses the springs that kept its form, and what is left is its skin.
fn cut_particles(system: &mut Particles, from: Vector, to: Vector) -> Outcome<usize> {
    let rings: Vec<(_, BTreeSet<_>)> =
        system.areas().map(|(id, ring, _)| (id, ring.iter().copied().collect())).collect();
    let count = system.cut(from, to)?;
    for (area, ring) in rings {
        let is_brace = |(_, ends, link): &(_, [_; 2], jostle2d::particles::Link)| {
            !link.collides && ends.iter().all(|end| ring.contains(end))
        };
        if system.enclosed_area(area).is_none() {
            system
                .links()
                .filter(is_brace)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(id, ..)| _ = system.remove_link(id));
        }
    }
    Ok(count)
}

/// A blade leaves convex parts, whose seams would show. This makes one shape of them again.
fn fuse(world: &mut World, id: BodyId) -> Outcome {
    let shapes: Vec<_> = world.body(id).into_iter().flat_map(|body| body.shapes()).collect();
    if shapes.len() > 1
        && let Ok([outline]) =
            <[_; 1]>::try_from(Geometry::union(shapes.iter().map(|shape| (shape.geometry(), shape.offset())))?)
    {
        let fused = shapes[0].to_shape().geometry(outline).position([0.0; 2]).angle(0.0);
        let parts: Vec<_> = shapes.iter().map(|shape| shape.id()).collect();
        world.body_mut(id)?.add_shape(fused)?;
        parts.into_iter().for_each(|part| _ = world.remove_shape(part));
    }
    Ok(())
}

pub(super) fn blast(world: &mut World, center: Vector, radius: Real) -> Outcome {
    let near = world.query().at_point(center, radius)?;
    let of_bodies = near.iter().filter_map(|hit| world.body(hit.body)).map(|body| body.mass());
    // The points of a system that are in reach share one impulse.
    let of_systems = world.particle_systems().map(|(_, system)| {
        system
            .points()
            .filter(|(_, point)| (point.position - center).norm() < radius)
            .map(|(_, point)| point.mass)
            .sum()
    });
    let mut masses: Vec<Real> = of_bodies.chain(of_systems).filter(|mass| mass.is_normal()).collect();
    masses.sort_by(Real::total_cmp);
    let impulse = masses.get(masses.len() / 2).map_or(0.0, |mass| mass * BLAST_SPEED * radius);
    Ok(Explosion::new(center, radius, impulse).apply(world).map(drop)?)
}
