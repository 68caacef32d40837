//! Bodies during the sub-steps of particles.

use std::borrow::{Borrow, BorrowMut};
use std::ops::{Index, IndexMut};

use jostle2d_base::{NONE, refill};
use jostle2d_dynamics::gauss_seidel::{Bounds, relax};
use jostle2d_dynamics::{BodyType, Motion, RigidBody};
use jostle2d_math::{Position, Real, Rotation, Vector, cross, exp, length, max, min};

use super::burdens::Bearing;
use crate::solver::{Bulk, Reaction, Surroundings, Tie};

/// The most bodies that take part only because they hold up others. Those beyond them keep their course.
const MOST_NEIGHBORS: usize = 64;

/// A change of speed, in any unit. Only points that have run away give one so great, and it would overflow the body's own solver.
const WILDEST: Real = 1e12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Proxy {
    pub(super) slot: u32,
    /// In the points' frame. Until its ties are known it has no inverse mass, and is not `open`.
    pub(super) body: RigidBody,
    /// It is known only where there is a fluid.
    pub(super) bulk: Bulk,
    is_open: bool,
    pub(super) is_tied: bool,
    pub(super) is_welded: bool,
    /// The shares of its two velocities that damping leaves after a sub-step.
    keep: (Real, Real),
    /// Since the start of the step.
    motion: Motion,
    received: (Vector, Real),
    /// In this step or the last.
    pub(super) is_struck: bool,
    /// The sum of the forces that its ties start from.
    support: Vector,
    /// From zero to one: how much added mass its contacts need in this sub-step.
    pub(super) need: Real,
    /// From zero to one: how far it is [debris](super::burdens) in this sub-step.
    pub(super) debris: Real,
    /// Of the fluid at its centre, if it is [debris](super::debris). That is one under water, and a half at the surface.
    pub(super) fullness: Real,
    /// After the step: the mass of the points that touch it, and their momentum.
    pub(super) company: (Real, Vector),
    /// See [`Reaction::wet_mass`].
    pub(super) wet_mass: Real,
    /// From zero to one: how far it is [calm](super::calm) in this step, and how far it would be if it were slow.
    pub(super) calm: Real,
    pub(super) trust: Real,
    /// The impulse of the fluid that it has not felt for that, and the moment.
    unfelt: (Vector, Real),
    /// How many grips share its mass in this sub-step.
    pub(super) grips: Real,
    /// Its own inverse masses.
    own: Triple,
    /// In this sub-step.
    pub(super) bearing: Bearing,
    /// Its added masses in this sub-step, and their velocities before it.
    added: Triple,
    before: Triple,
    /// The least masses that it has in this sub-step, for the sake of its ties.
    ballast: Triple,
}

/// One number for each way in which a body moves: along x and y, and turning.
pub(super) type Triple = [Real; 3];

impl Proxy {
    #[inline]
    pub(super) fn center(&self) -> Vector {
        self.body.center.rounded()
    }

    /// How far it reaches from its centre, which is without end if nothing can move it.
    #[inline]
    pub(super) fn size(&self) -> Real {
        if self.body.is_dynamic() { self.bulk.extent } else { Real::INFINITY }
    }

    /// The mean over its area, in a fluid with this velocity.
    pub(super) fn speed_through(&self, flow: Vector) -> Real {
        let turning = 0.5 * self.bulk.extent * self.body.angular_velocity;
        ((self.body.velocity - flow).norm_squared() + turning * turning).sqrt()
    }

    /// From the centre of mass to a place.
    #[inline]
    pub(super) fn arm(&self, place: Vector) -> Vector {
        place - self.center()
    }

    /// How much a unit impulse along `direction` at `arm` changes the speed there.
    #[inline]
    pub(super) fn response(&self, arm: Vector, direction: Vector) -> Real {
        let lever = cross(arm, direction);
        self.body.inverse_mass.dot(&direction.component_mul(&direction)) + self.body.inverse_inertia * lever * lever
    }

