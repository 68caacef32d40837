use jostle2d_base::{DAMAGED, Persist, Result, finite, finite_vector, persist, positive, require};
use jostle2d_math::{Real, Vector, cross, length};
use smallvec::{SmallVec, smallvec};

use crate::RigidBody;

/// What an [`Equation`](crate::Equation) measures of bodies A and B.
///
/// Anchors are given for A, then B, each in its body's frame. Below, p is an anchor's place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// p_b − p_a, which has two rows: along the world's x, and along y.
    Points {
        /// The points that belong together.
        anchors: [Vector; 2],
    },
    /// axis · (p_b − p_a).
    Offset {
        /// The points whose offset is measured.
        anchors: [Vector; 2],
        /// A unit vector in A's frame.
        axis: Vector,
    },
    /// |p_b − p_a|.
    Distance {
        /// The points whose distance is measured.
        anchors: [Vector; 2],
    },
    /// θ_b − ratio · θ_a − zero, counting whole turns.
    Angle {
        /// One for a plain hinge.
        ratio: Real,
        /// The reading that counts as zero.
        zero: f64,
    },
    /// |p_a − ground_a| + ratio · |p_b − ground_b|.
    Pulley {
        /// Where the cord is tied.
        anchors: [Vector; 2],
        /// Where the cord runs over its wheels, in the world.
        ground: [Vector; 2],
        /// How many times B's length counts.
        ratio: Real,
    },
    /// Anything else: a value and a Jacobian, which the constraint must renew for each step.
    Raw(Row),
}

/// A number that depends on two bodies, and its rate of change: Σ linear · velocity + angular · angular velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// For the velocities of A's and B's centres of mass, in world axes.
    pub linear: [Vector; 2],
    /// For A's and B's angular velocities.
    pub angular: [Real; 2],
    /// The number, now.
    pub value: Real,
}

persist!(Row { linear, angular, value });

impl Row {
    /// A row with this Jacobian and present value.
    #[inline]
    pub fn new(linear: [Vector; 2], angular: [Real; 2], value: Real) -> Self {
        Self { linear, angular, value }
    }

    /// The row for how fast the end of B's arm moves along `direction`, relative to the end of A's.
    #[inline]
    pub fn along(direction: Vector, arms: [Vector; 2], value: Real) -> Self {
        Self::new([-direction, direction], [-cross(arms[0], direction), cross(arms[1], direction)], value)
    }

    /// How fast the value changes.
    #[inline]
    pub fn rate(&self, a: &RigidBody, b: &RigidBody) -> Real {
        let share = |side: usize, body: &RigidBody| {
            self.linear[side].dot(&body.velocity) + self.angular[side] * body.angular_velocity
        };
        share(0, a) + share(1, b)
    }

    /// How much a unit impulse changes the rate: J M⁻¹ Jᵀ. It is zero if neither body can answer.
    #[inline]
    pub fn inverse_mass(&self, a: &RigidBody, b: &RigidBody) -> Real {
        let share = |side: usize, body: &RigidBody| {
            let (linear, angular) = (self.linear[side], self.angular[side]);
            linear.component_mul(&linear).dot(&body.inverse_mass) + angular * angular * body.inverse_inertia
        };
        share(0, a) + share(1, b)
    }

    /// Gives body A (`side` 0) or B (`side` 1) its part of an impulse along the row.
    #[inline]
    pub fn push(&self, side: usize, body: &mut RigidBody, impulse: Real) {
        body.apply_impulse(self.linear[side % 2] * impulse, self.angular[side % 2] * impulse);
    }
}

impl Measure {
    /// The rows for bodies A and B as they now stand: two for [`Measure::Points`], and one for the others.
    pub fn rows(&self, a: &RigidBody, b: &RigidBody) -> impl Iterator<Item = Row> + use<> {
        let arms_of = |anchors: [Vector; 2]| [a.rotation() * anchors[0], b.rotation() * anchors[1]];
        let span = |arms: [Vector; 2]| (b.center + arms[1]) - (a.center + arms[0]);
        let rows: SmallVec<[Row; 2]> = match *self {
            Self::Points { anchors } => {
                let (arms, span) = (arms_of(anchors), span(arms_of(anchors)));
                smallvec![Row::along(Vector::x(), arms, span.x), Row::along(Vector::y(), arms, span.y)]
            }
            Self::Offset { anchors, axis } => {
                let (arms, axis) = (arms_of(anchors), a.rotation() * axis);
                // The axis turns with A, which lengthens A's arm all the way to B's anchor.
                smallvec![Row::along(axis, [arms[0] + span(arms), arms[1]], axis.dot(&span(arms)))]
            }
            Self::Distance { anchors } => {
                let (direction, distance) = polar(span(arms_of(anchors)));
                smallvec![Row::along(direction, arms_of(anchors), distance)]
            }
            Self::Angle { ratio, zero } => {
                let value = b.angle() - f64::from(ratio) * a.angle() - zero;
                smallvec![Row::new([Vector::zeros(); 2], [-ratio, 1.0], value as Real)]
            }
            Self::Pulley { anchors, ground, ratio } => {
                let arms = arms_of(anchors);
                let (down_a, length_a) = polar((a.center + arms[0]) - ground[0].into());
                let (down_b, length_b) = polar((b.center + arms[1]) - ground[1].into());
                let linear = [down_a, down_b * ratio];
                let angular = [cross(arms[0], linear[0]), cross(arms[1], linear[1])];
                smallvec![Row::new(linear, angular, length_a + ratio * length_b)]
            }
            Self::Raw(row) => smallvec![row],
        };
        rows.into_iter()
    }

