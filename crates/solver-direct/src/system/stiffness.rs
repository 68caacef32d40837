//! Geometric stiffness: how tension resists a body's turning, and a rod's swinging.
//!
//! ```text
//! tautness = Σ force · arm        drag = max(h² · |tautness| − inertia, 0)        impulse = −drag · (spin − flywheel)
//! ```
//!
//! A step is stable by itself while h² · tautness is less than the inertia, so only the excess is made implicit. Implicit
//! Euler would drag toward rest, which drains a swing or a whirl. Here the drag is toward a flywheel that follows the
//! body's own spin, as in a viscous crankshaft damper: it takes out a vibration, and costs a steady turn nothing.

use jostle2d_math::{Real, max, min};

use super::System;
use super::line::Role;
use crate::factor::Triple;
use crate::record::Flywheel;

/// The share of its lag that a flywheel keeps over a sub-step. With none it would be a plain inertia, and damp nothing.
const KEPT_LAG: Real = 0.5;

/// The share of its drag that a flywheel keeps over a sub-step, at the least. Growing costs energy, so a drag should not
/// follow every tremor of the tension.
const KEPT_DRAG: f64 = 0.9;

/// In radians. A body that outturns its system this far in a sub-step counts as twice as taut, and a faster one as up to so many times.
/// The crack of a whip would otherwise spin its lightest links faster than they can be followed.
const WHIP_TURN: Real = 0.1;
const WHIP_CAUTION: Real = 30.0;

/// The share of a system's kinetic energy that aims and flywheels may add in a sub-step, as they give back what they took.
const LARGEST_WORK: f64 = 1e-2;

impl Flywheel {
    /// drag · the flywheel's rate, for a drag that may have grown, on something that moved at `rate`.
    ///
    /// What is added to a flywheel has only as much of that rate as is `common` to the whole system. Otherwise a jerk on
    /// a spinning link would make energy from nothing.
    #[inline(always)]
    pub(super) fn momentum(self, drag: f64, rate: Real, common: Real) -> f64 {
        let kept = min(drag, self.drag.into());
        kept * f64::from(rate + self.lag) + (drag - kept) * f64::from(max(min(common, max(rate, 0.0)), min(rate, 0.0)))
    }

    /// After a sub-step with this drag, in which what it follows went from one rate to another.
    #[inline(always)]
    fn followed(self, drag: f64, [before, after]: [Real; 2], common: Real) -> Self {
        let lag =
            if drag > 0.0 { KEPT_LAG * ((self.momentum(drag, before, common) / drag) as Real - after) } else { 0.0 };
        Self { drag: drag as Real, lag }
    }

    fn least_drag(self) -> f64 {
        KEPT_DRAG * f64::from(self.drag)
    }
}

/// What tension does to one body's turning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turning {
    pub(super) inertia: f64,
    /// In N·m/rad.
    tautness: Real,
    /// The inertia that has been added for it.
    drag: f64,
    /// As the last sub-step left it.
    pub(super) flywheel: Flywheel,
}

impl Turning {
    pub(super) fn new(inertia: f64) -> Self {
        Self { inertia, tautness: 0.0, drag: 0.0, flywheel: Flywheel::default() }
    }

    /// A push counts as a pull does: a straight chain could otherwise buckle through any angle in one step.
    fn wanted(&self, h: Real) -> f64 {
        f64::from(h * h * self.tautness.abs()) - self.inertia
    }
}

impl System {
    /// Goes by the impulses that the lines start from.
    pub(super) fn start_stiffness(&mut self) {
        for (mass, turning) in self.masses.iter_mut().zip(&mut self.turning) {
            turning.drag = turning.flywheel.least_drag();
            mass.z = turning.inertia + turning.drag;
        }
        self.stiffen(0.0);
    }

    /// Raises the drag on each body that its tautness would shake. Says whether some had to grow by more than `slack`
    /// times what it has: the velocities were then found with too little, and must be found again.
    pub(super) fn stiffen(&mut self, slack: f64) -> bool {
        let (count, h, inverse_h) = (self.members.len(), self.h, 1.0 / self.h);
        if !self.has_joints {
            return false;
        }
        self.turning.iter_mut().for_each(|turning| turning.tautness = 0.0);
        for line in &self.lines {
            let force = line.impulse as Real * inverse_h;
            (0..2).for_each(|side| self.turning[line.ranks[side] as usize].tautness += force * line.leverage[side]);
        }
        let common_spin = self.bulk.spin();
        for (turning, velocity) in self.turning.iter_mut().zip(&self.velocities) {
            let whipping = (velocity.z as Real - common_spin) * h / WHIP_TURN;
            turning.tautness *= min(1.0 + whipping * whipping, WHIP_CAUTION);
        }
        let lacks = |turning: &Turning| turning.wanted(h) - turning.drag > slack * (turning.inertia + turning.drag);
        if !self.turning[..count].iter().any(lacks) {
            return false;
        }
        for (mass, turning) in self.masses.iter_mut().zip(&mut self.turning[..count]) {
            turning.drag = max(turning.wanted(h), turning.drag);
            mass.z = turning.inertia + turning.drag;
        }
        self.is_factorised = false;
        true
    }