    /// Takes an impulse from a point.
    #[inline]
    pub(super) fn receive(&mut self, arm: Vector, impulse: Vector) {
        self.receive_about_center(impulse, cross(arm, impulse));
    }

    #[inline]
    fn receive_about_center(&mut self, impulse: Vector, moment: Real) {
        let change = (impulse.x.abs() + impulse.y.abs()) * max(self.body.inverse_mass.x, self.body.inverse_mass.y);
        if self.body.is_dynamic() && change < WILDEST {
            self.body.apply_impulse(impulse, moment);
            self.received = (self.received.0 + impulse, self.received.1 + moment);
            self.is_struck |= impulse != Vector::zeros();
        }
    }

    /// Takes an impulse from a fluid, as far as it is not calm.
    #[inline]
    pub(super) fn feel(&mut self, arm: Vector, impulse: Vector) {
        self.feel_about_center(impulse, cross(arm, impulse));
    }

    #[inline]
    pub(super) fn feel_about_center(&mut self, impulse: Vector, moment: Real) {
        if self.body.is_dynamic() {
            self.unfelt = (self.unfelt.0 + impulse * self.calm, self.unfelt.1 + moment * self.calm);
            self.receive_about_center(impulse * (1.0 - self.calm), moment * (1.0 - self.calm));
        }
    }

    /// Takes an impulse in place of the fluid's, as far as it is calm.
    pub(super) fn feel_instead(&mut self, impulse: Vector, moment: Real) {
        self.unfelt = (self.unfelt.0 - impulse * self.calm, self.unfelt.1 - moment * self.calm);
        self.receive_about_center(impulse * self.calm, moment * self.calm);
    }

    pub(super) fn take_unfelt(&mut self) -> (Vector, Real) {
        std::mem::take(&mut self.unfelt)
    }

    /// Its [response](Self::response) to what it [feels](Self::feel).
    #[inline]
    pub(super) fn felt_response(&self, arm: Vector, direction: Vector) -> Real {
        self.response(arm, direction) * (1.0 - self.calm)
    }

    /// From zero to one: how far a fluid's points of this radius resolve it. Under one, it is [debris](super::debris).
    #[inline]
    pub(super) fn resolution(&self, radius: Real) -> Real {
        if self.body.is_dynamic() { min(0.5 * self.bulk.extent / radius, 1.0) } else { 1.0 }
    }

    /// How far they feel it as a wall. That falls faster than its area, or the least unevenness of a deep pressure would trap it.
    #[inline]
    pub(super) fn solidity(&self, radius: Real) -> Real {
        let resolution = self.resolution(radius);
        resolution * resolution * resolution
    }

    fn velocities(&self) -> Triple {
        [self.body.velocity.x, self.body.velocity.y, self.body.angular_velocity]
    }

    pub(super) fn own_inverse_mass(&self) -> Real {
        max(self.own[0], self.own[1])
    }

    /// The share of its mass that is added.
    fn added_share(&self) -> Real {
        max(self.added[0] * self.body.inverse_mass.x, self.added[1] * self.body.inverse_mass.y)
    }

    /// How many times its own mass it has in one way of moving.
    fn heaviness(&self, way: usize) -> Real {
        max(1.0 + self.own[way] * self.added[way], self.own[way] * self.ballast[way])
    }

    fn set_inverse_masses(&mut self, [x, y, turning]: Triple) {
        (self.body.inverse_mass, self.body.inverse_inertia) = (Vector::new(x, y), turning);
    }

    fn take_on_mass(&mut self) {
        let Self { own, bearing: Bearing { masses, .. }, .. } = *self;
        self.added = std::array::from_fn(|i| max(masses[i] - 1.0 / own[i], 0.0));
        self.set_inverse_masses(std::array::from_fn(|i| own[i] / self.heaviness(i)));
        self.before = self.velocities();
        self.is_struck |= self.added != [0.0; 3];
    }

