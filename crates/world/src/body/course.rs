//! Kinematic bodies that are told where to be, rather than how fast to go.

use std::f64::consts::TAU;

use jostle2d_base::{Result, finite, finite_vector, persist, require};
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Position, Real, Vector, max};

use super::{Bodies, BodyMut};
use crate::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Course {
    pub(crate) origin: Position,
    pub(crate) angle: f64,
    /// In how many steps it is to be there, once a frame's time has told. With none left, it has only to stop.
    steps: Option<Real>,
}

persist!(Course { origin, angle, steps });

impl BodyMut<'_> {
    /// Has a kinematic body travel to a pose over the next [`step`](World::step) or [`advance`](World::advance), and
    /// stop there. Unlike a teleport, that carries its riders and pushes what is in its way. It turns the shorter way.
    ///
    /// # Errors
    ///
    /// If the body is not kinematic, or the position or the angle is not finite.
    pub fn move_to(&mut self, position: impl Into<Vector>, angle: Real) -> Result<()> {
        let state = &self.world.bodies.states[self.slot as usize];
        require(state.body_type == BodyType::Kinematic, "a body that is moved to a pose", "must be kinematic")?;
        let (origin, turn) =
            (finite_vector("position", position)?.into(), f64::from(finite("angle", angle)?) - state.angle());
        let course = Course { origin, angle: state.angle() + (turn - TAU * (turn / TAU).round()), steps: None };
        self.world.bodies.courses.insert(self.slot, course);
        Ok(())
    }
}

impl Bodies {
    /// Has each new course end with the frame, which is this many steps ahead. Were it to end with the frame's last whole
    /// step, its speed would jump from frame to frame, and shake the riders off.
    pub(crate) fn time_courses(&mut self, steps: Real) {
        self.courses.retain(|_, course| {
            course.steps = course.steps.or(Some(steps).filter(|&steps| steps > 0.0));
            true
        });
    }
}

impl World {
    /// Before a step: gives each such body its velocity.
    pub(crate) fn follow_courses(&mut self) {
        let mut courses = std::mem::take(&mut self.bodies.courses);
        courses.retain(|body, course| {
            let (state, steps) = (&self.bodies.states[body as usize], course.steps.unwrap_or(1.0));
            let time = self.settings.dt * max(steps, 1.0);
            let way = (course.origin - state.center, (course.angle - state.angle()) as Real);
            let wanted = if steps > 0.0 { (way.0 / time, way.1 / time) } else { Default::default() };
            let is_free = self.bodies.records[body].is_enabled && !self.bodies.records[body].is_frozen;
            // A body that is told to stay where it is should be able to sleep.
            if is_free && wanted != (state.velocity, state.angular_velocity) {
                BodyMut::new(self, body).edit_velocities(|both| *both = wanted);
            }
            course.steps = is_free.then_some(steps - 1.0);
            !is_free || steps > 0.0
        });
        self.bodies.courses = courses;
    }
}
