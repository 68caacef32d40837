//! Eight bodies or contacts at a time, for the kernels of solvers and of the world.

use jostle2d_base::NONE;
use jostle2d_math::Real;
use jostle2d_parallel::lanes::{IN_ORDER, LANES, Simd, Wide, WideVector, gather};

use crate::{Contact, Problem, RigidBody};

/// A gap so wide that it never closes.
pub const OUT_OF_REACH: Real = 1e15;

/// The fields of eight [`RigidBody`]s.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "`RigidBody` describes them")]
pub struct BodyLanes<S: Simd> {
    /// The centre of mass is the sum of these two.
    pub center: WideVector<S>,
    pub remainder: WideVector<S>,
    pub rotation: WideVector<S>,
    pub inverse_mass: WideVector<S>,
    pub inverse_inertia: Wide<S>,
    pub velocity: WideVector<S>,
    pub angular_velocity: Wide<S>,
}

impl<S: Simd> BodyLanes<S> {
    /// The bodies in these slots.
    #[inline(always)]
    pub fn gather(simd: S, all: &[RigidBody], slots: &[u32; LANES]) -> Self {
        let [x, y, rest_x, rest_y] = gather(simd, slots, |slot| {
            let center = all[slot as usize].center;
            [center.rounded().x, center.rounded().y, center.remainder().x, center.remainder().y]
        });
        let [cos, sin, mass_x, mass_y] = gather(simd, slots, |slot| {
            let body = &all[slot as usize];
            [body.rotation().cos(), body.rotation().sin(), body.inverse_mass.x, body.inverse_mass.y]
        });
        let [inverse_inertia, speed_x, speed_y, angular_velocity] = gather(simd, slots, |slot| {
            let body = &all[slot as usize];
            [body.inverse_inertia, body.velocity.x, body.velocity.y, body.angular_velocity]
        });
        Self {
            center: WideVector { x, y },
            remainder: WideVector { x: rest_x, y: rest_y },
            rotation: WideVector { x: cos, y: sin },
            inverse_mass: WideVector { x: mass_x, y: mass_y },
            inverse_inertia,
            velocity: WideVector { x: speed_x, y: speed_y },
            angular_velocity,
        }
    }
}

/// Where [`ContactLanes`] come from.
#[derive(Debug)]
pub struct ContactSource<'a> {
    contacts: &'a [Contact],
    bodies: &'a [RigidBody],
    /// Stands in for the slot [`NONE`], with its points [`OUT_OF_REACH`].
    vacancy: Contact,
}

impl<'a> ContactSource<'a> {
    /// The contacts and the bodies, by slot.
    #[inline]
    pub fn new(contacts: &'a [Contact], bodies: &'a [RigidBody]) -> Self {
        Self { contacts, bodies, vacancy: Contact { radii: [-OUT_OF_REACH, 0.0], ..Contact::default() } }
    }

    /// Those of a problem.
    #[inline]
    pub fn of(problem: &Problem<'a>) -> Self {
        Self::new(problem.contacts.all, problem.bodies.all)
    }

    /// The contact in a slot, which is [`NONE`] for a lane that is not in use.
    #[inline(always)]
    pub fn get(&self, slot: u32) -> &Contact {
        debug_assert!(slot == NONE || (slot as usize) < self.contacts.len());
        self.contacts.get(slot as usize).unwrap_or(&self.vacancy)
    }
}

/// What [`Contact::evaluate`] gives, for eight contacts. One that has a single point has it twice.
#[derive(Clone, Copy, Debug)]
pub struct ContactLanes<S: Simd> {
    /// The slots of bodies A and B.
    pub slots: [[u32; LANES]; 2],
    /// Those bodies.
    pub bodies: [BodyLanes<S>; 2],
    /// From A toward B, in world axes.
    pub normal: WideVector<S>,
    /// At each point.
    pub gaps: [Wide<S>; 2],
    /// At each point, for each body: its arm × the normal.
    pub arms: [[Wide<S>; 2]; 2],
    /// At each point, for each body: its arm × the tangent.
    pub friction_arms: [[Wide<S>; 2]; 2],
    /// Coulomb's coefficient.
    pub friction: Wide<S>,
}

impl<S: Simd> ContactLanes<S> {
    /// The contacts in these slots. Saying that none `may_be_radial` saves work.
    #[inline(always)]
    pub fn gather(simd: S, source: &ContactSource<'_>, slots: &[u32; LANES], may_be_radial: bool) -> Self {
        let (mut contacts, mut ends) = ([&source.vacancy; LANES], [[0; LANES]; 2]);
        for lane in 0..LANES {
            contacts[lane] = source.get(slots[lane]);
            [ends[0][lane], ends[1][lane]] = contacts[lane].bodies;
        }
        let face = gather(simd, &IN_ORDER, |lane| {
            let Contact { normal, anchor, .. } = contacts[lane as usize];
            [normal.x, normal.y, anchor.x, anchor.y]
        });
        let points = gather(simd, &IN_ORDER, |lane| {
            let [first, second] = &contacts[lane as usize].points;
            [first.x, first.y, second.x, second.y]
        });
        let [radius_a, radius_b, lead, friction] = gather(simd, &IN_ORDER, |lane| {
            let contact = contacts[lane as usize];
            [contact.radii[0], contact.radii[1], contact.lead, contact.friction]
        });
        let (a, b) =
            (BodyLanes::gather(simd, source.bodies, &ends[0]), BodyLanes::gather(simd, source.bodies, &ends[1]));

        let anchor = WideVector { x: face[2], y: face[3] }.rotated(a.rotation);
        let (coarse, fine) = (b.center - a.center, b.remainder - a.remainder);
        let (between, from_anchor) = (coarse + fine, (coarse - anchor) + fine);
        let first = WideVector { x: points[0], y: points[1] }.rotated(b.rotation);
        let second = WideVector { x: points[2], y: points[3] }.rotated(b.rotation);
        let mut normal = WideVector { x: face[0], y: face[1] }.rotated(a.rotation);
        if may_be_radial {
            let [radial, ..] = gather(simd, &IN_ORDER, |lane| [u8::from(contacts[lane as usize].radial).into(); 4]);
            if radial.is_positive().any() {
                normal = normal.unless(radial.is_positive(), (from_anchor + first).normalized_or(normal).0);
            }
        }
        let face_arm = normal.dot(anchor) + radius_a.max(radius_a.constant(0.0));
        Self {
            slots: ends,
            bodies: [a, b],
            normal,
            gaps: [
                normal.dot(from_anchor + first) - radius_a - radius_b,
                normal.dot(from_anchor + second) - radius_a - radius_b,
            ],
            arms: [
                [(between + first).cross(normal) - lead, first.cross(normal)],
                [(between + second).cross(normal) - lead, second.cross(normal)],
            ],
            friction_arms: [[face_arm, normal.dot(first) - radius_b], [face_arm, normal.dot(second) - radius_b]],
            friction,
        }
    }

    /// How fast the bodies close at a point.
    #[inline(always)]
    pub fn approach_speed(&self, point: usize) -> Wide<S> {
        let ([a, b], [arm_a, arm_b]) = (&self.bodies, self.arms[point]);
        self.normal.dot(a.velocity - b.velocity) + (a.angular_velocity * arm_a - b.angular_velocity * arm_b)
    }
}
