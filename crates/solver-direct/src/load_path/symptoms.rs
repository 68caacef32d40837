//! What shows of a link's need, after a step in which the iterative solver had it.
//!
//! A force alone may be that of a blow, which is over before it could be helped. So a sag counts only as far as it shows.
//! And a link that is still giving way has not yet been given its whole load: it must yet stop what is coming at it.

use jostle2d_dynamics::{ContactPoint, Goal, Link, Motion, Problem, RigidBody, Row};
use jostle2d_math::{Real, length, max, min};
use smallvec::SmallVec;

use super::need::{Crowd, Gauge, Strain, inverse_mass_of, need_of, row_along, thicknesses};
use crate::record::Forces;
use crate::system::Bulk;
use crate::systems::Systems;

/// A blow may open a link by what the change of speed covers in this many steps. Bodies that meet overlap by about as
/// much anyway.
const BLOW_STEPS: Real = 2.0;

/// A body that gathers speed against a link may yet load it with its whole weight, unless the other one just comes
/// along. So no more than this many times the present load is foreseen.
const FORESIGHT: Real = 100.0;

/// The most that a link to the ground loses of its tolerance, by the ratio of its system's mass to its own body's.
const GREATEST_BURDEN: Real = 16.0;

/// A step that has been taken.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) motions: &'a [Motion],
    /// A body in one of these has all its mass behind it.
    pub(crate) systems: &'a Systems,
}

/// Needs, each the greatest among a link's rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symptoms {
    /// Of the sag that shows, and of that which is coming.
    pub(super) need: Real,
    /// The same, less what a blow excuses.
    pub(super) unexcused: Real,
    /// The part of that which is coming.
    pub(super) coming: Real,
}

