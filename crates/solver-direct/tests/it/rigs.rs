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

/// A square net of 1 kg discs and 1 m rods, hung by its top row. Returns the knot in the middle of its lower edge.
pub(crate) fn net(world: &mut World, left: Real, side: usize) -> BodyId {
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
    knots[side * side - side / 2]
}

/// Boxes of these masses, from the bottom up, on a floor at zero and 1% out of line. Returns the top one.
pub(crate) fn stack(world: &mut World, size: impl Into<Vector>, masses: impl IntoIterator<Item = Real>) -> BodyId {
    let size = size.into();
    floor(world, 0.0);
    let add = |(row, mass): (usize, Real)| {
        let place = [0.01 * size.x * if row % 2 == 0 { 1.0 } else { -1.0 }, size.y * (row as Real + 0.5)];
        world.add(Body::dynamic().mass(mass).position(place).shape(Shape::rectangle(size.x, size.y).friction(0.6)))
    };
    masses.into_iter().enumerate().map(add).fold(None, |_, body| Some(body)).unwrap()
}

/// A doll of 66 kg with a person's masses, whose parts collide with other dolls but not with each other.
pub(crate) fn rag_doll(world: &mut World, center: impl Into<Vector>, angle: Real) {
    let (center, team) = (center.into(), Filter::default().with_team(-1 - world.body_count() as i32));
    let part =
        |place: Vector, mass| Body::dynamic().mass(mass).position(place).shape(Shape::capsule(0.22, 0.06).filter(team));
    let trunk = world.add(part(center, 30.0).angle(angle));
    let limbs: [(Real, &[Real]); 5] =
        [(0.0, &[5.0]), (1.3, &[2.0, 1.5]), (-1.3, &[2.0, 1.5]), (2.9, &[8.0, 4.0]), (-2.9, &[8.0, 4.0])];
    for (way, masses) in limbs {
        let (stride, mut parent, mut place) = (Rotation::new(angle + way) * Vector::new(0.3, 0.0), trunk, center);
        for &mass in masses {
            place += stride;
            let body = world.add(part(place, mass).angle(angle + way));
            world.join(Revolute::at(place - 0.5 * stride).limits(-1.0, 1.0), parent, body);
            parent = body;
        }
    }
}
