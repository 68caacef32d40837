//! What several demos are built from.

use jostle2d::Result;
use jostle2d::gameplay::Group;
use jostle2d::prelude::*;

use crate::script::Sight;
use crate::{Canvas, Color};

/// A world with an endless floor at y = 0.
pub(super) fn with_floor() -> Result<World> {
    let mut world = jostle2d::world().build()?;
    world.add_body(Body::fixed().shape(Shape::plane().friction(0.7)))?;
    Ok(world)
}

/// A box between two corners.
pub(super) fn slab(corner: [Real; 2], opposite: [Real; 2]) -> Shape {
    let area = Aabb::new(corner, opposite);
    Shape::rectangle(area.size().x, area.size().y).position(area.center()).friction(0.7)
}

/// A thin bar with round ends between two points.
pub(super) fn bar(from: [Real; 2], to: [Real; 2]) -> Shape {
    let (from, to) = (Vector::from(from), Vector::from(to));
    let along = to - from;
    Shape::capsule(along.norm(), 0.12).position(from.lerp(&to, 0.5)).angle(along.y.atan2(along.x))
}

pub(super) fn scenery(world: &mut World, shapes: impl IntoIterator<Item = Shape>) -> Result<BodyId> {
    world.add_body(shapes.into_iter().fold(Body::fixed(), Body::shape))
}

/// Walls on the floor, this far to either side.
pub(super) fn walls(world: &mut World, half_width: Real, height: Real) -> Result<BodyId> {
    scenery(world, [-1.0, 1.0].map(|side| slab([side * half_width, 0.0], [side * (half_width + 0.4), height])))
}

/// A dynamic body of one shape.
pub(super) fn loose(shape: Shape, position: impl Into<Vector>, color: Color) -> Body {
    Body::dynamic().position(position).shape(shape).user_data(color.tint())
}

pub(super) fn paint(world: &mut World, group: &Group, color: Color) -> Result<()> {
    group.bodies().iter().try_for_each(|&id| world.body_mut(id).map(|mut body| body.set_user_data(color.tint())))
}

/// Puts a body down somewhere, upright and at rest.
pub(super) fn put_back(world: &mut World, id: BodyId, position: impl Into<Vector>) -> Result<()> {
    let mut body = world.body_mut(id)?;
    body.set_position_and_angle(position, 0.0)?;
    body.set_velocity([0.0, 0.0])?;
    body.set_angular_velocity(0.0)
}

pub(super) fn draw_coins(sight: Sight<'_>, coins: impl Iterator<Item = BodyId>, canvas: &mut dyn Canvas) {
    coins
        .filter_map(|coin| sight.pose(coin))
        .for_each(|coin| canvas.disc(coin.position, 0.17, Color::YELLOW, Color::YELLOW));
}

/// Those of a character that faces the way of -1 or 1, if it is still there.
pub(super) fn draw_eyes(sight: Sight<'_>, hero: BodyId, facing: Real, canvas: &mut dyn Canvas) {
    let Some((hero, pose)) = sight.world.body(hero).zip(sight.pose(hero)) else { return };
    for eye in [-0.02, 0.2].map(|x| pose.to_world([x * facing, 0.5 * hero.aabb().size().y - 0.4])) {
        canvas.disc(eye, 0.09, Color::CHALK, Color::CHALK);
        canvas.disc(eye + Vector::new(0.03 * facing, 0.0), 0.045, Color::BACKGROUND, Color::BACKGROUND);
    }
}

/// The flag at the end of a course, with its pole on a point.
pub(super) fn draw_flag(foot: impl Into<Vector>, canvas: &mut dyn Canvas) {
    let foot = foot.into();
    canvas.line(foot, foot + Vector::new(0.0, 3.0), 0.08 / canvas.pixel(), Color::STEEL);
    for (column, row) in (0..4u8).flat_map(|column| (0..3u8).map(move |row| (column, row))) {
        let corner = foot + Vector::new(0.3 * Real::from(column), 2.1 + 0.3 * Real::from(row));
        let color = if (column + row).is_multiple_of(2) { Color::CHALK } else { Color::GROUND };
        canvas.fill(&Aabb::new(corner, corner.add_scalar(0.3)).corners(), color);
    }
}

/// Whether a body has passed a flag, and not under it.
pub(super) fn has_passed(world: &World, body: BodyId, [x, y]: [Real; 2]) -> bool {
    world.body(body).is_some_and(|body| body.position().x > x && body.position().y > y - 1.0)
}
