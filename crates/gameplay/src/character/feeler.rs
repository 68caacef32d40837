//! Asks the world what a character would run into.

use std::cell::Cell;

use jostle2d_base::{BodyId, Result, persist};
use jostle2d_collision::{Filter, Hit, Query};
use jostle2d_geometry::{Form, Ray};
use jostle2d_math::{Pose, Real, Rotation, Vector, angle_between, max, min};
use jostle2d_world::{BodyRef, ShapeRef, World};

use super::Touch;
use super::bridges::cast_at_links;
use super::figure::Figure;

/// In skins. A cast looks this much farther than it goes, to keep its distance from what it nears at a slant.
const LOOK_AHEAD: Real = 4.0;

/// In skins: the most that a cast says to go back. A surface that is met at a graze would otherwise ask for any length.
const BACK_OFF: Real = 3.0;

/// In skins. A character whose middle is through a one-sided chain is lifted by this much in a step, to stand on it.
const SURFACING: Real = 8.0;

/// The cosine of 60°. A one-way shape blocks only with the part of its outline that faces its way by this much.
const FACING: Real = 0.5;

/// What a contact would be like, by the contact materials and the game's hooks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Surface {
    pub(super) friction: Real,
    pub(super) velocity: Real,
}

persist!(Surface { friction, velocity });

/// Gives the surface for a touch at a gap, or none if the hooks let the character through.
pub(super) type Preview<'a> = dyn Fn(&Touch, Real) -> Option<Surface> + 'a;

/// What ends a cast.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub(super) touch: Touch,
    /// How far the character can go and keep its skin. It is negative if it is too near already.
    pub(super) travel: Real,
}

pub(super) struct Feeler<'a> {
    pub(super) world: &'a World,
    figure: &'a Figure,
    body: BodyId,
    own_links: &'a [BodyId],
    pub(super) preview: &'a Preview<'a>,
    /// Its own shape may give way, and so may all that it meets.
    is_doubtful: bool,
    filter: Filter,
    /// Where the step starts. Places are given as shifts from here, so that small ones add up far from the origin.
    pub(super) start: Vector,
    up: Vector,
    upright: Rotation,
    /// Whether one-way platforms are no floor for now.
    pub(super) is_dropping: bool,
}

impl<'a> Feeler<'a> {
    pub(super) fn new(
        world: &'a World,
        body: BodyRef<'_>,
        figure: &'a Figure,
        up: Vector,
        own_links: &'a [BodyId],
        preview: &'a Preview<'a>,
    ) -> Self {
        let (filter, is_doubtful) =
            body.shapes().next().map(|shape| (shape.filter(), may_give_way(shape))).unwrap_or_default();
        let upright = Rotation::new(angle_between(Vector::y() * up.y.signum(), up));
        Self {
            world,
            figure,
            body: body.id(),
            own_links,
            preview,
            is_doubtful,
            filter,
            start: body.position(),
            up,
            upright,
            is_dropping: false,
        }
    }

    fn query<F: Fn(ShapeRef<'_>) -> bool>(&self, wanted: F) -> Query<'a, World, impl Fn(ShapeRef<'a>) -> bool> {
        self.world.query().filter(self.filter).excluding(self.body).only(move |shape: ShapeRef<'a>| {
            let other = shape.body().id();
            self.world.collision_between(self.body, other) == Ok(true)
                && self.own_links.binary_search(&other).is_err()
                && wanted(shape)
        })
    }

    fn pose(&self, shift: Vector) -> Pose {
        Pose { position: self.start + shift, rotation: self.upright * Rotation::new(self.figure.core_angle) }
    }

    /// The first of the `wanted` shapes, or of the links that bear, to keep the character from going from `shift` by all of
    /// `way`.
    pub(super) fn cast(&self, shift: Vector, way: Vector, wanted: &Wanted<'_>) -> Result<Option<Stop>> {
        let links = self.world.query_particles().filter(self.filter);
        let link =
            cast_at_links(self.world, links, (&self.figure.core, self.pose(shift)), way, self.up, self.figure.skin)?;
        let shape = self.cast_at_shapes(shift, way, wanted)?;
        Ok(shape.filter(|shape| link.is_none_or(|link| shape.travel <= link.travel)).or(link))
    }

