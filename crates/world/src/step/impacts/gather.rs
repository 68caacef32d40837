//! Finds the bodies of a cluster, outward from the two that meet, for as far as the step can afford.

use jostle2d_base::{BitSet, lengthen};
use jostle2d_collision::internal::Meeting;
use jostle2d_dynamics::{BodyType, ContactPoint, Equation, Goal, RigidBody, Row};
use jostle2d_geometry::internal::Manifold;
use jostle2d_math::{Real, Vector, length, max, min};

use super::cluster::{Cluster, JointRow, Member, Point};
use super::flights::Flights;
use super::withhold::{is_taut, may_land};
use super::{is_rigid, island_of, lighter_of, substeps};
use crate::contacts::place_contact;
use crate::graph::Graph;
use crate::hooks::HookedGraph;
use crate::step::narrow_phase::contact_of;

/// Of a pile. What lies beyond is reached by a later impact, or by the next step's solver.
const MOST_BODIES: Real = 48.0;

/// In multiplications, for the joints that must answer a blow as one: some 10 ms. That is a beam of some 3,000 welds, or
/// 70 knots of a net. A lone blow follows bouncy contacts at any cost, and one in a crowd for a share of this.
const MOST_WORK: Real = 4e6;

/// Among so many other impacts in a pile, a cluster has half as many bodies.
const HALVING_CROWD: Real = 4.0;

/// So it has on an island of so many bodies, for a dull impact and for one that may bounce. In a larger pile, nobody can
/// tell what should come of it.
const HALVING_SIZES: [Real; 2] = [12.0, 40.0];

/// A cluster takes on no more contacts with new bodies once it has this many more points than bodies: those of a rack of
/// billiard balls, or of a stack of as many boxes.
const SPARE_POINTS: usize = 16;

/// What a body strikes is as good as a wall once it is this many times as heavy.
const MASS_RATIO: Real = 100.0;

/// The cosine of 18°. A pile that is stacked on steeper faces than that is a heap, and gives way to a blow.
const LEVEL: Real = 0.95;

/// In steps of its pull: a body that is slower than this is settling, and not falling.
const SETTLING: Real = 2.0;