    /// Likewise for the line across a taut rod.
    pub(super) fn stiffen_sideways(&mut self, index: usize, per_impulse: Real, is_start: bool) -> bool {
        let stiffness = f64::from(per_impulse) * self.lines[index - 1].impulse.abs();
        let (line, flywheel) = (&mut self.lines[index], self.rows[index].1.flywheel);
        // A knot may have several rods, whose stiffnesses add up.
        let mass = 0.5 * f64::from(line.mass);
        let wanted = max(stiffness - mass, flywheel.least_drag());
        let lacks = line.mass > 0.0 && (is_start || wanted > 2.0 * line.weight + mass);
        if lacks {
            (line.weight, line.mending_weight, line.drag) = (wanted, wanted, wanted);
            line.base = flywheel.momentum(wanted, line.last_rate, 0.0);
            self.is_factorised = false;
        }
        lacks
    }

    /// The momentum that a body lacks at its present velocity, before the lines' impulses.
    #[inline(always)]
    pub(super) fn lacking_momentum(&self, rank: usize) -> Triple {
        let (Turning { inertia, drag, flywheel, .. }, velocity) = (self.turning[rank], self.velocities[rank]);
        let (change, mass) = (self.free[rank] - velocity, self.masses[rank]);
        let dragging =
            flywheel.momentum(drag, self.bodies[rank].angular_velocity, self.bulk.spin()) - drag * velocity.z;
        Triple::new(mass.x * change.x, mass.y * change.y, inertia * change.z + dragging)
    }

    /// Aims and flywheels go by the last sub-step's motion, and do no work while that changes smoothly. But a linkage
    /// that snaps through a dead centre could gain energy from them. Then this drops both, and says so.
    pub(super) fn drop_guesses_that_do_work(&mut self) -> bool {
        if !self.has_joints {
            return false;
        }
        let (mut work, mut energy, common_spin) = (0.0, 0.0, self.bulk.spin());
        for line in &self.lines {
            let rate = match line.role {
                Role::Sideways(_) => line.rate(&self.velocities) - line.target,
                _ if line.aim != 0.0 => -f64::from(line.aim),
                _ => continue,
            };
            work += line.impulse * (f64::from(line.last_rate) + rate);
        }
        for (rank, body) in self.bodies[..self.members.len()].iter().enumerate() {
            let (Turning { inertia, drag, flywheel, .. }, velocity) = (self.turning[rank], self.velocities[rank]);
            let dragging = flywheel.momentum(drag, body.angular_velocity, common_spin) - drag * velocity.z;
            work += dragging * (f64::from(body.angular_velocity) + velocity.z);
            energy +=
                Triple::new(self.masses[rank].x, self.masses[rank].y, inertia).dot(&velocity.component_mul(&velocity));
        }
        // A chord is run faster than its arc.
        let turn = f64::from(common_spin * self.h);
        let does_work = work > (LARGEST_WORK + 0.5 * turn * turn) * energy;
        if does_work {
            for (line, (_, row)) in self.lines.iter_mut().zip(&mut self.rows) {
                line.mending -= line.aim;
                line.target += f64::from(std::mem::take(&mut line.aim));
                if let Role::Sideways(_) = line.role {
                    (line.base, row.flywheel) = (0.0, Flywheel::default());
                }
            }
            self.turning.iter_mut().for_each(|turning| turning.flywheel = Flywheel::default());
        }
        does_work
    }

    /// Lets each flywheel catch up with the velocities just found.
    pub(super) fn turn_flywheels(&mut self) {
        if !self.has_joints {
            return;
        }
        for ((turning, body), motion) in self.turning.iter_mut().zip(&self.bodies).zip(&self.motions) {
            turning.flywheel = turning.flywheel.followed(
                turning.drag,
                [body.angular_velocity, motion.angular_velocity],
                self.bulk.spin(),
            );
        }
        for (line, (_, row)) in self.lines.iter().zip(&mut self.rows).filter(|(line, _)| line.drag > 0.0) {
            let rate = (line.rate(&self.velocities) - line.target) as Real;
            row.flywheel = row.flywheel.followed(line.drag, [line.last_rate, rate], 0.0);
        }
    }
}