    fn carry_mass(&mut self) {
        let Bearing { masses, gain, .. } = self.bearing;
        let [x, y] = [0, 1].map(|i| gain[i] / max(masses[i], Real::MIN_POSITIVE));
        let changes = [x, y, -self.debris * self.before[2]];
        self.before = std::array::from_fn(|i| self.before[i] + changes[i]);
        let [x, y, turning] = std::array::from_fn(|i| self.added[i] * changes[i]);
        self.body.apply_impulse(Vector::new(x, y), turning);
    }

    /// The momentum that its added masses have gained in this sub-step.
    pub(super) fn surplus(&self) -> Triple {
        std::array::from_fn(|i| self.added[i] * (self.velocities()[i] - self.before[i]))
    }

    /// Its body, or [`NONE`] if that is static.
    pub(super) fn moving_body(&self) -> u32 {
        if self.body.body_type == BodyType::Static { NONE } else { self.slot }
    }
}

impl Borrow<RigidBody> for Proxy {
    fn borrow(&self) -> &RigidBody {
        &self.body
    }
}

impl BorrowMut<RigidBody> for Proxy {
    fn borrow_mut(&mut self) -> &mut RigidBody {
        &mut self.body
    }
}

#[derive(Debug, Default)]
pub(super) struct Proxies {
    list: Vec<Proxy>,
    /// By the slot of a body.
    index_of: Vec<u32>,
    ties: Vec<Tie>,
    /// By proxy: the sums of its ties' forces, of their sizes, and of those times their levers squared.
    tensions: Vec<(Vector, Real, Real)>,
    /// So many of them have given their impulses in this sub-step. The others were added in the course of it.
    started: usize,
    origin: Position,
    h: Real,
    has_strands: bool,
    has_fluid: bool,
}

impl Proxies {
    pub(super) fn reset(&mut self, origin: Position, h: Real, has_strands: bool, has_fluid: bool) {
        self.list.drain(..).for_each(|proxy| self.index_of[proxy.slot as usize] = NONE);
        self.ties.clear();
        (self.origin, self.h, self.has_strands, self.has_fluid) = (origin, h, has_strands, has_fluid);
    }

    fn find(&self, slot: u32) -> Option<u32> {
        self.index_of.get(slot as usize).copied().filter(|&index| index != NONE)
    }

    fn add(&mut self, slot: u32, surroundings: &dyn Surroundings) -> u32 {
        self.find(slot).unwrap_or_else(|| {
            let mut body = *surroundings.body(slot);
            (body.center, body.inverse_mass, body.inverse_inertia) =
                ((body.center - self.origin).into(), Vector::zeros(), 0.0);
            self.index_of.resize(self.index_of.len().max(slot as usize + 1), NONE);
            self.index_of[slot as usize] = self.list.len() as u32;
            let bulk = if self.has_fluid { surroundings.bulk(slot) } else { Bulk::default() };
            self.list.push(Proxy { slot, body, bulk, ..Proxy::default() });
            self.index_of[slot as usize]
        })
    }

    /// The proxy of a body, with its mass and its ties.
    pub(super) fn open(&mut self, slot: u32, surroundings: &dyn Surroundings) -> u32 {
        let (index, h) = (self.add(slot, surroundings), self.h);
        if self[index].is_open || !self[index].body.is_dynamic() {
            return index;
        }
        let (state, proxy) = (surroundings.body(slot), &mut self[index]);
        proxy.own = [state.inverse_mass.x, state.inverse_mass.y, state.inverse_inertia];
        proxy.set_inverse_masses(proxy.own);
        (proxy.is_open, proxy.keep) = (true, (exp(-state.linear_damping * h), exp(-state.angular_damping * h)));
        let (first, mut ties) = (self.ties.len(), std::mem::take(&mut self.ties));
        surroundings.ties(slot, h, &|other| self.find(other).is_none_or(|other| !self[other].is_open), &mut ties);
        for tie in &mut ties[first..] {
            tie.bodies = tie.bodies.map(|slot| self.add(slot, surroundings));
            for (proxy, direction) in tie.bodies.into_iter().zip(tie.row.linear) {
                self[proxy].is_tied = self[proxy].body.is_dynamic();
                self[proxy].support += direction * (tie.impulse / h);
            }
        }
        self.ties = ties;
        index
    }

