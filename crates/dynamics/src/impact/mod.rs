//! One instant in which some bodies strike each other: how they leave, given all that touches or holds them.
//!
//! An *elastic* contact bounces back all the speed that it stops, and a *plastic* one only stops it. All elastic contacts
//! that are closing bounce at once, against the plastic ones and the joints, and that is repeated for those that then
//! close. So a level landing stays level, and a Newton's cradle passes a blow along. The method is that of Smith,
//! Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on simultaneous impact" (2012).
//!
//! ```text
//! λ = ∫₀¹ λ(s) ds        λ(s): the impulses if the contacts with a restitution above s are elastic
//! ```
//!
//! For one contact that is Newton's law of restitution. For many, it is a mean of outcomes of which none gains energy or
//! leaves a contact closing, and it changes smoothly with every restitution. Friction is added last.

mod active_set;

use jostle2d_math::{Real, Vector, max, min};
use smallvec::SmallVec;

use self::active_set::{ActiveSet, Line, Triple};
use crate::{RigidBody, Row};

/// As a share of the fastest rate: well above the rounding of the rows, which come in single precision.
const TOLERANCE: f64 = 1e-5;

/// A light body between a heavy one and a wall is struck π·√ratio times, and keeps next to none of the energy. Past
/// this many strikes of one contact, those that were at rest are taken for plastic, which comes to the same.
const MOST_STRIKES: u8 = 12;

/// Friction's bounds follow the normal impulses, which it changes.
const FRICTION_PASSES: usize = 3;

/// A bound on friction has settled once it changes by less than this share.
const SETTLED: f64 = 0.03;

/// A moving body may crush another against a wall, which no impulse can mend. It gives way at this many times the
/// momentum that all the bodies would have at the fastest rate.
const CRUSHING: f64 = 1e3;

/// A point at which two bodies touch.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Along the normal.
    pub normal: Row,
    /// Along the surface.
    pub tangent: Row,
    /// The share of its closing speed that comes back.
    pub restitution: Real,
    /// Coulomb's coefficient.
    pub friction: Real,
    /// The rate that friction drives the tangent toward.
    pub slip_target: Real,
    /// One of the bodies is static, so this one never gives way.
    pub is_wall: bool,
}

/// What an impact has done at a row.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// Along the row.
    pub impulse: Real,
    /// The greatest speed at which it closed.
    pub approach_speed: Real,
}

#[derive(Clone, Copy, Debug, Default)]
struct Role {
    /// None for a joint's row.
    touch: Option<Touch>,
    bounds: [f64; 2],
    slip: f64,
    was_closing: bool,
    is_elastic: bool,
    is_struck: bool,
    strikes: u8,
    has_bounced: bool,
    approach_speed: f64,
    total: f64,
    /// The line of its friction, once it has one.
    grip: Option<usize>,
}

/// The bodies and rows of one impact. Both go by the order in which they were added. Bodies should come in the order of
/// their distance from the blow, which keeps the matrix banded.
#[derive(Clone, Debug, Default)]
pub struct ImpactSolver {
    set: ActiveSet,
    roles: Vec<Role>,
    start: Vec<Triple>,
}

impl ImpactSolver {
    /// Starts on another impact.
    pub fn clear(&mut self) {
        self.set.clear();
        self.roles.clear();
        self.start.clear();
    }

    /// Adds a body with the velocities that it comes in with.
    pub fn add_body(&mut self, body: &RigidBody) {
        self.set.inverse_masses.push(triple(body.inverse_mass, body.inverse_inertia));
        self.set.velocities.push(triple(body.velocity, body.angular_velocity));
        self.start.push(triple(body.velocity, body.angular_velocity));
    }

    /// Adds a point of contact.
    pub fn add_touch(&mut self, bodies: [usize; 2], touch: Touch) {
        self.add(line(bodies, &touch.normal), [0.0, f64::INFINITY], Some(touch), 0.0);
    }

    /// Adds a row of a joint, which keeps its rate with an impulse within `bounds`, or a limit, which keeps it from
    /// closing any faster. It gives way by `give` for each unit of impulse. So much of its rate as is a `slip` is stopped.
    pub fn add_joint(&mut self, bodies: [usize; 2], row: &Row, bounds: [Real; 2], give: Real, slip: Real) {
        self.add(Line { give: give.into(), ..line(bodies, row) }, bounds.map(f64::from), None, slip);
    }

    fn add(&mut self, line: Line, bounds: [f64; 2], touch: Option<Touch>, slip: Real) {
        let bounds = if self.set.add(line) { bounds } else { [0.0; 2] };
        self.roles.push(Role { touch, bounds, slip: slip.into(), ..Role::default() });
    }

