//! Moving, turning and copying a body, with all that is joined to it.

use std::collections::BTreeSet;

use jostle2d::gameplay::Group;
use jostle2d::prelude::*;

use crate::{Canvas, Color, Outcome};

/// In pixels: how far from a body's origin the knob is that turns it, and the knob's width.
const KNOB_DISTANCE: Real = 64.0;
pub(super) const KNOB_WIDTH: Real = 16.0;

/// A body, and the dynamic ones that joints lead to from it.
fn machine(world: &World, first: BodyId) -> Group {
    let (mut bodies, mut joints, mut unvisited) = (BTreeSet::from([first]), BTreeSet::new(), vec![first]);
    while let Some(body) = unvisited.pop().and_then(|id| world.body(id)) {
        for joint in body.constraints() {
            joints.insert(joint.id());
            let ends = joint.body_a().into_iter().chain([joint.body_b()]);
            let is_dynamic = |id: &BodyId| world.body(*id).is_some_and(|end| end.body_type() == BodyType::Dynamic);
            unvisited.extend(ends.filter(is_dynamic).filter(|&id| bodies.insert(id)));
        }
    }
    let mut group = Group::new();
    // The first stays first, so that its copy can be found.
    [first].into_iter().chain(bodies.into_iter().filter(|&id| id != first)).for_each(|id| group.add_body(id));
    joints.into_iter().for_each(|joint| group.add_constraint(joint));
    group
}

/// Anchors on the world go along, so that no joint is left strained.
pub(crate) fn place(world: &mut World, id: BodyId, position: Vector, angle: Real) -> Outcome {
    let (group, body) = (machine(world, id), world.body(id).ok_or("the body has gone")?);
    let (start, turn) = (body.position(), angle - body.angle());
    if turn != 0.0 {
        group.rotate(world, turn, start)?;
    }
    Ok(group.translate(world, position - start)?)
}

/// Puts the copy beside the original, and returns that of the body.
pub(crate) fn copy(world: &mut World, id: BodyId) -> Outcome<BodyId> {
    let group = machine(world, id);
    let width = group.aabb(world).size().x;
    // A plane has no side to put another beside.
    let offset = if width < 1e6 * world.units_per_meter() { 1.1 * width } else { 0.0 };
    let copies = world.add_prefab(&group.prefab(world, Vector::zeros())?, [offset, 0.0], 0.0)?;
    Ok(*copies.bodies.first().ok_or("there is nothing to copy")?)
}

/// Where the knob of a body is.
pub(super) fn knob(pose: Pose, pixel: Real) -> Vector {
    pose.to_world([KNOB_DISTANCE * pixel, 0.0])
}

pub(super) fn draw_knob(pose: Pose, canvas: &mut dyn Canvas) {
    let (knob, pixel) = (knob(pose, canvas.pixel()), canvas.pixel());
    canvas.line(pose.position, knob, 1.0, Color::CHALK.faded(0.6));
    canvas.disc(knob, 0.5 * KNOB_WIDTH * pixel, Color::TEAL, Color::CHALK);
}
