//! The [added mass](ENTRAINED) of light links under heavy points, for one step.

use jostle2d_base::refill;
use jostle2d_math::{Real, Vector, max};

use crate::link_contacts::{Approach, LinkContacts};
use crate::parts::Traits;
use crate::solver::{ENTRAINED, SolverPoints, push, velocity};
use crate::system::Particles;

#[derive(Clone, Copy, Debug)]
struct Share {
    /// The ids of a point, and of an end of the link that it lies against.
    point: u32,
    end: u32,
    /// Of the first one's mass: how much the end has taken on.
    share: Real,
    /// That mass starts with the end's velocity along the link, and with the point's across it. Were it all the end's, one that is
    /// whipping about would bring energy from nowhere.
    velocity: Vector,
    /// How much that is more than the end's.
    lead: Vector,
}

#[derive(Debug, Default)]
pub(crate) struct LadenLinks {
    shares: Vec<Share>,
    /// By id: the mass that an end should have at least.
    wanted: Vec<Real>,
}

impl LadenLinks {
    pub(crate) fn take_on_masses(
        &mut self,
        systems: &mut [Particles],
        points: &mut SolverPoints,
        contacts: &LinkContacts,
        dt: Real,
    ) {
        let is_free = |id: u32| points.inverse_masses[id as usize] > 0.0;
        let is_fluid = |id: u32| points.traits[id as usize].contains(Traits::FLUID);
        for Approach { point, end, normal, nearness } in contacts.approaches(points, dt) {
            if points.is_loose(point) && !is_fluid(end) && is_free(end) && nearness > 0.0 {
                let [theirs, own] = [point, end].map(|id| velocity(&points.state[id as usize]));
                let lead = normal * normal.dot(&(theirs - own));
                self.shares.push(Share { point, end, share: ENTRAINED * nearness, velocity: own + lead, lead });
            }
        }
        if self.shares.is_empty() {
            return;
        }
        refill(&mut self.wanted, points.state.len(), 0.0);
        for Share { point, end, share, .. } in &self.shares {
            self.wanted[*end as usize] += share / points.inverse_masses[*point as usize];
        }
        for Share { point, end, share, lead, .. } in &mut self.shares {
            *share *= max(1.0 - 1.0 / (self.wanted[*end as usize] * points.inverse_masses[*end as usize]), 0.0);
            let part = *share / (points.inverse_masses[*point as usize] * self.wanted[*end as usize]);
            push(&mut points.state[*end as usize], *lead * part);
        }
        for (id, &wanted) in self.wanted.iter().enumerate() {
            let (own, member) = (points.inverse_masses[id], points.members[points.member_index(id as u32)]);
            if wanted * own > 1.0 {
                systems[member.system as usize].set_inertia(id as u32 - member.start - 1, wanted);
                (points.inverse_masses[id], points.gains[id]) = (1.0 / wanted, points.gains[id] / (wanted * own));
            }
        }
    }

    pub(crate) fn refund(&mut self, points: &mut SolverPoints) {
        for Share { point, end, share, velocity: before, .. } in self.shares.drain(..) {
            let change = velocity(&points.state[end as usize]) - before;
            push(&mut points.state[point as usize], change * share);
        }
    }
}
