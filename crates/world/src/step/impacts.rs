//! Bounces, and impact events.
//!
//! A solver only stops bodies that meet. This stage then sends them apart, so every solver bounces alike. It runs
//! while the bodies still hold the velocities that they came in with, and changes those in the solver's answer.

use jostle2d_dynamics::internal::ContactLanes;
use jostle2d_dynamics::{Contact, ContactPoint, RigidBody, Row};
use jostle2d_math::internal::{append, length, max, min};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::internal::{LANES, Simd, gather};
use smallvec::SmallVec;

use super::screen::Screen;
use crate::{Event, EventKinds, Impact, World};

/// A bounce must outlast this many steps of the pull toward the surface. A fixed least speed would kill the slow
/// bounces of a billiard table, where nothing pulls; with none at all, a heap would shiver for ever.
const SHORTEST_BOUNCE: Real = 1.5;

/// Passes over the two points of a flat impact: enough for a box to come back level.
const PASSES: usize = 12;

/// A point at which two bodies came in fast.
pub(super) struct Blow {
    pub(super) point: ContactPoint,
    pub(super) row: Row,
    pub(super) approach_speed: Real,
}

/// The contacts that the solver stopped from closing fast enough to bounce, or to be reported.
struct Blows;

impl Screen for Blows {
    const SKIPS_RESTING: bool = true;

    #[inline(always)]
    fn suspects<S: Simd>(world: &World, simd: S, slots: &[u32; LANES], lanes: &ContactLanes<S>) -> u32 {
        let World { settings, bodies, contacts, .. } = world;
        let speed = lanes.approach_speed(0).max(lanes.approach_speed(1));
        // With room for rounding, so that whether impacts are reported has no say in which bounce.
        let speed = speed * 1.01 + speed.constant(0.01 * world.space.tolerances().touch / settings.dt);
        let [restitution, ..] = gather(simd, slots, |slot| {
            [contacts.details.get(slot as usize).map_or(0.0, |details| details.restitution); 4]
        });
        let mut pull = speed.constant(0.0);
        for side in &lanes.slots {
            let [x, y, ..] = gather(simd, side, |body| {
                let body = &bodies.states[body as usize];
                [body.acceleration.x, body.acceleration.y, body.angular_acceleration, body.linear_damping]
            });
            pull = pull.max(x * x + y * y);
        }
        // No more than `World::least_bounce`, whichever way the surface faces.
        let least = pull.sqrt() * (speed.constant(1.0) - restitution) * (SHORTEST_BOUNCE * settings.dt);
        let bounces = (restitution * speed).gt(least.max(speed.constant(0.5 * settings.sleep_speed))).bits();
        let are_reported = world.events.kinds.contains(EventKinds::IMPACTS);
        bounces | if are_reported { speed.gt(speed.constant(settings.impact_speed)).bits() } else { 0 }
    }

    #[inline(always)]
    fn is_confirmed<S: Simd>(world: &World, slot: u32, _: &ContactLanes<S>, _: usize) -> bool {
        world.solver.contact(slot).impulse > 0.0
    }
}

impl World {
    pub(super) fn resolve_impacts(&mut self) {
        let substep = self.substep();
        self.each_screened::<Blows>(
            |World { contacts, events, .. }| {
                if events.kinds.contains(EventKinds::IMPACTS) { &contacts.active } else { &contacts.bouncy }
            },
            |world, slot| world.resolve_impact(slot, substep),
        );
    }

    pub(super) fn substep(&self) -> Real {
        self.settings.dt / self.solver.figures().substeps.max(1) as Real
    }

    /// The least speed with which two bodies leave a surface that faces along `normal`.
    #[inline]
    pub(super) fn least_bounce(&self, a: &RigidBody, b: &RigidBody, normal: Vector, restitution: Real) -> Real {
        // The duller a bounce, the less it would be missed, whichever way the surface faces.
        let pull = |body: &RigidBody| {
            max(body.acceleration.dot(&normal).abs(), length(body.acceleration) * (1.0 - restitution))
        };
        max(SHORTEST_BOUNCE * max(pull(a), pull(b)) * self.settings.dt, 0.5 * self.settings.sleep_speed)
    }

    /// No point of a contact closes faster than this.
    #[inline]
    fn fastest_approach(&self, contact: &Contact) -> Real {
        let [a, b] = [contact.bodies[0] as usize, contact.bodies[1] as usize];
        let (states, paces) = (&self.bodies.states, &self.bodies.paces);
        let spin =
            states[a].angular_velocity.abs() * paces[a].extent + states[b].angular_velocity.abs() * paces[b].extent;
        // An extent is measured along the axes, and a corner may be √2 times as far.
        length(states[b].velocity - states[a].velocity) + std::f32::consts::SQRT_2 * spin
    }

    #[inline]
    pub(super) fn is_too_slow_to_bounce(&self, contact: &Contact, restitution: Real) -> bool {
        let (a, b) = (&self.bodies.states[contact.bodies[0] as usize], &self.bodies.states[contact.bodies[1] as usize]);
        restitution * self.fastest_approach(contact) <= self.least_bounce(a, b, Vector::zeros(), restitution)
    }

