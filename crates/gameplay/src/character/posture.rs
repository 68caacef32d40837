//! Crouching, standing up, and following a body that has been resized.

use jostle2d_base::{BodyId, Error, Result};
use jostle2d_math::{Pose, Position, Real, Vector, min};
use jostle2d_world::{Hooks, World};

use super::feeler::{Feeler, Preview, is_passable};
use super::figure::Figure;
use super::walker::{Walker, with_preview};
use crate::support::find_body;

/// As a share of a height: two that differ by less are the same but for rounding.
const SAME_HEIGHT: Real = 1e-4;

fn is_lower(height: Real, than: Real) -> bool {
    height < than * (1.0 - SAME_HEIGHT)
}

impl Walker {
    pub(super) fn is_crouching(&self) -> bool {
        is_lower(self.size.y, self.settings.height)
    }

    /// Takes the height that is asked for, if there is room, with the feet where they are. Gives the figure for the step.
    pub(super) fn change_posture(&mut self, world: &mut World, hooks: &mut dyn Hooks, id: BodyId) -> Result<Figure> {
        let (body, up) = (find_body(world, id)?, self.up);
        let figure = Figure::of(body)?;
        self.follow_scaling(figure.size());
        let wanted = figure.with_height(min(self.intent.crouch.unwrap_or(Real::MAX), self.settings.height))?;
        let lift = |other: &Figure| up * (other.half_size.y - figure.half_size.y);
        let mut has_room = |other: &Figure| {
            let look = |preview: &Preview<'_>| {
                Feeler::new(world, body, other, up, &self.own_links, preview)
                    .near(lift(other), 0.0, &|shape| !is_passable(shape))
            };
            Ok::<_, Error>(
                !is_lower(figure.size().y, other.size().y) || with_preview(world, body, hooks, look)?.is_empty(),
            )
        };
        let is_due = is_lower(wanted.size().y, figure.size().y)
            || (is_lower(figure.size().y, wanted.size().y) && has_room(&wanted)?);
        self.gait.is_cramped = !has_room(&figure.with_height(self.settings.height)?)?;
        if !is_due {
            return Ok(figure);
        }
        let (shape, lift) = (body.shapes().next().ok_or(Error::not_found("shape"))?.id(), lift(&wanted));
        let place = Position::from_f64(body.precise_position()) + lift;
        let mut shape = world.shape_mut(shape)?;
        shape.set_geometry(wanted.hull()?).and(shape.set_offset(Pose::new([0.0; 2], wanted.core_angle)))?;
        world.body_mut(id)?.set_precise_position(place.to_f64())?;
        self.size = wanted.size();
        Ok(wanted)
    }

    /// Its heights follow an edit of its shape.
    fn follow_scaling(&mut self, size: Vector) {
        if is_lower(size.y, self.size.y) || is_lower(self.size.y, size.y) {
            let (factor, settings) = (size.y / self.size.y, &mut self.settings);
            let heights = [&mut settings.height, &mut settings.step_height, &mut settings.snap_distance];
            heights.into_iter().chain(&mut self.intent.crouch).for_each(|height| *height *= factor);
        }
        self.size = size;
    }
}