impl Cluster {
    /// A soft contact only counts if it bounces, or is the pair's own in a crush.
    pub(super) fn gather(
        &mut self,
        hooked: &mut HookedGraph<'_>,
        flights: &Flights,
        withheld: &BitSet,
        (pair, Meeting { time, is_crush }): (u32, Meeting),
        crowd: Real,
    ) {
        self.members.clear();
        self.joint_rows.clear();
        self.points.clear();
        // The pair's own contact comes first, since it wakes a sleeper.
        let Some((own, _)) = touch(hooked, flights, pair, time) else { return };
        let graph = &hooked.graph();
        let bodies = graph.space.owners_of(pair);
        let (size, is_bouncy) = (graph.islands.size(island_of(graph, bodies)), graph.contacts.bouncy.contains(own));
        let is_whole = is_bouncy || may_land(graph, island_of(graph, bodies));
        let size = size as Real / HALVING_SIZES[usize::from(is_bouncy)];
        self.room =
            [bodies[1], bodies[0]].map(|other| MASS_RATIO / graph.bodies.states[other as usize].inverse_mass.max());
        let most = 1.5 + (MOST_BODIES - 3.0) / (1.0 + size * size * size);
        let crowding = 1.0 + crowd / HALVING_CROWD;
        self.most_bodies = 2 + (most / crowding) as usize;
        let spare_work = MOST_WORK / (crowding * crowding * crowding * crowding - 1.0);
        self.time = time;
        // The lighter body goes first. It has the pair's own contact, and the other may not have to be looked at.
        let sides = if self.room[0] < self.room[1] { [1, 0] } else { [0, 1] };
        sides
            .into_iter()
            .for_each(|side| _ = self.add_member(bodies[side], self.state_of(graph, flights, bodies[side]), side));
        self.has_wall = self.room[sides[1]] <= 0.0;
        self.members.iter_mut().for_each(|member| member.is_own = withheld.contains(own));

        let mut next = 0;
        while let Some(&Member { body, state, is_own, .. }) = self.members.get(next) {
            if state.is_dynamic() {
                let graph = &hooked.graph();
                self.add_joints(graph, flights, next, is_own && is_whole);
                self.pairs.extend(graph.space.solid_pairs(body).take(if self.is_wall(next) { 0 } else { usize::MAX }));
            }
            for index in 0..self.pairs.len() {
                let (graph, other) = (&hooked.graph(), self.pairs[index]);
                let (owners, may_grow) =
                    (graph.space.owners_of(other), self.points.len() < self.members.len() + SPARE_POINTS);
                let slot = graph.space.tag(other).filter(|_| is_own);
                let passes_blow = slot.is_some_and(|slot| passes_blow(graph, slot)) && self.work(next) < spare_work;
                let is_due =
                    passes_blow || slot.is_some_and(|slot| withheld.contains(slot) && self.work(next) < MOST_WORK);
                let is_free = || is_bouncy || other == pair || !owners.iter().any(|&owner| is_taut(graph, owner));
                let is_linked = (self.may_link(graph, flights, next, owners, [may_grow, is_due]) && is_free())
                    || (self.is_wall(1) && owners.contains(&self.members[1].body));
                if (is_linked || self.add_footing(graph, flights, next, other))
                    && let Some((slot, manifold)) = touch(hooked, flights, other, time)
                    && let graph = &hooked.graph()
                    && (is_rigid(graph, slot) || graph.contacts.bouncy.contains(slot) || (is_crush && other == pair))
                {
                    let mut contact = graph.contacts.all[slot];
                    place_contact(&mut contact, owners, &manifold, 0.0);
                    let members = self.link(graph, flights, next, contact.bodies);
                    members.into_iter().for_each(|member| self.members[member].is_own |= passes_blow);
                    let [a, b] = members.map(|member| &self.members[member].state);
                    self.points.extend(contact.evaluate(a, b).map(|point| Point { pair: other, slot, members, point }));
                }
            }
            self.pairs.clear();
            next += 1;
        }
    }

    /// Whether a member is the struck body, and so heavy that its own contacts do not count. A drum may have thousands.
    fn is_wall(&self, member: usize) -> bool {
        member == 1 && self.has_wall
    }

    /// Whether a member's side is not yet as good as a wall to the other.
    fn is_light(&self, member: usize) -> bool {
        self.room[self.members[member].side] > 0.0
    }

    fn find(&self, body: u32) -> Option<usize> {
        let place = *self.places.get(body as usize)? as usize;
        (self.members.get(place)?.body == body).then_some(place)
    }

    /// What solving the cluster would take. The members that are yet to be visited make the width of its matrix's band,
    /// and each point of contact may take a solve of its own.
    fn work(&self, visited: usize) -> Real {
        let (rows, members) = ((self.joint_rows.len() + self.points.len()) as Real, self.members.len() as Real);
        let band = (members - visited as Real) * rows / members;
        rows * (band * band + self.points.len() as Real)
    }

    /// Whether a link of the member that is being visited is yet to be added, and there is room for its other body. One
    /// that `is_due` gets its room however crowded the step is.
    fn may_link(
        &self,
        graph: &Graph<'_>,
        flights: &Flights,
        visited: usize,
        ends: [u32; 2],
        [may_grow, is_due]: [bool; 2],
    ) -> bool {
        let other = ends[usize::from(ends[0] == self.members[visited].body)];
        let earliest = || graph.space.frame(other).earliest_time(&flights.path(graph.bodies, other, graph.settings.dt));
        let has_room = || {
            ((may_grow && self.members.len() < self.most_bodies && self.is_light(visited)) || is_due)
                && (self.time >= 0.0 || self.time >= earliest())
        };
        !graph.bodies.sleep_states[other as usize].is_dynamic
            || self.find(other).map_or_else(has_room, |index| index > visited && self.members[index].state.is_dynamic())
    }