    pub(super) fn cast_at_shapes(&self, shift: Vector, way: Vector, wanted: &Wanted<'_>) -> Result<Option<Stop>> {
        let (length, skin) = (way.norm(), self.figure.skin);
        if length == 0.0 {
            return Ok(None);
        }
        let along = way / length;
        let reach = along * (length + LOOK_AHEAD * skin);
        let stop = |hit: Hit| {
            let closing = -hit.normal.dot(&along);
            let is_half_through = hit.distance == 0.0 && self.world.shape(hit.shape).is_some_and(is_passable);
            let travel =
                if is_half_through { -SURFACING * skin } else { max(hit.distance - skin / closing, -BACK_OFF * skin) };
            let stop = Stop { touch: touch(&hit), travel };
            (closing > 0.0 && stop.travel < length).then_some(stop)
        };

        // What may let the character through needs a look at every hit, and not only at the first.
        let saw_doubtful = Cell::new(false);
        let is_solid = |shape: ShapeRef<'_>| {
            let is_doubtful = shape.one_way().is_some() || self.is_doubtful || may_give_way(shape);
            saw_doubtful.set(saw_doubtful.get() || is_doubtful);
            !is_doubtful && wanted(shape)
        };
        let mut first = self.query(is_solid).cast_shape(&self.figure.core, self.pose(shift), reach)?.and_then(stop);
        if !saw_doubtful.get() {
            return Ok(first);
        }
        let sole_pose =
            Pose { position: self.start + shift - self.up * self.figure.sole_depth, rotation: self.upright };
        for (is_floor, geometry, pose) in
            [(true, &self.figure.sole, sole_pose), (false, &self.figure.core, self.pose(shift))]
        {
            if is_floor && self.is_dropping {
                continue;
            }
            let is_kind = |shape: ShapeRef<'_>| {
                let is_doubtful = !is_floor && (self.is_doubtful || may_give_way(shape));
                blocking_side(shape).map_or(is_doubtful, |side| (side.dot(&self.up) > FACING) == is_floor)
                    && wanted(shape)
            };
            let hits = self.query(is_kind).cast_shape_all(geometry, pose, reach)?;
            for stop in hits.into_iter().filter(|hit| self.blocks(hit)).filter_map(stop) {
                first = first.filter(|first| first.travel <= stop.travel).or(Some(stop));
            }
        }
        Ok(first)
    }

    /// Whether the hooks let a hit count, and on a one-way shape, whether it came from outside and from the blocking side.
    fn blocks(&self, hit: &Hit) -> bool {
        let side = self.world.shape(hit.shape).and_then(blocking_side);
        side.is_none_or(|side| hit.distance > 0.0 && side.dot(&hit.normal) > FACING) && self.is_allowed(hit)
    }

    fn is_allowed(&self, hit: &Hit) -> bool {
        let is_asked = self.is_doubtful || self.world.shape(hit.shape).is_some_and(may_give_way);
        !is_asked || (self.preview)(&touch(hit), min(hit.distance, 0.0)).is_some()
    }

    /// As much of `way` as the character can go from `shift` in a straight line.
    pub(super) fn clear_way(&self, shift: Vector, way: Vector, wanted: &Wanted<'_>) -> Result<Vector> {
        Ok(self.cast(shift, way, wanted)?.map_or(way, |stop| way.normalize() * max(stop.travel, 0.0)))
    }

    /// The `wanted` shapes within `margin` of the core.
    pub(super) fn near(&self, shift: Vector, margin: Real, wanted: &Wanted<'_>) -> Result<Vec<Hit>> {
        let mut hits = self.query(wanted).overlapping(&self.figure.core, self.pose(shift), margin)?;
        hits.retain(|hit| self.is_allowed(hit));
        Ok(hits)
    }

    /// The normal of the top of what was touched, just beyond the point of contact. At the edge of a step that is level,
    /// although the contact is not.
    pub(super) fn top_normal(&self, touch: &Touch) -> Result<Option<Vector>> {
        let (skin, sideways) = (self.figure.skin, touch.normal - self.up * touch.normal.dot(&self.up));
        let Some(inward) = crate::support::direction(-sideways) else { return Ok(None) };
        let ray = Ray::new(touch.point + (inward + self.up * 4.0) * skin, -self.up).max_distance(8.0 * skin);
        let is_near = |shape: ShapeRef<'_>| shape.one_way().is_none() || shape.id() == touch.shape;
        Ok(self.query(is_near).cast_ray(ray)?.filter(|hit| hit.distance > 0.0).map(|hit| hit.normal))
    }
}

/// Picks the shapes that a cast is to heed.
pub(super) type Wanted<'a> = dyn Fn(ShapeRef<'_>) -> bool + 'a;

pub(super) fn everything(_: ShapeRef<'_>) -> bool {
    true
}

/// Whether the shape may be entered from some side, so that being within it is no fault.
pub(super) fn is_passable(shape: ShapeRef<'_>) -> bool {
    shape.one_way().is_some() || matches!(shape.geometry().form(), Form::Chain { one_sided: true, .. })
}

pub(super) fn touch(hit: &Hit) -> Touch {
    Touch { shape: hit.shape, body: hit.body, link: None, point: hit.point, normal: hit.normal }
}

/// Whether hooks or a broken contact may let the character through.
fn may_give_way(shape: ShapeRef<'_>) -> bool {
    shape.is_hooked() || shape.break_impulse().is_finite()
}

fn blocking_side(shape: ShapeRef<'_>) -> Option<Vector> {
    shape.one_way().map(|side| shape.pose().rotation * side)
}
