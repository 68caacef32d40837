//! A new kind of constraint, written outside the library, that runs on every solver.
//!
//! A hanging rack unwinds a pinion as it falls. The pinion's inertia slows it to g · m / (m + I / r²).

use jostle2d::constraints::{Constraint, Ends, Transform};
use jostle2d::dynamics::{Equation, Goal, Measure, Row, persist};
use jostle2d::prelude::*;
use jostle2d::solvers::{Direct, Soft, Spook};

/// Moves the rack B along a direction of the world as the pinion A turns. Each needs a joint of its own to hold it.
///
/// ```text
/// "mesh"   direction · (x_b − x_a) − radius · θ_a = constant
/// ```
#[derive(Clone, Debug)]
struct RackAndPinion {
    direction: Vector,
    radius: Real,
    constant: Option<Real>,
}

persist!(RackAndPinion { direction, radius, constant });

impl RackAndPinion {
    fn reading(&self, ends: &Ends<'_>) -> Real {
        self.direction.dot(&(ends.b.body.center - ends.a.body.center)) - self.radius * ends.a.body.angle() as Real
    }
}

impl Constraint for RackAndPinion {
    const NAME: &'static str = "rack and pinion";

    fn attach(&mut self, ends: &Ends<'_>) -> jostle2d::Result<()> {
        self.constant = self.constant.or(Some(self.reading(ends)));
        Ok(())
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        // The Jacobian: how the reading changes with each body's velocity, and with its spin.
        let row = Row::new([-self.direction, self.direction], [-self.radius, 0.0], self.reading(ends));
        [Equation::new("mesh", Measure::Raw(row), Goal::Hold(self.constant.unwrap_or_default()))]
    }

    fn is_renewed_each_step(&self) -> bool {
        // A raw row holds its value as of now.
        true
    }

    fn transform(&mut self, change: &Transform) {
        // The teeth mesh anew, wherever the bodies have been put.
        self.direction = Rotation::new(change.similarity.angle) * self.direction;
        (self.radius, self.constant) = (change.length(self.radius), None);
    }
}

fn main() -> jostle2d::Result<()> {
    let builders = [
        World::builder(Soft::default()),
        World::builder(Spook::default()),
        World::builder(Direct::around(Soft::default()).taking_all()),
    ];
    for builder in builders {
        let mut world = builder.gravity([0.0, -10.0]).build()?;
        let pinion = world.add_body(Body::dynamic().mass(6.0).shape(Shape::circle(0.5)))?;
        let rack = world.add_body(Body::dynamic().mass(2.0).position([0.6, 0.0]).shape(Shape::rectangle(0.2, 6.0)))?;
        world.add_constraint(Revolute::at([0.0, 0.0]).to_world(pinion))?;
        world.add_constraint(Prismatic::at([0.6, 0.0], [0.0, 1.0]).to_world(rack))?;
        let teeth = RackAndPinion { direction: Vector::y(), radius: 0.5, constant: None };
        world.add_constraint(teeth.between(pinion, rack))?;

        for _ in 0..60 {
            world.step();
        }
        let (speed, spin) = (world.body(rack).unwrap().velocity().y, world.body(pinion).unwrap().angular_velocity());
        println!(
            "{:<8} after 1 s the rack moves at {speed:.3} m/s and the pinion at {spin:.3} rad/s",
            world.solver_name()
        );
        // A disc's I / r² is half its mass, so the rack falls at 10 · 2 / (2 + 3).
        assert!((speed + 4.0).abs() < 0.01 && (spin + 8.0).abs() < 0.02);
    }
    Ok(())
}