    /// Opens the bodies that hold up the open ones, the nearest first.
    pub(super) fn open_neighbors(&mut self, surroundings: &dyn Surroundings) {
        let (mut next, mut opened) = (0, 0);
        while let Some(proxy) = self.list.get(next).filter(|_| opened < MOST_NEIGHBORS) {
            opened += usize::from(proxy.body.is_dynamic() && !proxy.is_open);
            self.open(proxy.slot, surroundings);
            next += 1;
        }
    }

    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    pub(super) fn has_dynamic(&self) -> bool {
        self.list.iter().any(|proxy| proxy.is_open)
    }

    pub(super) fn has_ties(&self) -> bool {
        !self.ties.is_empty()
    }

    /// Once the bearings have their loads. A body needs all of its added mass if those and its ties' would give it this speed.
    pub(super) fn find_needs(&mut self, squeezed: Real) {
        // The points' contacts may let go while its ties still push, which would fling the bare body.
        self.list.iter_mut().for_each(|proxy| proxy.bearing.load += length(proxy.support) * self.h);
        for tie in &self.ties {
            // A gap that closes in this sub-step is about to stop the points as well.
            let is_gap = matches!(tie.bounds, Bounds::Between(0.0, _));
            let closing = if is_gap { max(target(tie) - tie.rate(&self.list), 0.0) } else { 0.0 };
            for end in tie.bodies {
                let bearing = &mut self.list[end as usize].bearing;
                bearing.load += tie.impulse.abs() + closing * bearing.weight;
            }
        }
        for proxy in &mut self.list {
            proxy.need =
                if proxy.is_welded { 1.0 } else { min(proxy.bearing.load * proxy.own_inverse_mass() / squeezed, 1.0) };
        }
    }

    /// A light body that its ties pull two ways, such as a link between two loads, would be flung by what is left over, since their
    /// directions stay as they are through the step. So it gets this much mass for each unit of the forces that cancel.
    pub(super) fn find_ballasts(&mut self, mass_per_force: Real) {
        refill(&mut self.tensions, self.list.len(), Default::default());
        for tie in &self.ties {
            for (side, end) in tie.bodies.into_iter().enumerate() {
                let (sum, sizes, levers) = &mut self.tensions[end as usize];
                let force = tie.row.linear[side] * (tie.impulse / self.h);
                (*sum, *sizes) = (*sum + force, *sizes + length(force));
                *levers += (tie.impulse / self.h).abs() * tie.row.angular[side].powi(2) * length(tie.row.linear[side]);
            }
        }
        for (proxy, &(sum, sizes, levers)) in self.list.iter_mut().zip(&self.tensions) {
            // A strand holds a welded one already.
            let mass = if proxy.is_welded { 0.0 } else { (sizes - length(sum)) * mass_per_force };
            proxy.ballast = [mass, mass, mass * levers / max(sizes, Real::MIN_POSITIVE)];
        }
    }

    pub(super) fn take_on_masses(&mut self) {
        self.list.iter_mut().filter(|proxy| proxy.is_open).for_each(Proxy::take_on_mass);
    }

    pub(super) fn carry_masses(&mut self) {
        self.list.iter_mut().filter(|proxy| proxy.is_open).for_each(Proxy::carry_mass);
    }

    /// The greatest share of a body's mass that is added.
    pub(super) fn most_added(&self) -> Real {
        self.list.iter().map(Proxy::added_share).fold(0.0, max)
    }