    /// Where there is no room for the body that a member stands on, that stands in for the ground, if it is at rest and
    /// level. Says whether a pair is with such a body.
    fn add_footing(&mut self, graph: &Graph<'_>, flights: &Flights, visited: usize, pair: u32) -> bool {
        let Some(contact) = graph.space.tag(pair).map(|slot| &graph.contacts.all[slot]) else { return false };
        let side = usize::from(contact.bodies[0] == self.members[visited].body);
        let (body, [a, b]) = (contact.bodies[side], contact.bodies.map(|body| &graph.bodies.states[body as usize]));
        let (state, found) = ([a, b][side], self.find(body));
        let bears = |point: ContactPoint| {
            point.normal.dot(&state.acceleration) * [-1.0, 1.0][side] > LEVEL * length(state.acceleration)
        };
        // One that an earlier impact has set moving would be a ram of infinite mass.
        let (kick, spin) = flights.get(body).map(|flight| flight.kick).unwrap_or_default();
        let kicked = length(state.velocity + kick) + spin.abs() * graph.bodies.sleep_states[body as usize].extent;
        let is_footing = max(length(state.velocity), kicked)
            <= SETTLING * length(state.acceleration) * graph.settings.dt
            && found.is_none_or(|index| !self.members[index].state.is_dynamic())
            && graph.bodies.joints[body].is_empty()
            && !graph.bodies.forced.contains(body)
            && contact.evaluate(a, b).next().is_some_and(bears);
        if is_footing && found.is_none() {
            let mut state = self.state_of(graph, flights, body);
            (state.body_type, state.inverse_mass, state.inverse_inertia) = (BodyType::Kinematic, Vector::zeros(), 0.0);
            self.add_member(body, state, 0);
        }
        is_footing
    }

    /// The members that a link joins.
    fn link(&mut self, graph: &Graph<'_>, flights: &Flights, visited: usize, bodies: [u32; 2]) -> [usize; 2] {
        let side = self.members[visited].side;
        bodies.map(|body| {
            self.find(body).unwrap_or_else(|| self.add_member(body, self.state_of(graph, flights, body), side))
        })
    }

    /// A body as it lies and moves at the cluster's time.
    fn state_of(&self, graph: &Graph<'_>, flights: &Flights, body: u32) -> RigidBody {
        let (mut state, path) =
            (graph.bodies.states[body as usize], flights.path(graph.bodies, body, graph.settings.dt));
        if graph.bodies.awake.contains(body) {
            let motion = &graph.bodies.motions[body as usize];
            state.center = state.center + path.at(self.time).position;
            state.set_angle(state.angle() + f64::from(flights.turn(graph.bodies, body, self.time)));
            // Symplectic Euler's velocities run half a sub-step behind its positions. Left so, a bounce would lose height.
            let lag = 0.5 / substeps(graph);
            state.velocity = motion.velocity + path.bend * ((self.time - 1.0 + lag) / graph.settings.dt);
            state.angular_velocity = motion.angular_velocity;
        }
        state
    }

    fn add_member(&mut self, body: u32, state: RigidBody, side: usize) -> usize {
        if state.is_dynamic() {
            self.room[side] -= 1.0 / max(state.inverse_mass.max(), Real::MIN_POSITIVE);
        } else {
            self.most_bodies += usize::from(self.members.len() >= 2);
        }
        lengthen(&mut self.places, body as usize + 1);
        self.places[body as usize] = self.members.len() as u32;
        self.members.push(Member { body, state, side, is_own: false });
        self.members.len() - 1
    }

