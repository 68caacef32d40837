//! The speed, energy and force of what is picked, over time.

use std::collections::VecDeque;

use jostle2d::prelude::*;
use jostle2d::{BodyRef, ConstraintRef};

use super::Session;
use crate::Subject;

/// In seconds: how far back the plot reaches.
const SPAN: f64 = 5.0;

/// What can be plotted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    /// A body's; or how fast a joint turns, or if it has a length or an axis, how fast it moves along that.
    #[default]
    Speed,
    /// A body's kinetic energy, and its potential one above the origin; or that of a joint's two bodies, and of its spring.
    Energy,
    /// All that acts on a body but gravity; or what a joint bears.
    Force,
}

#[derive(Debug, Default)]
pub(super) struct Plot {
    subject: Option<Subject>,
    /// The time, and each quantity.
    samples: VecDeque<(f64, [Real; 3])>,
    /// A body's velocity before the step that is being taken, or a joint's coordinate as `x`.
    before: Vector,
}

fn energy_of(world: &World, body: BodyRef<'_>) -> Real {
    let potential = -body.mass() * body.gravity_scale() * world.gravity().dot(&body.center_of_mass());
    if body.body_type() == BodyType::Dynamic { body.kinetic_energy() + potential } else { 0.0 }
}

fn coordinate(joint: ConstraintRef<'_>) -> Real {
    let length = joint.translation().or_else(|| joint.get::<LinearSpring>().and(joint.equation_value("spring")));
    length.filter(|_| joint.get::<Wheel>().is_none()).unwrap_or(joint.angle())
}

fn stored_in(joint: ConstraintRef<'_>) -> Real {
    let linear = joint.get::<LinearSpring>().map(|spring| (spring.stiffness, spring.rest_length.unwrap_or_default()));
    let law = linear.or(joint.get::<RotationalSpring>().map(|spring| (spring.stiffness, spring.rest_angle)));
    law.map_or(0.0, |(stiffness, rest)| 0.5 * stiffness * (coordinate(joint) - rest).powi(2))
}

fn state(world: &World, subject: Option<Subject>) -> Option<Vector> {
    match subject? {
        Subject::Body(id) => world.body(id).map(BodyRef::velocity),
        Subject::Joint(id) => world.constraint(id).map(|joint| Vector::new(coordinate(joint), 0.0)),
        _ => None,
    }
}

impl Plot {
    pub(super) fn before_step(&mut self, world: &World, subject: Option<Subject>) {
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.samples.clear();
        }
        self.samples.retain(|&(time, _)| (world.time() - SPAN..=world.time()).contains(&time));
        self.before = state(world, subject).unwrap_or_default();
    }

    pub(super) fn after_step(&mut self, world: &World) {
        let Some(rate) = state(world, self.subject).map(|now| (now - self.before) / world.dt()) else { return };
        let values = match self.subject {
            Some(Subject::Body(id)) => world.body(id).map(|body| {
                let force = body.mass() * (rate - world.gravity() * body.gravity_scale()).norm();
                [
                    body.velocity().norm(),
                    energy_of(world, body),
                    if body.body_type() == BodyType::Dynamic { force } else { 0.0 },
                ]
            }),
            Some(Subject::Joint(id)) => world.constraint(id).map(|joint| {
                let bodies = [joint.body_a(), Some(joint.body_b())].into_iter().filter_map(|id| world.body(id?));
                [
                    rate.x,
                    stored_in(joint) + bodies.map(|body| energy_of(world, body)).sum::<Real>(),
                    joint.reaction_force().norm(),
                ]
            }),
            _ => None,
        };
        self.samples.extend(values.map(|values| (world.time(), values)));
    }
}

impl Session {
    /// The times and the values of the last five seconds in which what is picked has been so.
    pub fn plot(&self, quantity: Quantity) -> impl Iterator<Item = (f64, Real)> + Clone {
        let (is_current, now) = (self.plot.subject == self.subject(), self.world().time());
        let samples = self.plot.samples.iter().filter(move |&&(time, _)| is_current && time <= now);
        samples.map(move |(time, values)| (*time, values[quantity as usize]))
    }
}
