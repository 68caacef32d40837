//! Points: how they are described and stored.

use bitflags::bitflags;
use jostle2d_base::{NONE, Result, finite_vector, non_negative, persist, persist_flags, require, setters};
use jostle2d_math::{Position, Real, Vector};

/// Within these, the products of inverse masses that a step forms stay finite and above zero.
pub(crate) const MASSES: std::ops::RangeInclusive<Real> = 1e-12..=1e12;

/// A point mass: one to add, or one as it is now. It does not turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Where its centre is.
    pub position: Vector,
    /// The default is zero.
    pub velocity: Vector,
    /// The default is 1.
    pub mass: Real,
    /// The default is zero. Two points with no radius pass through each other.
    pub radius: Real,
    /// Nothing but an edit moves a pinned point.
    pub pinned: bool,
    /// Whether it meets other points and shapes at all. By default it does.
    pub collides: bool,
}

persist!(Point { position, velocity, mass, radius, pinned, collides });

impl Default for Point {
    fn default() -> Self {
        Self::at(Vector::zeros())
    }
}

impl Point {
    /// A free point at rest.
    pub fn at(position: impl Into<Vector>) -> Self {
        let (position, velocity) = (position.into(), Vector::zeros());
        Self { position, velocity, mass: 1.0, radius: 0.0, pinned: false, collides: true }
    }

    /// A pinned point that collides with nothing: something to hang a spring on.
    pub fn anchor(position: impl Into<Vector>) -> Self {
        Self::at(position).pinned(true).collides(false)
    }

    setters! {
        /// This point, moving.
        fn velocity(velocity: impl Into<Vector>) => velocity = velocity.into();
        /// This point, with another mass.
        fn mass(mass: Real) => mass = mass;
        /// This point, as a disc.
        fn radius(radius: Real) => radius = radius;
        /// This point, [pinned](field@Self::pinned) or free.
        fn pinned(pinned: bool) => pinned = pinned;
        /// This point, [colliding](field@Self::collides) or not.
        fn collides(collides: bool) => collides = collides;
    }

    pub(crate) fn check(&self) -> Result<()> {
        finite_vector("position", self.position)?;
        finite_vector("velocity", self.velocity)?;
        non_negative("radius", self.radius)?;
        require(MASSES.contains(&self.mass), "mass", "must be from 1e-12 to 1e12")
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        /// It collides with nothing.
        const GHOST = 1;
        /// The slot is free.
        const VACANT = 2;
        /// It is on a strand.
        const STRUNG = 4;
        /// It is, or was, on the ring of an area.
        const RINGED = 8;
        /// Its velocity is that at the end of the last sub-step, and not the mean over it.
        const LEVEL = 16;
        /// Within a step: a link, an area or an attachment holds it.
        const HELD = 32;
        /// Within a step: it is of a fluid.
        const FLUID = 64;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointRecord {
    pub(crate) position: Position,
    pub(crate) velocity: Vector,
    /// Of the last step, which is what interpolation goes back along.
    pub(crate) shift: Vector,
    /// Zero if it is pinned.
    pub(crate) inverse_mass: Real,
    pub(crate) mass: Real,
    pub(crate) radius: Real,
    pub(crate) first_link: u32,
    pub(crate) traits: Traits,
}

persist!(PointRecord { position, velocity, shift, inverse_mass, mass, radius, first_link, traits });

persist_flags!(Traits);

impl PointRecord {
    pub(crate) fn vacant() -> Self {
        Self { first_link: NONE, traits: Traits::GHOST | Traits::VACANT, ..Self::default() }
    }

    pub(crate) fn describe(&self) -> Point {
        let (pinned, collides) = (self.inverse_mass == 0.0, !self.traits.contains(Traits::GHOST));
        let Self { velocity, mass, radius, .. } = *self;
        Point { position: self.position.rounded(), velocity, mass, radius, pinned, collides }
    }
}