    fn add_joints(&mut self, graph: &Graph<'_>, flights: &Flights, visited: usize, is_own: bool) {
        for &slot in &graph.bodies.joints[self.members[visited].body] {
            let joint = &graph.constraints.joints[slot as usize];
            if !(graph.constraints.active_list.is_active(slot)
                && self.may_link(
                    graph,
                    flights,
                    visited,
                    joint.bodies(),
                    [true, is_own && self.is_light(visited) && self.work(visited) < MOST_WORK],
                ))
            {
                continue;
            }
            let members = self.link(graph, flights, visited, joint.bodies());
            members.into_iter().for_each(|member| self.members[member].is_own |= is_own);
            let kicks = joint.bodies().map(|body| flights.get(body).map(|flight| flight.kick).unwrap_or_default());
            let [a, b] = members.map(|member| &self.members[member].state);
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let force = graph.constraints.equation_force(slot, index, graph.solver, graph.settings.dt);
                for (axis, row) in equation.measure.rows(a, b).enumerate() {
                    let (dt, key) = (graph.settings.dt, [slot, index as u32]);
                    let law = equation.softness.resolve(1.0 / max(row.inverse_mass(a, b), 1e-30), dt);
                    let give = law.map_or(0.0, |(stiffness, damping)| 1.0 / ((stiffness * dt + damping) * dt));
                    let bounds = spare_impulses(graph, equation, &row, force[axis]).filter(|_| give.is_finite());
                    let kicked = |side: usize| row.linear[side].dot(&kicks[side].0) + row.angular[side] * kicks[side].1;
                    let holds = give == 0.0 && bounds == Some([Real::NEG_INFINITY, Real::INFINITY]);
                    let slip = if holds { kicked(0) + kicked(1) } else { 0.0 };
                    self.joint_rows.extend(bounds.map(|bounds| JointRow {
                        key,
                        axis,
                        members,
                        row,
                        bounds,
                        give,
                        slip,
                    }));
                }
            }
        }
    }
}

/// Whether a contact is bouncy and bears no load, like those in a rack of billiard balls.
fn passes_blow(graph: &Graph<'_>, slot: u32) -> bool {
    let inverse_mass = || graph.bodies.states[lighter_of(graph, graph.contacts.all[slot].bodies) as usize].inverse_mass;
    graph.contacts.bouncy.contains(slot)
        && graph.contacts.impulse(slot, graph.solver) * inverse_mass().max() <= 0.5 * graph.settings.sleep_speed
}

/// The contact of a pair and its points, if it touches at this time.
fn touch(hooked: &mut HookedGraph<'_>, flights: &Flights, pair: u32, time: Real) -> Option<(u32, Manifold)> {
    let Graph { space, bodies, settings, .. } = hooked.graph();
    let manifold = space.contact_at(pair, &|body| flights.path(bodies, body, settings.dt), time)?;
    Some((contact_of(hooked, pair, &manifold)?, manifold))
}

/// The least and the greatest impulse that a row can add in this step to its `force`. A spring has none: it takes time.
fn spare_impulses(graph: &Graph<'_>, equation: &Equation, row: &Row, force: Real) -> Option<[Real; 2]> {
    let ([least, most], dt, touch) = (equation.force_bounds, graph.settings.dt, graph.space.tolerances().touch);
    let least = if equation.measure.has_two_rows() { -most } else { least };
    let (pull, push) = (min(least - force, 0.0) * dt, max(most - force, 0.0) * dt);
    let touch = if equation.measure.anchors().is_some() { touch } else { touch / graph.settings.units_per_meter };
    match equation.goal {
        Goal::Hold(_) | Goal::Speed(_) => Some([pull, push]),
        Goal::Range(lower, upper) => {
            let (is_low, is_high) = (row.value <= lower + touch, row.value >= upper - touch);
            (is_low || is_high).then_some([if is_high { pull } else { 0.0 }, if is_low { push } else { 0.0 }])
        }
        _ => None,
    }
}