impl Outcome<'_> {
    /// A link's strains, with less tolerance where it ties a system to the ground.
    ///
    /// The soft solver's links to the ground are its stiffest, and their warm start lags. That is harmless while the
    /// links above give more and damp it, but under a large body that is rigid it builds up a sway.
    pub(super) fn strains(&self, gauge: Gauge<'_>, link: Link, forces: &impl Forces) -> SmallVec<[Strain; 4]> {
        let mut strains = gauge.strains(link, forces);
        let [body, other] = link.dynamic_ends(self.problem);
        if body == other
            && let Some(Bulk { inverse: [inverse, _], .. }) = self.systems.bulk(body)
        {
            let burden = min(max(inverse_mass_of(&self.problem.bodies[body]) / inverse, 1.0), GREATEST_BURDEN);
            strains.iter_mut().for_each(|strain| strain.tolerance /= burden);
        }
        strains
    }

    pub(super) fn symptoms(&self, link: Link, strains: &[Strain]) -> Symptoms {
        let (problem, slots, mut found) = (self.problem, link.bodies(self.problem), Symptoms::default());
        let inverse_masses = || slots.map(|slot| inverse_mass_of(&problem.bodies[slot]));
        if strains.is_empty() || need_of(strains) * self.foresight(slots, inverse_masses()) < 1.0 {
            return found;
        }
        let ([a, b], Crowd { looseness, crowding, .. }) = (slots.map(|slot| self.end_of(slot)), strains[0].crowd);
        // In a crowd, what comes at a link mostly pushes its bodies aside.
        let (blow, doubt) = (looseness * self.blow(slots), 1.0 + looseness * (crowding - 1.0));
        let bulks = [self.bulk(slots[0], &a), self.bulk(slots[1], &b)];
        for strain in strains {
            // `error` is how far the row has given under its force, and its rate is toward mending that.
            let (row, error, rate, least) = match link {
                Link::Contact(slot) => {
                    let rows = problem.contacts[slot].evaluate(&a, &b).map(|point| point.normal_row());
                    let Some(row) = rows.min_by(|x, y| x.value.total_cmp(&y.value)) else { continue };
                    (row, -row.value, row.rate(&a, &b), 0.0)
                }
                Link::Joint(slot) => {
                    let equation = &problem.joints[slot].equations()[strain.equation];
                    let row = row_along(equation.measure, strain.direction, &a, &b);
                    let sign = if equation.measure.has_two_rows() { 1.0 } else { strain.direction.x };
                    let (goal, speed, least) = match equation.goal_at(problem.dt) {
                        _ if strain.is_hidden => (row.value, row.rate(&a, &b), Real::INFINITY),
                        Goal::Hold(target) => (target, equation.goal_speed[0], 0.0),
                        Goal::Range(lower, _) if sign > 0.0 => (lower, equation.goal_speed[0], 0.0),
                        Goal::Range(_, upper) => (upper, equation.goal_speed[1], 0.0),
                        // A motor's lag does not show while it is steady.
                        Goal::Speed(speed) => (row.value, speed, strain.tolerance),
                        _ => continue,
                    };
                    let along = Row::new(row.linear.map(|part| part * sign), row.angular.map(|part| part * sign), 0.0);
                    (along, sign * (goal - row.value), sign * (row.rate(&a, &b) - speed), least)
                }
            };
            let shown = min(strain.sag, max(error - 2.0 * problem.dt * min(rate, 0.0), least));
            let coming = |side: usize| {
                let Bulk { inverse, velocities } = bulks[side];
                let (linear, angular) = (row.linear[side], row.angular[side]);
                let [before, after] = velocities.map(|(velocity, spin)| -(linear.dot(&velocity) + angular * spin));
                let inverse = inverse[0] * linear.norm_squared() + inverse[1] * angular * angular;
                let per_speed = if inverse > 0.0 { strain.compliance / (inverse * problem.dt) } else { 0.0 };
                min(per_speed * max(min(after, -rate), after - before), FORESIGHT * strain.sag)
            };
            let coming = min(max(max(coming(0), coming(1)), 0.0), strain.spare_load * strain.compliance) / doubt;
            // A row that shakes its body is the cause of the blow.
            let lenient = strain.tolerance + if least.is_finite() { blow / max(strain.lever, 1e-9) } else { 0.0 };
            found.need = max(found.need, (shown + coming) / strain.tolerance);
            found.unexcused = max(found.unexcused, (shown + coming) / lenient);
            found.coming = max(found.coming, coming / lenient);
        }
        found
    }

    /// By what share of its thinner body a contact has sunk further in this step.
    pub(super) fn crush(&self, slot: u32) -> Real {
        let contact = &self.problem.contacts[slot];
        let (start, [a, b]) =
            (contact.bodies.map(|body| &self.problem.bodies[body]), contact.bodies.map(|body| self.end_of(body)));
        let crush = |(before, after): (ContactPoint, ContactPoint)| {
            let thinner = thicknesses(self.problem, contact, before.arms, before.normal).fold(Real::MAX, min);
            (min(before.gap, 0.0) - after.gap) / thinner
        };
        contact.evaluate(start[0], start[1]).zip(contact.evaluate(&a, &b)).map(crush).fold(0.0, max)
    }

    /// At most how many times its present load a link has coming: the ratio of the masses on its two sides.
    #[inline]
    pub(super) fn foresight(&self, slots: [u32; 2], own: [Real; 2]) -> Real {
        let behind = |side: usize| self.systems.bulk(slots[side]).map_or(own[side], |bulk| bulk.inverse[0]);
        let heavier = [behind(0), behind(1)].into_iter().filter(|&inverse| inverse > 0.0).fold(Real::MAX, min);
        max(min(max(own[0], own[1]) / heavier, FORESIGHT), 1.0)
    }

    /// A body as the step leaves it.
    fn end_of(&self, slot: u32) -> RigidBody {
        let mut body = self.problem.bodies[slot];
        let steady = Motion::steady(body.velocity, body.angular_velocity, self.problem.dt);
        body.advance(if body.is_dynamic() { &self.motions[slot as usize] } else { &steady });
        body
    }

    /// A body, with all that is joined to it exactly.
    fn bulk(&self, slot: u32, end: &RigidBody) -> Bulk {
        let start = &self.problem.bodies[slot];
        self.systems.bulk(slot).unwrap_or(Bulk {
            inverse: [inverse_mass_of(start), start.inverse_inertia],
            velocities: [start, end].map(|body| (body.velocity, body.angular_velocity)),
        })
    }

    /// The error that a blow in this step excuses. The heavier body counts for more: the lighter may only be rattling.
    fn blow(&self, slots: [u32; 2]) -> Real {
        let (mut momentum, mut mass, dt) = (0.0, 0.0, self.problem.dt);
        for (slot, body) in slots.map(|slot| (slot, &self.problem.bodies[slot])) {
            if inverse_mass_of(body) > 0.0 {
                let change = length(self.motions[slot as usize].velocity - body.velocity);
                momentum += max(change - length(body.acceleration) * dt, 0.0) / inverse_mass_of(body);
                mass += 1.0 / inverse_mass_of(body);
            }
        }
        if mass > 0.0 { BLOW_STEPS * dt * momentum / mass } else { 0.0 }
    }
}
