//! Fetches the geometry of eight contacts, and their bodies, into lanes.

use jostle2d_dynamics::{Contact, Problem};
use jostle2d_math::Real;
use jostle2d_parallel::internal::{LANES, Simd, Wide, WideVector, gather};

use crate::bodies::{IN_ORDER, Indices, Start};

/// A gap so wide that it never pushes.
pub(super) const OUT_OF_REACH: Real = 1e15;

/// The fields of [`Contact`], and its bodies as the step begins.
#[derive(Clone, Copy)]
pub(super) struct Geometry<S: Simd> {
    pub(super) normal: WideVector<S>,
    pub(super) anchor: WideVector<S>,
    pub(super) points: [WideVector<S>; 2],
    pub(super) radii: [Wide<S>; 2],
    pub(super) lead: Wide<S>,
    pub(super) friction: Wide<S>,
    /// One or zero.
    pub(super) radial: Wide<S>,
    pub(super) bodies: [Start<S>; 2],
}

/// What stands in an unused lane.
pub(super) fn vacancy() -> Contact {
    let mut contact = Contact::default();
    contact.radii[0] = -OUT_OF_REACH;
    contact
}

impl<S: Simd> Geometry<S> {
    #[inline(always)]
    pub(super) fn gather(simd: S, problem: &Problem<'_>, slots: &Indices, vacancy: &Contact) -> Self {
        let (mut contacts, mut bodies) = ([vacancy; LANES], [[0; LANES]; 2]);
        for lane in 0..LANES {
            contacts[lane] = problem.contacts.all.get(slots[lane] as usize).unwrap_or(vacancy);
            [bodies[0][lane], bodies[1][lane]] = contacts[lane].bodies;
        }
        let face = gather(simd, &IN_ORDER, |lane| {
            let Contact { normal, anchor, .. } = contacts[lane as usize];
            [normal.x, normal.y, anchor.x, anchor.y]
        });
        let points = gather(simd, &IN_ORDER, |lane| {
            let [first, second] = &contacts[lane as usize].points;
            [first.x, first.y, second.x, second.y]
        });
        let [first_radius, second_radius, lead, friction] = gather(simd, &IN_ORDER, |lane| {
            let contact = contacts[lane as usize];
            [contact.radii[0], contact.radii[1], contact.lead, contact.friction]
        });
        let [radial, ..] =
            gather(simd, &IN_ORDER, |lane| [Real::from(u8::from(contacts[lane as usize].radial)), 0.0, 0.0, 0.0]);
        let all = problem.bodies.all;
        Self {
            normal: WideVector { x: face[0], y: face[1] },
            anchor: WideVector { x: face[2], y: face[3] },
            points: [WideVector { x: points[0], y: points[1] }, WideVector { x: points[2], y: points[3] }],
            radii: [first_radius, second_radius],
            lead,
            friction,
            radial,
            bodies: [Start::gather(simd, all, &bodies[0]), Start::gather(simd, all, &bodies[1])],
        }
    }
}
