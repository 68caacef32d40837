use jostle2d_base::{Result, finite, finite_vector, positive};
use jostle2d_constraints::Distance;
use jostle2d_math::{Real, Rotation, Vector};
use jostle2d_world::{Body, Connect, Shape, World};

use super::{Stuff, assemble, count, made_of_stuff};
use crate::Group;

/// As a share of the radius. As in a real cradle, a hair between the balls lets them trade blows a pair at a time.
const GAP: Real = 0.01;

/// Newton's cradle: elastic balls that hang side by side. They and their cords are listed toward +x.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cradle {
    top: Vector,
    balls: usize,
    radius: Real,
    length: Real,
    lift: Real,
    stuff: Stuff,
}

impl Cradle {
    /// Balls whose centres hang `length` below a bar, the middle of which is at `top`.
    pub fn new(top: impl Into<Vector>, balls: usize, radius: Real, length: Real) -> Self {
        Self { top: top.into(), balls, radius, length, lift: 0.0, stuff: Stuff::default() }
    }

    /// Starts with the first ball drawn back by this angle, in radians.
    pub fn lift_first(self, angle: Real) -> Self {
        Self { lift: angle, ..self }
    }

    /// Adds the balls and their cords to a world, or says what is wrong.
    ///
    /// # Errors
    ///
    /// If a size, a count or a place is out of range. Then nothing is added.
    pub fn add_to(self, world: &mut World) -> Result<Group> {
        finite_vector("top", self.top).and(positive("length", self.length)).and(finite("angle", self.lift))?;
        let (balls, pitch) = (count("balls", self.balls)?, (2.0 + GAP) * positive("radius", self.radius)?);
        let ball = Body::dynamic().shape(self.stuff.of(Shape::circle(self.radius).restitution(1.0).friction(0.0)));
        assemble(world, |site| {
            for index in 0..balls {
                let hook = self.top + Vector::x() * ((index as Real - 0.5 * (balls - 1) as Real) * pitch);
                let swing = Rotation::new(if index == 0 { self.lift } else { 0.0 });
                let center = hook - (Vector::x() * swing.sin() + site.up * swing.cos()) * self.length;
                let body = site.body(ball.clone().position(center))?;
                site.join(Distance::at(hook, center).to_world(body))?;
            }
            Ok(())
        })
    }
}

made_of_stuff!(Cradle);
