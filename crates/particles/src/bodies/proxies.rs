//! Bodies during the sub-steps of particles.

use std::ops::{Index, IndexMut};

use jostle2d_base::NONE;
use jostle2d_dynamics::BodyType;
use jostle2d_math::{Position, Real, Rotation, Vector, cross, exp, perp};

use super::ties::TieRecord;
use super::{Reaction, Surroundings, Tie};

/// The most bodies that take part only because they hold up others. Those beyond them keep their course.
const MOST_NEIGHBORS: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Proxy {
    body: u32,
    body_type: BodyType,
    /// Its ties are known, and so it may be moved.
    is_open: bool,
    pub(super) is_tied: bool,
    pub(super) center: Vector,
    pub(super) rotation: Rotation,
    pub(super) velocity: Vector,
    pub(super) spin: Real,
    pub(super) inverse_mass: Vector,
    pub(super) inverse_inertia: Real,
    /// What a sub-step adds to the two velocities, and the shares that damping leaves of them.
    gain: (Vector, Real),
    keep: (Real, Real),
    /// Since the start of the step.
    path: (Vector, Real),
    received: (Vector, Real),
    is_struck: bool,
    /// How many grips share its mass in this sub-step.
    pub(super) grips: Real,
}

impl Proxy {
    #[inline]
    pub(super) fn velocity_at(&self, arm: Vector) -> Vector {
        self.velocity + perp(arm) * self.spin
    }

    /// How much a unit impulse along `direction` at `arm` changes the velocity there along `other`.
    #[inline]
    pub(super) fn response(&self, arm: Vector, direction: Vector, other: Vector) -> Real {
        self.inverse_mass.dot(&direction.component_mul(&other))
            + self.inverse_inertia * cross(arm, direction) * cross(arm, other)
    }

    #[inline]
    pub(super) fn push(&mut self, impulse: Vector, angular_impulse: Real) {
        self.velocity += self.inverse_mass.component_mul(&impulse);
        self.spin += self.inverse_inertia * angular_impulse;
    }

    /// Takes an impulse from a point.
    #[inline]
    pub(super) fn receive(&mut self, arm: Vector, impulse: Vector) {
        if self.body_type == BodyType::Dynamic && impulse.x.abs() + impulse.y.abs() < Real::INFINITY {
            self.push(impulse, cross(arm, impulse));
            self.received = (self.received.0 + impulse, self.received.1 + cross(arm, impulse));
            self.is_struck |= impulse != Vector::zeros();
        }
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    /// Its body, or [`NONE`] if that is static.
    pub(super) fn moving_body(&self) -> u32 {
        if self.body_type == BodyType::Static { NONE } else { self.body }
    }
}

#[derive(Debug, Default)]
pub(super) struct Proxies {
    pub(super) list: Vec<Proxy>,
    /// By the slot of a body.
    index_of: Vec<u32>,
    pub(super) ties: Vec<TieRecord>,
    fresh_ties: Vec<Tie>,
    origin: Position,
    pub(super) h: Real,
    has_strands: bool,
}

impl Proxies {
    pub(super) fn reset(&mut self, origin: Position, h: Real, has_strands: bool) {
        self.list.drain(..).for_each(|proxy| self.index_of[proxy.body as usize] = NONE);
        self.ties.clear();
        (self.origin, self.h, self.has_strands) = (origin, h, has_strands);
    }

    pub(super) fn find(&self, body: u32) -> Option<u32> {
        self.index_of.get(body as usize).copied().filter(|&index| index != NONE)
    }

    fn add(&mut self, body: u32, surroundings: &dyn Surroundings) -> u32 {
        if let Some(index) = self.find(body) {
            return index;
        }
        let state = surroundings.body(body);
        self.index_of.resize(self.index_of.len().max(body as usize + 1), NONE);
        self.index_of[body as usize] = self.list.len() as u32;
        self.list.push(Proxy {
            body,
            body_type: state.body_type,
            center: state.center - self.origin,
            rotation: state.rotation(),
            velocity: state.velocity,
            spin: state.angular_velocity,
            keep: (1.0, 1.0),
            ..Proxy::default()
        });
        self.index_of[body as usize]
    }

    /// The proxy of a body, with its mass and its ties.
    pub(super) fn open(&mut self, body: u32, surroundings: &dyn Surroundings) -> u32 {
        let (index, h) = (self.add(body, surroundings), self.h);
        if self[index].is_open || !self[index].is_dynamic() {
            return index;
        }
        let (state, proxy) = (surroundings.body(body), &mut self[index]);
        (proxy.is_open, proxy.inverse_mass, proxy.inverse_inertia) = (true, state.inverse_mass, state.inverse_inertia);
        proxy.gain = (state.acceleration * h, state.angular_acceleration * h);
        proxy.keep = (exp(-state.linear_damping * h), exp(-state.angular_damping * h));
        let mut fresh = std::mem::take(&mut self.fresh_ties);
        surroundings.ties(body, &|other| self.find(other).is_none_or(|other| !self[other].is_open), &mut fresh);
        for tie in fresh.drain(..) {
            let proxies = tie.bodies.map(|body| self.add(body, surroundings));
            proxies.into_iter().for_each(|proxy| self[proxy].is_tied = self[proxy].is_dynamic());
            // A strand turns errors of position into impulses. Adding those up between two masses would set them swinging.
            let remembers = !(self.has_strands && proxies.iter().all(|&proxy| self[proxy].is_dynamic()));
            self.ties.push(TieRecord::new(&tie, proxies, remembers, h));
        }
        self.fresh_ties = fresh;
        index
    }

    /// Opens the bodies that hold up the open ones, the nearest first.
    pub(super) fn open_neighbors(&mut self, surroundings: &dyn Surroundings) {
        let (mut next, mut opened) = (0, 0);
        while let Some(proxy) = self.list.get(next).filter(|_| opened < MOST_NEIGHBORS) {
            opened += usize::from(proxy.is_dynamic() && !proxy.is_open);
            self.open(proxy.body, surroundings);
            next += 1;
        }
    }

    pub(super) fn kick(&mut self) {
        for proxy in &mut self.list {
            proxy.velocity = proxy.velocity * proxy.keep.0 + proxy.gain.0;
            proxy.spin = proxy.spin * proxy.keep.1 + proxy.gain.1;
        }
        self.warm_start_ties();
    }

    pub(super) fn drift(&mut self) {
        self.advance_ties();
        for proxy in &mut self.list {
            let (shift, turn) = (proxy.velocity * self.h, proxy.spin * self.h);
            (proxy.center, proxy.path) = (proxy.center + shift, (proxy.path.0 + shift, proxy.path.1 + turn));
            if turn != 0.0 {
                proxy.rotation = Rotation::new(turn) * proxy.rotation;
            }
        }
    }

    pub(super) fn reactions(&self) -> impl Iterator<Item = Reaction> + '_ {
        self.list.iter().filter(|proxy| proxy.is_struck).map(|proxy| Reaction {
            body: proxy.body,
            impulse: proxy.received.0,
            angular_impulse: proxy.received.1,
            path: (!proxy.is_tied).then_some(proxy.path),
        })
    }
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