    /// Finds the impulses.
    pub fn strike(&mut self) {
        let tolerance = self.aim(|_| 0.0);
        let mut level = 0.0;
        let restitutions = self.roles.iter().filter_map(|role| Some(f64::from(role.touch?.restitution)));
        // Up to a restitution of 1, the outcome that is left at that level has no weight.
        let end = if restitutions.fold(0.0, max) > 1.0 { f64::INFINITY } else { 1.0 };
        while level < end {
            let next = [|_: &Role| true, |role: &Role| role.was_closing]
                .into_iter()
                .find_map(|may_bounce| self.reflect(level, may_bounce, tolerance))
                .or_else(|| self.reflect(level, |_| false, tolerance))
                .unwrap_or(f64::INFINITY);
            let weight = if next.is_finite() { next } else { 1.0 } - level;
            self.roles.iter_mut().zip(&self.set.lines).for_each(|(role, line)| role.total += weight * line.impulse);
            level = next;
        }
        (0..self.roles.len()).for_each(|index| self.set.set_impulse(index, self.roles[index].total));
        self.add_friction(tolerance);
    }

    /// Takes back all but a `share` of every impulse, for an impact that is cut short.
    pub fn cut_short(&mut self, share: Real) {
        for index in 0..self.set.lines.len() {
            self.set.set_impulse(index, self.set.lines[index].impulse * f64::from(share));
        }
    }

    /// From now on, no impulse turns this body.
    pub fn lock_rotation(&mut self, body: usize) {
        self.set.inverse_masses[body].z = 0.0;
        self.set.fix_all();
        for (role, line) in self.roles.iter_mut().zip(&self.set.lines) {
            role.bounds = if self.set.response(line, line) > 0.0 { role.bounds } else { [0.0; 2] };
        }
    }

    /// Replaces the bodies' velocities, and finds the least change to them by which each point of contact parts at
    /// `least_rate` or more. The joints keep their rates.
    pub fn part(&mut self, velocity: impl Fn(usize) -> (Vector, Real), least_rate: impl Fn(usize) -> Real) {
        for (body, start) in self.start.iter_mut().enumerate() {
            let (linear, angular) = velocity(body);
            *start = triple(linear, angular);
        }
        let tolerance = self.aim(least_rate);
        self.set.velocities.clone_from(&self.start);
        if tolerance > 0.0 {
            self.reflect(0.0, |_| false, tolerance);
        }
    }

    /// The change in a body's velocity and angular velocity.
    pub fn change(&self, body: usize) -> (Vector, Real) {
        let change = (self.set.velocities[body] - self.start[body]).cast::<Real>();
        (change.xy(), change.z)
    }

    /// What has happened at a row.
    pub fn blow(&self, row: usize) -> Blow {
        Blow { impulse: self.set.lines[row].impulse as Real, approach_speed: self.roles[row].approach_speed as Real }
    }

    /// Sets the rows' targets, and returns the rate that counts as none.
    fn aim(&mut self, least_rate: impl Fn(usize) -> Real) -> f64 {
        let mut fastest = 0.0f64;
        for (index, (role, line)) in self.roles.iter_mut().zip(&mut self.set.lines).enumerate() {
            let rate = line.rate(&self.start);
            line.target = match (&role.touch, role.bounds) {
                (Some(_), _) => least_rate(index).into(),
                (None, [0.0, _]) => min(rate, 0.0),
                (None, [_, 0.0]) => max(rate, 0.0),
                _ => rate - std::mem::take(&mut role.slip),
            };
            role.approach_speed = max(line.target - rate, 0.0);
            fastest = max(fastest, role.approach_speed);
        }
        let masses = self.set.inverse_masses.iter().map(|inverse| inverse.xy().max()).filter(|&inverse| inverse > 0.0);
        let crushing = CRUSHING * fastest * masses.map(f64::recip).sum::<f64>();
        for role in &mut self.roles {
            role.was_closing = role.approach_speed > TOLERANCE * fastest;
            if role.touch.is_some_and(|touch| !touch.is_wall) && role.bounds[1] > 0.0 && crushing > 0.0 {
                role.bounds[1] = crushing;
            }
        }
        TOLERANCE * fastest
    }

