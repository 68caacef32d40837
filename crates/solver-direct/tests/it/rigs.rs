//! Things to put in a world.

use jostle2d::prelude::*;

use crate::support::Shorthands;

/// The length of a link, in metres.
pub(crate) const LINK: Real = 0.5;

/// Collides with plain shapes, but not with its own kind.
pub(crate) const RIGGING: Filter = Filter::new(2, 1);

pub(crate) fn disc(position: impl Into<Vector>, radius: Real, mass: Real) -> Body {
    Body::dynamic().mass(mass).position(position).shape(Shape::circle(radius).filter(RIGGING))
}

pub(crate) fn block(position: impl Into<Vector>, size: Real, mass: Real) -> Body {
    Body::dynamic().mass(mass).position(position).shape(Shape::rectangle(size, size).friction(0.6))
}

pub(crate) fn floor(world: &mut World, height: Real) {
    world.add(Body::fixed().position([0.0, height]).shape(Shape::plane().friction(0.6)));
}

pub(crate) struct Chain {
    pub(crate) links: Vec<BodyId>,
    pub(crate) hinges: Vec<ConstraintId>,
    pub(crate) end: Vector,
    direction: Vector,
}

impl Chain {
    /// Links of 1 kg in a straight line, hinged to the world at `start`.
    pub(crate) fn new(world: &mut World, start: impl Into<Vector>, angle: Real, count: usize) -> Self {
        let direction = Rotation::new(angle) * Vector::x();
        let mut chain = Self { links: Vec::new(), hinges: Vec::new(), end: start.into(), direction };
        for _ in 0..count {
            let body = Body::dynamic().mass(1.0).position(chain.end + direction * (0.5 * LINK)).angle(angle);
            let link = world.add(body.shape(Shape::capsule(LINK, 0.05).filter(RIGGING)));
            chain.hinges.push(world.join(Revolute::at(chain.end), chain.links.last().copied(), link));
            chain.links.push(link);
            chain.end += direction * LINK;
        }
        chain
    }

    pub(crate) fn level(world: &mut World, count: usize) -> Self {
        Self::new(world, [0.0, 0.0], 0.0, count)
    }

    pub(crate) fn hanging(world: &mut World, x: Real, count: usize) -> Self {
        Self::new(world, [x, 0.0], -std::f32::consts::FRAC_PI_2, count)
    }

    pub(crate) fn last(&self) -> BodyId {
        self.links[self.links.len() - 1]
    }

    /// Hinges a ball of radius 1 to the end.
    pub(crate) fn load(&self, world: &mut World, mass: Real) -> BodyId {
        let ball = world.add(disc(self.end + self.direction, 1.0, mass));
        world.join(Revolute::at(self.end), self.last(), ball);
        ball
    }
}

/// A ball of 1,000 kg on 15 m of chain, about to swing into a wall of boxes. Returns the boxes.
pub(crate) fn demolition(world: &mut World, columns: usize, rows: usize) -> Vec<BodyId> {
    Chain::level(world, 30).load(world, 1000.0);
    floor(world, -17.5);
    let place = |index: usize| [-2.0 - 0.8 * (index / rows) as Real, -17.1 + 0.8 * (index % rows) as Real];
    (0..columns * rows).map(|index| world.add(block(place(index), 0.8, 5.0))).collect()
}

/// A square net of discs and rods, hung by its top row.
pub(crate) fn net(world: &mut World, left: Real, side: usize) {
    let mut knots = Vec::new();
    for index in 0..side * side {
        let place = Vector::new(left + (index % side) as Real, -((index / side) as Real));
        let knot = world.add(disc(place, 0.1, 1.0));
        world.join(Distance::at(place + Vector::y(), place), index.checked_sub(side).map(|above| knots[above]), knot);
        if index % side > 0 {
            world.join(Distance::at(place - Vector::x(), place), knots[index - 1], knot);
        }
        knots.push(knot);
    }
}
