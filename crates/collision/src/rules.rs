use bitflags::bitflags;
use jostle2d_base::persist_flags;
use jostle2d_math::Vector;

use crate::Filter;

/// How a shape's pieces treat others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CollisionRules {
    /// What they meet at all.
    pub filter: Filter,
    /// What is unusual about them.
    pub traits: Traits,
    /// With [`Traits::ONE_WAY`]: a unit vector toward the side that they block from.
    pub blocked_side: Vector,
}

bitflags! {
    /// The ways in which a piece differs from a plain solid one. Most pairs have none, and pay for one test.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Traits: u8 {
        /// It notes overlaps with anything but other sensors, unless it [sees](Traits::SEES_SENSORS) them.
        const SENSOR = 1;
        /// It notes overlaps where it would have had contacts.
        const PHANTOM = 2;
        /// It blocks from one side.
        const ONE_WAY = 4;
        /// One-way pieces do not block it.
        const DROPS = 8;
        /// The caller may veto its pairs.
        const HOOKED = 16;
        /// Its filter has a team.
        const TEAMED = 32;
        /// It stands for the cells of a grid that have no pieces.
        const INTERIOR = 64;
        /// It is a sensor that notes other sensors too. A pair has this if both its pieces do.
        const SEES_SENSORS = 128;
    }
}

impl Traits {
    /// A pair with one of these has no contact, and is only tested for overlap.
    pub const SENSING: Self = Self::SENSOR.union(Self::PHANTOM);
    pub(crate) const SIGHT: Self = Self::SENSOR.union(Self::SEES_SENSORS);
    pub(crate) const HOLLOW: Self = Self::SENSING.union(Self::INTERIOR);
}

persist_flags!(Traits);