    #[inline]
    fn resolve_impact(&mut self, slot: u32, substep: Real) {
        let (contact, restitution) = (&self.contacts.all[slot], self.contacts.details[slot as usize].restitution);
        let mut impulse = self.solver.contact(slot).impulse;
        let (a, b) = (&self.bodies.states[contact.bodies[0] as usize], &self.bodies.states[contact.bodies[1] as usize]);
        let blow = |point: ContactPoint| Blow {
            point,
            row: point.normal_row(),
            approach_speed: -point.normal_row().rate(a, b),
        };
        let blows: SmallVec<[Blow; 2]> = contact.evaluate(a, b).map(blow).collect();
        let shift = self.bodies.motions[contact.bodies[1] as usize].shift;
        if blows
            .iter()
            .any(|blow| restitution * blow.approach_speed > self.least_bounce(a, b, blow.point.normal, restitution))
        {
            impulse += self.bounce(slot, &blows, substep);
        }
        self.report_impact(slot, &blows, shift, impulse);
    }

    /// `shift` is how far body B has moved by the time of the impact.
    pub(super) fn report_impact(&mut self, slot: u32, blows: &[Blow], shift: Vector, impulse: Real) {
        let hardest = blows.iter().max_by(|x, y| x.approach_speed.total_cmp(&y.approach_speed));
        if let Some(&Blow { point, approach_speed, .. }) = hardest
            && self.events.kinds.contains(EventKinds::IMPACTS)
            && approach_speed > self.settings.impact_speed
        {
            let (bodies, shapes) = (self.contacts.all[slot].bodies, self.contacts.details[slot as usize].shapes);
            let (contact, normal) = (self.contact_event(shapes), point.normal);
            let point = self.bodies.states[bodies[1] as usize].center.rounded() + shift + point.arms[1];
            append(&mut self.events.list, Event::Impact(Impact { contact, point, normal, approach_speed, impulse }));
        }
    }

    /// Returns the normal impulse that it adds.
    fn bounce(&mut self, slot: u32, blows: &[Blow], substep: Real) -> Real {
        let (contact, restitution) = (&self.contacts.all[slot], self.contacts.details[slot as usize].restitution);
        let motions = contact.bodies.map(|body| self.bodies.motions[body as usize]);
        let [mut a, mut b] = [0, 1].map(|side| {
            let mut body = self.bodies.states[contact.bodies[side] as usize];
            (body.velocity, body.angular_velocity) = (motions[side].velocity, motions[side].angular_velocity);
            body
        });
        let mut targets = [Real::NEG_INFINITY; 2];
        for (Blow { point, row, approach_speed }, target) in blows.iter().zip(&mut targets) {
            // The bodies came in from one gap and leave from another, and the pull does work over both. Symplectic
            // Euler's velocities lag its positions by half a sub-step, which would otherwise cost height.
            let pull = (a.acceleration - b.acceleration).dot(&point.normal);
            let lag = 0.5 * substep * pull;
            let moved =
                |side: usize| row.linear[side].dot(&motions[side].shift) + row.angular[side] * motions[side].turn;
            let end_gap = point.gap + moved(0) + moved(1);
            // A second point that is still on its way takes no part.
            if *approach_speed > 0.0 && end_gap <= approach_speed * substep + self.space.tolerances().graze {
                let arriving = (approach_speed + lag) * (approach_speed + lag) + 2.0 * pull * point.gap;
                *target = max(restitution * restitution * arriving - 2.0 * pull * end_gap, 0.0).sqrt() + lag;
            }
        }

        let total = exchange(&mut a, &mut b, blows, targets, contact);
        for (body, state) in contact.bodies.into_iter().zip([a, b]).filter(|(_, state)| state.is_dynamic()) {
            let motion = &mut self.bodies.motions[body as usize];
            (motion.velocity, motion.angular_velocity) = (state.velocity, state.angular_velocity);
        }
        total
    }
}

/// Pushes two bodies apart until each point parts at its target speed, with friction. Returns the normal impulse.
pub(super) fn exchange(
    a: &mut RigidBody,
    b: &mut RigidBody,
    blows: &[Blow],
    targets: [Real; 2],
    &Contact { friction, slip_target, .. }: &Contact,
) -> Real {
    let mut impulses = [0.0; 2];
    for _ in 0..if targets.iter().all(|target| target.is_finite()) { PASSES } else { 1 } {
        for ((blow, target), impulse) in blows.iter().zip(targets).zip(&mut impulses) {
            *impulse += drive(&blow.row, a, b, target, [-*impulse, Real::INFINITY]);
        }
    }
    let (total, hardest) = (impulses[0] + impulses[1], &blows[usize::from(impulses[1] > impulses[0])]);
    drive(&hardest.point.friction_row(), a, b, slip_target, [-friction * total, friction * total]);
    total
}

/// Applies and returns the impulse, within bounds, that brings a row's rate nearest to `target`.
fn drive(row: &Row, a: &mut RigidBody, b: &mut RigidBody, target: Real, [least, most]: [Real; 2]) -> Real {
    let inverse_mass = row.inverse_mass(a, b);
    let impulse =
        if inverse_mass > 0.0 { min(max((target - row.rate(a, b)) / inverse_mass, least), most) } else { 0.0 };
    row.push(0, a, impulse);
    row.push(1, b, impulse);
    impulse
}