    /// Finds λ(`level`), and returns the level from which it would be another. It fails if the strikes do not end.
    fn reflect(&mut self, level: f64, may_bounce: fn(&Role) -> bool, tolerance: f64) -> Option<f64> {
        let restitution = |role: &Role| role.touch.map_or(0.0, |touch| f64::from(touch.restitution));
        self.set.velocities.clone_from(&self.start);
        self.set.lines.iter_mut().for_each(|line| (line.impulse, line.bounds) = (0.0, [0.0; 2]));
        for role in &mut self.roles {
            (role.is_elastic, role.strikes) = (may_bounce(role) && restitution(role) > level, 0);
        }
        let (mut next, mut is_first) = (f64::INFINITY, true);
        loop {
            let mut is_any_struck = false;
            for (role, line) in self.roles.iter_mut().zip(&self.set.lines) {
                let closing = line.target - line.rate(&self.set.velocities);
                role.is_struck = role.is_elastic && closing > tolerance;
                if role.is_struck {
                    (role.strikes, role.approach_speed) = (role.strikes + 1, max(role.approach_speed, closing));
                    (next, is_any_struck, role.has_bounced) = (min(next, restitution(role)), true, true);
                }
                if role.strikes > MOST_STRIKES {
                    return None;
                }
            }
            if !(is_any_struck || std::mem::take(&mut is_first)) {
                return Some(next);
            }
            // Compression, in which the struck contacts come to rest, and expansion, in which they push as much again.
            self.push_on(|role| !role.is_elastic || role.is_struck, is_any_struck, tolerance);
            if is_any_struck {
                for index in (0..self.roles.len()).filter(|&index| self.roles[index].is_struck) {
                    let Line { impulse, bounds, .. } = self.set.lines[index];
                    self.set.set_impulse(index, impulse + (impulse - bounds[0]));
                }
                self.push_on(|role| !role.is_elastic, false, tolerance);
            }
            is_first = false;
        }
    }

    /// Solves for the rows that take part. No contact takes back what it has pushed before.
    ///
    /// A motor `saves_half` of its strength for the expansion, which would otherwise give back more than was stopped.
    fn push_on(&mut self, takes_part: impl Fn(&Role) -> bool, saves_half: bool, tolerance: f64) {
        for (role, line) in self.roles.iter().zip(&mut self.set.lines) {
            line.bounds = match (takes_part(role), role.touch) {
                (false, _) => [line.impulse; 2],
                (true, Some(_)) => [line.impulse, max(role.bounds[1], line.impulse)],
                (true, None) if saves_half => role.bounds.map(|bound| 0.5 * (bound + line.impulse)),
                (true, None) => role.bounds,
            };
        }
        self.set.solve(tolerance);
    }

    /// Friction tips a body, and the normal impulses answer to that. One that has bounced may only change by so little
    /// that the bounce's own loss of energy pays for it.
    fn add_friction(&mut self, tolerance: f64) {
        for (role, line) in self.roles.iter().zip(&mut self.set.lines) {
            line.bounds = role.bounds;
            if let Some(touch) = role.touch.filter(|_| role.has_bounced && line.impulse > 0.0) {
                let restitution = min(f64::from(touch.restitution), 1.0);
                line.target = max(line.rate(&self.set.velocities), 0.0);
                line.bounds = [restitution, 0.5 + 0.5 / restitution].map(|share| share * line.impulse);
            }
        }
        for _ in 0..FRICTION_PASSES {
            let (mut has_changed, mut slides) = (false, SmallVec::<[_; 16]>::new());
            for (index, role) in self.roles.iter_mut().enumerate() {
                let Some(touch) = &role.touch else { continue };
                let Line { bodies, impulse, .. } = self.set.lines[index];
                let most = f64::from(touch.friction) * max(impulse, 0.0);
                if role.grip.is_none() && most > 0.0 {
                    let grip = Line { target: touch.slip_target.into(), ..line(bodies, &touch.tangent) };
                    if self.set.response(&grip, &grip) > 0.0 {
                        role.grip = Some(self.set.lines.len());
                        self.set.add(grip);
                    }
                }
                let Some(grip) = role.grip else { continue };
                let Line { impulse, bounds: [_, before], is_free, .. } = self.set.lines[grip];
                has_changed |= (most - before).abs() > SETTLED * most;
                self.set.lines[grip].bounds = [-most, most];
                // What has slid mostly slides on.
                if !is_free && impulse != 0.0 {
                    slides.push((grip, most.copysign(impulse)));
                }
            }
            if !has_changed {
                return;
            }
            slides.into_iter().for_each(|(grip, impulse)| self.set.set_impulse(grip, impulse));
            self.set.solve(tolerance);
        }
    }
}

fn triple(linear: Vector, angular: Real) -> Triple {
    Triple::new(linear.x.into(), linear.y.into(), angular.into())
}

fn line(bodies: [usize; 2], row: &Row) -> Line {
    Line { bodies, jacobian: [0, 1].map(|side| triple(row.linear[side], row.angular[side])), ..Line::default() }
}
