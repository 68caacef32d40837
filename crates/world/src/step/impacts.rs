//! Bounces, and impact events.
//!
//! A solver only stops bodies that meet. This stage then sends them apart, so every solver bounces alike. It runs
//! while the bodies still hold the velocities that they came in with, and changes those in the solver's answer.

use jostle2d_dynamics::{ContactPoint, RigidBody, Row};
use jostle2d_math::Real;
use jostle2d_math::internal::{length, max, min};
use smallvec::SmallVec;

use crate::{Event, EventKinds, Impact, World};

/// A bounce must outlast this many steps of the pull toward the surface. A fixed least speed would kill the slow
/// bounces of a billiard table, where nothing pulls; with none at all, a heap would shiver for ever.
const SHORTEST_BOUNCE: Real = 1.5;

/// Passes over the two points of a flat impact: enough for a box to come back level.
const PASSES: usize = 12;

/// A point at which two bodies came in fast.
struct Blow {
    point: ContactPoint,
    row: Row,
    approach_speed: Real,
}

impl World {
    pub(super) fn resolve_impacts(&mut self) {
        self.with_list(|world, candidates| {
            world.contacts.bouncy.list_into(candidates);
            if world.events.kinds.contains(EventKinds::IMPACTS) {
                let is_dull = |slot: &&u32| !world.contacts.bouncy.contains(**slot);
                candidates.extend(world.contacts.roster.active().iter().filter(is_dull));
            }
            let substep = world.settings.dt / world.solver.figures().substeps.max(1) as Real;
            candidates.iter().for_each(|&slot| world.resolve_impact(slot, substep));
        });
    }

    #[inline]
    fn resolve_impact(&mut self, slot: u32, substep: Real) {
        let details = self.contacts.details[slot as usize];
        if details.bodies.iter().all(|&body| self.bodies.is_at_rest(body)) {
            return;
        }
        let contact = &self.contacts.all[slot];
        let [a, b] = contact.bodies.map(|body| &self.bodies.states[body as usize]);
        let reports = self.events.kinds.contains(EventKinds::IMPACTS);
        // The duller a bounce, the less it would be missed, whichever way the surface faces.
        let strongest = max(length(a.acceleration), length(b.acceleration)) * (1.0 - details.restitution);
        let floor = max(SHORTEST_BOUNCE * strongest * self.settings.dt, 0.5 * self.settings.sleep_speed);
        let spin = |body: &RigidBody, side: usize| {
            body.angular_velocity.abs() * self.bodies.paces[contact.bodies[side] as usize].extent
        };
        // An extent is measured along the axes, and a corner may be √2 times as far.
        let fastest = length(b.velocity - a.velocity) + std::f32::consts::SQRT_2 * (spin(a, 0) + spin(b, 1));
        if details.restitution * fastest <= floor && !(reports && fastest > self.settings.impact_speed) {
            return;
        }
        let mut blows = SmallVec::<[Blow; 2]>::new();
        let mut is_bouncing = false;
        for point in contact.evaluate(a, b) {
            let (row, pull) = (
                point.normal_row(),
                max(a.acceleration.dot(&point.normal).abs(), b.acceleration.dot(&point.normal).abs()),
            );
            let approach_speed = -row.rate(a, b);
            let least = max(SHORTEST_BOUNCE * pull * self.settings.dt, floor);
            is_bouncing |= details.restitution * approach_speed > least;
            blows.push(Blow { point, row, approach_speed });
        }
        let Some(hardest) = blows.iter().max_by(|x, y| x.approach_speed.total_cmp(&y.approach_speed)) else { return };
        let is_reported = reports && hardest.approach_speed > self.settings.impact_speed;
        if !is_bouncing && !is_reported {
            return;
        }
        let mut impulse = self.solver.contact(slot).impulse;
        if impulse <= 0.0 {
            return;
        }
        let (bodies, normal) = (contact.bodies, hardest.point.normal);
        let point = b.center.rounded() + self.bodies.motions[bodies[1] as usize].shift + hardest.point.arms[1];
        if is_bouncing {
            impulse += self.bounce(slot, &blows, substep);
        }
        if is_reported {
            let shapes = if bodies == details.bodies { details.shapes } else { [details.shapes[1], details.shapes[0]] };
            let (contact, approach_speed) = (self.contact_event(shapes), hardest.approach_speed);
            self.events.list.push(Event::Impact(Impact { contact, point, normal, approach_speed, impulse }));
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

        let mut impulses = [0.0; 2];
        for _ in 0..if blows.len() == 2 { PASSES } else { 1 } {
            for ((blow, target), impulse) in blows.iter().zip(targets).zip(&mut impulses) {
                *impulse += drive(&blow.row, &mut a, &mut b, target, [-*impulse, Real::INFINITY]);
            }
        }
        let total = impulses[0] + impulses[1];
        let grip = contact.friction * total;
        drive(&blows[usize::from(impulses[1] > impulses[0])].point.friction_row(), &mut a, &mut b, 0.0, [-grip, grip]);
        for (body, state) in contact.bodies.into_iter().zip([a, b]).filter(|(_, state)| state.is_dynamic()) {
            let motion = &mut self.bodies.motions[body as usize];
            (motion.velocity, motion.angular_velocity) = (state.velocity, state.angular_velocity);
        }
        total
    }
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
