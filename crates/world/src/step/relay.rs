//! Lively impacts, passed on pair by pair before the solver runs.
//!
//! A solver stops all bodies that meet at once. A Newton's cradle then moves off as one lump, and a gas cools at each
//! three-body meeting. Here each pair trades its impulse alone, which keeps energy whatever the order.
//!
//! An impact part of the way through the step is applied at its start. The displacement that the bodies gain by that
//! is taken back after the solver, so they end where the true, bent path does. Bodies that have already run into each
//! other met before the step began. They are moved to where they should be by now before the solver sees them.

use jostle2d_dynamics::RigidBody;
use jostle2d_math::internal::{Vector3, max, min};
use jostle2d_math::{Real, Vector};
use smallvec::SmallVec;

use super::impacts::{Blow, exchange};
use crate::{EventKinds, World};

/// Duller impacts die out within a few bodies, and passing them on would only make a heap costly.
pub(crate) const LIVELY: Real = 0.6;

/// Impacts in a step, for each lively contact. A ball caught between two walls could go on for ever.
const IMPACTS_PER_CONTACT: usize = 4;
const SPARE_IMPACTS: usize = 64;

/// What a body's displacement in this step lacks, because of when its impacts really took place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setback {
    /// Along x and y, and in angle.
    owed: Vector3,
    /// How far the body has been moved ahead of the solver.
    head_start: Vector,
}

impl World {
    pub(super) fn relay_impacts(&mut self) {
        if self.contacts.lively.count() == 0 {
            return;
        }
        self.bodies.setbacks.resize(self.bodies.states.len(), Setback::default());
        let substep = self.substep();
        self.with_list(|world, queue| {
            world.contacts.lively.list_into(queue);
            let (mut next, mut allowed) = (0, IMPACTS_PER_CONTACT * queue.len() + SPARE_IMPACTS);
            while let Some(&slot) = queue.get(next).filter(|_| allowed > 0) {
                next += 1;
                if world.relay_impact(slot, substep) {
                    allowed -= 1;
                    for body in world.contacts.all[slot]
                        .bodies
                        .into_iter()
                        .filter(|&body| world.bodies.states[body as usize].is_dynamic())
                    {
                        queue.extend(
                            world
                                .space
                                .tags(body)
                                .filter(|&other| other != slot && world.contacts.lively.contains(other)),
                        );
                    }
                }
            }
        });
    }

    /// Says whether the contact's bodies strike each other within the step.
    fn relay_impact(&mut self, slot: u32, substep: Real) -> bool {
        let (contact, restitution, dt) =
            (self.contacts.all[slot], self.contacts.details[slot as usize].restitution, self.settings.dt);
        let before: [RigidBody; 2] = contact.bodies.map(|body| self.bodies.states[body as usize]);
        let [mut a, mut b] = before;
        if self.is_too_slow_to_bounce(&contact, restitution) {
            return false;
        }
        // Each point's gap is gap − speed · t − ½ pull · t², and the solver looks one sub-step past the end.
        let (mut courses, mut time) = (SmallVec::<[_; 2]>::new(), Real::INFINITY);
        for point in contact.evaluate(&a, &b) {
            let (row, pull) = (point.normal_row(), (a.acceleration - b.acceleration).dot(&point.normal));
            let speed = 0.5 * substep * pull - row.rate(&a, &b);
            let setback = |side: usize| {
                let setback = self.bodies.setbacks[contact.bodies[side] as usize].owed;
                row.linear[side].dot(&setback.xy()) + row.angular[side] * setback.z
            };
            let (gap, horizon) = (point.gap + setback(0) + setback(1), dt + substep);
            if speed > 0.0 && min(gap, point.gap) < (speed + 0.5 * pull * horizon) * horizon {
                let arriving = max(speed * speed + 2.0 * pull * gap, 0.0).sqrt();
                // An overlap that is deeper than a step of this speed explains has another cause.
                let meeting = 2.0 * gap / (speed + arriving);
                time = min(time, if meeting < -horizon { 0.0 } else { min(meeting, dt) });
            }
            courses.push((point, row, gap, speed, pull));
        }
        if time == Real::INFINITY {
            return false;
        }
        let gap_then = |&(_, _, gap, speed, pull): &(_, _, Real, Real, Real)| gap - (speed + 0.5 * pull * time) * time;
        let reach = max(courses.iter().map(gap_then).fold(Real::MAX, min), 0.0) + self.space.tolerances().touch;
        let (mut blows, mut targets) = (SmallVec::<[Blow; 2]>::new(), [Real::NEG_INFINITY; 2]);
        for (course, target) in courses.iter().zip(&mut targets) {
            let &(point, row, _, speed, pull) = course;
            let approach_speed = if gap_then(course) <= reach { speed + pull * time } else { 0.0 };
            if restitution * approach_speed > self.least_bounce(&a, &b, point.normal, restitution) {
                *target = row.rate(&a, &b) + (1.0 + restitution) * approach_speed;
            }
            blows.push(Blow { point, row, approach_speed });
        }
        let impulse = exchange(&mut a, &mut b, &blows, targets, &contact);
        // Whatever overflows here is left to the solver, whose answer is checked.
        let is_sane =
            |body: &RigidBody| (body.velocity.abs().sum() + body.angular_velocity.abs()) * max(time.abs(), 1.0) < 1e18;
        if !(impulse > 0.0 && time.is_finite() && is_sane(&a) && is_sane(&b)) {
            return false;
        }
        for ((body, before), mut after) in
            contact.bodies.into_iter().zip(before).zip([a, b]).filter(|(_, after)| after.is_dynamic())
        {
            let (gain, setback) = (after.velocity - before.velocity, &mut self.bodies.setbacks[body as usize]);
            let (owed, head_start) = (gain * -max(time, 0.0), gain * -min(time, 0.0));
            setback.owed += Vector3::new(owed.x, owed.y, (before.angular_velocity - after.angular_velocity) * time);
            setback.head_start += head_start;
            after.center = after.center + head_start;
            self.bodies.states[body as usize] = after;
            self.bodies.set_back.insert(body);
        }
        self.report_impact(slot, &blows, before[1].velocity * time, impulse);
        if self.events.kinds.contains(EventKinds::CONTACTS) && !self.contacts.touching.contains(slot) {
            self.start_touching(slot);
        }
        true
    }

    /// Puts the setbacks into the solver's answer, so that the bodies' whole motion is guarded and interpolated.
    pub(super) fn apply_setbacks(&mut self) {
        for body in self.bodies.set_back.iter() {
            let Setback { owed, head_start } = std::mem::take(&mut self.bodies.setbacks[body as usize]);
            let (state, motion) = (&mut self.bodies.states[body as usize], &mut self.bodies.motions[body as usize]);
            state.center = state.center + -head_start;
            motion.shift += owed.xy() + head_start;
            motion.turn += owed.z;
        }
        self.bodies.set_back.clear();
    }
}