    /// Once the points have had their refund: the bodies themselves never received that momentum.
    pub(super) fn shed_masses(&mut self) {
        for proxy in &mut self.list {
            let [x, y, turning] = proxy.surplus();
            proxy.received = (proxy.received.0 - Vector::new(x, y), proxy.received.1 - turning);
            (proxy.added, proxy.bearing, proxy.debris) = Default::default();
            proxy.set_inverse_masses(proxy.own);
        }
    }

    /// Speeds the bodies up, and repeats the ties' last impulses.
    pub(super) fn kick(&mut self) {
        for proxy in self.list.iter_mut().filter(|proxy| proxy.is_open) {
            let [x, y, turning] = std::array::from_fn(|i| self.h / proxy.heaviness(i));
            let Proxy { body, keep, .. } = proxy;
            body.velocity = body.velocity * keep.0 + body.acceleration.component_mul(&Vector::new(x, y));
            body.angular_velocity = body.angular_velocity * keep.1 + body.angular_acceleration * turning;
        }
        for tie in &mut self.ties {
            // A strand turns errors of position into impulses. Adding those up between two masses would set them swinging.
            if self.has_strands && tie.bodies.iter().all(|&proxy| self.list[proxy as usize].body.is_dynamic()) {
                tie.impulse = 0.0;
            }
            tie.apply(&mut self.list, tie.impulse);
        }
        self.started = self.ties.len();
    }

    pub(super) fn solve_ties(&mut self) {
        let started = std::mem::replace(&mut self.started, self.ties.len());
        self.ties[started..].iter_mut().for_each(|tie| tie.impulse = 0.0);
        for index in 0..self.ties.len() {
            let tie = &mut self.ties[index];
            let [a, b] = tie.bodies.map(|proxy| &self.list[proxy as usize].body);
            tie.inverse_mass = tie.row.inverse_mass(a, b);
            let target = target(tie);
            relax(&mut self.ties, index, &mut self.list, target);
        }
    }

    pub(super) fn drift(&mut self) {
        for tie in &mut self.ties {
            tie.row.value += self.h * tie.rate(&self.list);
            // An arm that kept its direction would turn its body too late, and rock it ever harder.
            for (side, arm) in tie.note.arms.iter_mut().enumerate().filter(|(_, arm)| **arm != Vector::zeros()) {
                let turned = Rotation::new(self.list[tie.bodies[side] as usize].body.angular_velocity * self.h) * *arm;
                tie.row.angular[side] += cross(turned - std::mem::replace(arm, turned), tie.row.linear[side]);
            }
        }
        for Proxy { body, motion, .. } in self.list.iter_mut().filter(|proxy| proxy.moving_body() != NONE) {
            let mut own = Motion::steady(body.velocity, body.angular_velocity, self.h);
            body.advance(&own);
            (own.shift, own.turn) = (own.shift + motion.shift, own.turn + motion.turn);
            *motion = own;
        }
    }

    pub(super) fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.list.iter().filter(|proxy| proxy.is_struck && proxy.is_open).map(|proxy| Reaction {
            body: proxy.slot,
            impulse: proxy.received.0,
            angular_impulse: proxy.received.1,
            is_tied: proxy.is_tied,
            support: proxy.support,
            wet_mass: proxy.wet_mass,
            company: proxy.company,
            motion: proxy.motion,
        })
    }
}

/// The rate that a tie asks for.
fn target(tie: &Tie) -> Real {
    tie.note.speed - tie.note.bias * max(tie.row.value, tie.note.least)
}

impl Index<u32> for Proxies {
    type Output = Proxy;

    #[inline]
    fn index(&self, index: u32) -> &Proxy {
        &self.list[index as usize]
    }
}

impl IndexMut<u32> for Proxies {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Proxy {
        &mut self.list[index as usize]
    }
}
