//! Finds joints by how they are drawn.

use jostle2d::gameplay::GroundFriction;
use jostle2d::prelude::*;
use jostle2d::{ConstraintRef, DebugDraw, DrawLayers, DrawStyle, DrawSubject};

use crate::tools::{Pointer, REACH};

/// The lines of joints, and their pins as lines of no length.
#[derive(Default)]
struct Marks(Vec<(ConstraintId, Vector, Vector)>);

impl DebugDraw for Marks {
    fn line(&mut self, from: Vector, to: Vector, style: DrawStyle) {
        self.0.extend(style.constraint.map(|joint| (joint, from, to)));
    }
}

fn marks_in(world: &World, area: Aabb) -> Vec<(ConstraintId, Vector, Vector)> {
    let mut marks = Marks::default();
    world.debug_draw_at(1.0, &mut marks, area, DrawLayers::CONSTRAINTS);
    draw_unanchored(world, 1.0, &mut marks);
    marks.0
}

/// Gears and coils hold only angles, so the engine has no places to draw them at. This draws them between their bodies.
pub(crate) fn draw_unanchored(world: &World, alpha: Real, renderer: &mut impl DebugDraw) {
    for joint in
        world.constraints().filter(|joint| joint.get::<Gear>().is_some() || joint.get::<RotationalSpring>().is_some())
    {
        let center = |id| world.body(id).map(|body| body.pose_at(alpha).to_world(body.local_center_of_mass()));
        let (Some(b), mut style) = (center(joint.body_b()), DrawStyle::from(DrawSubject::Constraint)) else { continue };
        let a = joint.body_a().and_then(center).unwrap_or(b);
        style.constraint = Some(joint.id());
        renderer.line(a, b, style);
        renderer.point(a.lerp(&b, 0.5), style);
    }
}

/// Whether its lines stand for something that spans a gap. Those of the others only lead to their pins.
fn is_cord(joint: ConstraintRef<'_>) -> bool {
    [
        joint.get::<Distance>().is_some(),
        joint.get::<LinearSpring>().is_some(),
        joint.get::<Pulley>().is_some(),
        joint.get::<Cable>().is_some(),
    ]
    .contains(&true)
}

/// The joint under the pointer. Over a body only pins count, or the body could hardly be picked.
pub(crate) fn joint_at(world: &World, Pointer { at, pixel }: Pointer, is_over_body: bool) -> Option<ConstraintId> {
    let mut marks = marks_in(world, Aabb::new(at, at).padded(REACH * pixel));
    // Friction with the table is no joint to the eye, and it sits just where a ball is clicked.
    marks.retain(|&(joint, ..)| world.constraint(joint).is_some_and(|joint| joint.get::<GroundFriction>().is_none()));
    let distances = marks.into_iter().filter(|(_, from, to)| from == to || !is_over_body).map(|(joint, from, to)| {
        let share = (at - from).dot(&(to - from)) / (to - from).norm_squared().max(Real::MIN_POSITIVE);
        (joint, (from.lerp(&to, share.clamp(0.0, 1.0)) - at).norm())
    });
    distances
        .filter(|&(_, distance)| distance <= REACH * pixel)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(joint, _)| joint)
}

/// The ropes, rods, springs and cables that a stroke crosses.
pub(crate) fn cords_across(world: &World, start: Vector, end: Vector) -> Vec<ConstraintId> {
    let parts = |[a, b]: [Vector; 2], [c, d]: [Vector; 2]| (b - a).perp(&(c - a)) * (b - a).perp(&(d - a)) <= 0.0;
    let marks = marks_in(world, Aabb::new(start, end)).into_iter();
    let crossed =
        marks.filter(|&(_, from, to)| from != to && parts([start, end], [from, to]) && parts([from, to], [start, end]));
    crossed.map(|(joint, ..)| joint).filter(|&joint| world.constraint(joint).is_some_and(is_cord)).collect()
}