    /// The value for bodies A and B as they now stand. For [`Measure::Points`] it is their distance.
    pub fn value(&self, a: &RigidBody, b: &RigidBody) -> Real {
        let measure = if let Self::Points { anchors } = *self { Self::Distance { anchors } } else { *self };
        measure.rows(a, b).map(|row| row.value).sum()
    }

    /// Whether this is [`Measure::Points`].
    #[inline]
    pub fn has_two_rows(&self) -> bool {
        matches!(self, Self::Points { .. })
    }

    /// The anchors on A and on B, if the measure has any.
    #[inline]
    pub fn anchors(&self) -> Option<[Vector; 2]> {
        match *self {
            Self::Points { anchors }
            | Self::Offset { anchors, .. }
            | Self::Distance { anchors }
            | Self::Pulley { anchors, .. } => Some(anchors),
            Self::Angle { .. } | Self::Raw(_) => None,
        }
    }

    /// The same measure in frames whose origins lie at `origins` in the present ones.
    #[must_use]
    pub fn about(mut self, origins: [Vector; 2]) -> Self {
        if let Self::Points { anchors }
        | Self::Offset { anchors, .. }
        | Self::Distance { anchors }
        | Self::Pulley { anchors, .. } = &mut self
        {
            *anchors = [anchors[0] - origins[0], anchors[1] - origins[1]];
        }
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        let both = |name, vectors: [Vector; 2]| finite_vector(name, vectors[0]).and(finite_vector(name, vectors[1]));
        match *self {
            Self::Points { anchors } | Self::Distance { anchors } => both("anchor", anchors).map(drop),
            Self::Offset { anchors, axis } => {
                both("anchor", anchors)?;
                require((length(axis) - 1.0).abs() < 1e-3, "axis", "must be a unit vector")
            }
            Self::Angle { ratio, zero } => finite("ratio", ratio).and(finite("angle", zero as Real)).map(drop),
            Self::Pulley { anchors, ground, ratio } => {
                both("anchor", anchors).and(both("ground anchor", ground)).and(positive("ratio", ratio)).map(drop)
            }
            Self::Raw(row) => {
                both("Jacobian", row.linear).and(finite_vector("Jacobian", row.angular))?;
                finite("value", row.value).map(drop)
            }
        }
    }
}

#[doc(hidden)]
impl Persist for Measure {
    fn save(&self, bytes: &mut Vec<u8>) {
        match *self {
            Self::Points { anchors } => (0u8, anchors).save(bytes),
            Self::Offset { anchors, axis } => (1u8, anchors, axis).save(bytes),
            Self::Distance { anchors } => (2u8, anchors).save(bytes),
            Self::Angle { ratio, zero } => (3u8, ratio, zero).save(bytes),
            Self::Pulley { anchors, ground, ratio } => (4u8, [anchors, ground], ratio).save(bytes),
            Self::Raw(row) => (5u8, row).save(bytes),
        }
    }

    fn load(bytes: &mut &[u8]) -> Result<Self> {
        let both = <[Vector; 2]>::load;
        Ok(match u8::load(bytes)? {
            0 => Self::Points { anchors: both(bytes)? },
            1 => Self::Offset { anchors: both(bytes)?, axis: Vector::load(bytes)? },
            2 => Self::Distance { anchors: both(bytes)? },
            3 => Self::Angle { ratio: Real::load(bytes)?, zero: f64::load(bytes)? },
            4 => Self::Pulley { anchors: both(bytes)?, ground: both(bytes)?, ratio: Real::load(bytes)? },
            5 => Self::Raw(Row::load(bytes)?),
            _ => return Err(DAMAGED),
        })
    }
}

/// Direction and length. Points on one spot are taken to lie along x, so that a rod can still part them.
fn polar(vector: Vector) -> (Vector, Real) {
    let length = length(vector);
    (if length > 1e-15 { vector / length } else { Vector::x() }, length)
}
