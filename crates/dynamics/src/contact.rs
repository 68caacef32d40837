use jostle2d_base::{is_finite, persist};
use jostle2d_math::{Real, Vector, length, perp};

use crate::{RigidBody, Row, Softness};

/// One or two points of body B against a face or a corner of body A.
///
/// gap = normal · (point − anchor) − radii ≥ 0, and |friction force| ≤ friction × the sum of the normal forces.
///
/// A gap above zero is no fault: the bodies may close it within the step, but no more. Restitution is not the
/// solver's concern, since the world adds bounces itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
// One cache line, whose first twelve numbers are in the order in which lane kernels load them.
#[repr(C, align(64))]
pub struct Contact {
    /// Out of A, in A's frame.
    pub normal: Vector,
    /// In A's frame.
    pub anchor: Vector,
    /// In B's frame, in the order of the normal turned counter-clockwise. One alone is given twice.
    pub points: [Vector; 2],
    /// How far the outlines stand out from the anchor, and from the points.
    pub radii: [Real; 2],
    /// How far the points will slide along A before they touch it. It is zero unless a fast body was swept.
    pub lead: Real,
    /// Coulomb's coefficient.
    pub friction: Real,
    /// The slots of bodies A and B. They may trade places when the contact changes.
    pub bodies: [u32; 2],
    /// Friction drives the rate of [`ContactPoint::friction_row`] toward this. It is zero unless one is a conveyor.
    pub slip_target: Real,
    /// An index into [`Problem::contact_softness`](crate::Problem::contact_softness). Zero is rigid.
    pub softness: u16,
    /// How many of the points count.
    pub count: u8,
    /// The anchor is a corner or a centre: the normal keeps pointing from it at the one point.
    pub radial: bool,
}

persist!(Contact { normal, anchor, points, radii, lead, friction, bodies, slip_target, softness, count, radial });

/// A point of a [`Contact`] in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// From A toward B.
    pub normal: Vector,
    /// From each body's centre of mass to the point.
    pub arms: [Vector; 2],
    /// Negative where the shapes overlap.
    pub gap: Real,
}

/// What a contact did in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactForces {
    /// At each point as the step ended, in N.
    pub normal: [Real; 2],
    /// On B as the step ended, in N, along the normal turned counter-clockwise.
    pub friction: Real,
    /// The normal impulse of the whole step, in N·s.
    pub impulse: Real,
}

persist!(ContactForces { normal, friction, impulse });

/// How a contact gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactSoftness {
    /// Of each point, along the normal.
    pub normal: Softness,
    /// Of the grip. Only its damping counts: below Coulomb's limit the surfaces creep at force / damping.
    pub friction: Softness,
}

impl ContactSoftness {
    /// As stiff as the solver can make it.
    pub const RIGID: Self = Self { normal: Softness::RIGID, friction: Softness::RIGID };
}

impl ContactForces {
    /// These normal forces, friction force and normal impulse.
    #[inline]
    pub fn new(normal: [Real; 2], friction: Real, impulse: Real) -> Self {
        Self { normal, friction, impulse }
    }
}

impl Contact {
    /// The points that count, for bodies A and B as they now stand.
    #[inline]
    pub fn evaluate(&self, a: &RigidBody, b: &RigidBody) -> impl Iterator<Item = ContactPoint> {
        let (between, anchor) = (b.center - a.center, a.rotation() * self.anchor);
        let (face_normal, rotation_b) = (a.rotation() * self.normal, b.rotation());
        self.points.iter().take(self.count.into()).map(move |&point| {
            let core = rotation_b * point;
            let offset = between - anchor + core;
            let normal = if self.radial && length(offset) > 1e-15 { offset / length(offset) } else { face_normal };
            let gap = normal.dot(&offset) - self.radii[0] - self.radii[1];
            let arm_b = core - normal * self.radii[1];
            ContactPoint { normal, arms: [between + arm_b - normal * gap + perp(normal) * self.lead, arm_b], gap }
        })
    }

    /// Whether a contact that was read from a file is one that a solver may be given, with so many kinds of softness.
    /// Its bodies are the caller's to check.
    pub fn is_sound(&self, softnesses: usize) -> bool {
        let Contact {
            normal,
            radii,
            friction,
            softness,
            count,
            bodies: _,
            anchor: _,
            points: _,
            lead: _,
            slip_target: _,
            radial: _,
        } = *self;
        is_finite(self)
            && length(normal) < 1.01
            && [radii[0], radii[1], friction].iter().all(|&number| number >= 0.0)
            && usize::from(softness) < softnesses
            && (1..=2).contains(&count)
    }
}

impl ContactPoint {
    /// The row whose value is the gap.
    #[inline]
    pub fn normal_row(&self) -> Row {
        Row::along(self.normal, self.arms, self.gap)
    }

    /// The row whose rate is the speed of sliding. It is the same for both points of a contact.
    #[inline]
    pub fn friction_row(&self) -> Row {
        Row::along(perp(self.normal), self.arms, 0.0)
    }
}
