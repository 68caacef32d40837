//! The bodies that take part in one impact, with the contacts and joints among them, as they lie at its time.

use jostle2d_base::BitSet;
use jostle2d_dynamics::impact::{ImpactSolver, Touch};
use jostle2d_dynamics::{BodyType, ContactPoint, Equation, Goal, RigidBody, Row};
use jostle2d_math::{Real, Vector, length, max, min};

use super::flights::Flights;
use super::withhold::{LARGEST_LANDING, least_bounce};
use super::{is_rigid, island_of, substeps};
use crate::contacts::place_contact;
use crate::step::motion::SANE;
use crate::step::narrow_phase::contact_of;
use crate::{Hooks, World};

/// The cost grows with the cube of this. What lies beyond is reached by a later impact, or by the next step's solver.
const MOST_BODIES: Real = 48.0;
const MOST_JOINT_ROWS: usize = 150;

/// Among so many other impacts in a pile, a cluster has half as many bodies.
const HALVING_CROWD: Real = 4.0;

/// So it has on an island of so many bodies, for a dull impact and for one that may bounce. In a larger pile, nobody can
/// tell what should come of it.
const HALVING_SIZES: [Real; 2] = [20.0, 40.0];

/// A cluster takes on no more contacts with new bodies once it has this many more points than bodies: those of a rack of
/// billiard balls, or of a stack of as many boxes.
const SPARE_POINTS: usize = 16;

/// What a body strikes is as good as a wall once it is this many times as heavy.
const MASS_RATIO: Real = 100.0;

/// The cosine of 18°. A pile that is stacked on steeper faces than that is a heap, and gives way to a blow.
const LEVEL: Real = 0.95;

/// In steps of its pull: a body that is slower than this is settling, and not falling.
const SETTLING: Real = 2.0;

/// A larger restitution would only overflow.
const MOST_RESTITUTION: Real = 1e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) body: u32,
    pub(super) state: RigidBody,
    /// Which of the two bodies that met it was reached from.
    side: usize,
    /// It is one of those two, or hangs on one by joints alone, and is to bounce or land as one with it.
    is_own: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) pair: u32,
    pub(super) slot: u32,
    pub(super) members: [usize; 2],
    pub(super) point: ContactPoint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct JointRow {
    /// The joint's slot and the equation's index.
    pub(super) key: [u32; 2],
    /// Which of the equation's rows it is.
    pub(super) axis: usize,
    members: [usize; 2],
    row: Row,
    bounds: [Real; 2],
    give: Real,
    /// The rate that an earlier impact has given it, which moved only one of its bodies.
    slip: Real,
}

/// In the solver, the joints' rows come first, and then the points.
#[derive(Debug, Default)]
pub(super) struct Cluster {
    pub(super) members: Vec<Member>,
    pub(super) joint_rows: Vec<JointRow>,
    pub(super) points: Vec<Point>,
    pub(super) solver: ImpactSolver,
    time: Real,
    most_bodies: usize,
    /// For each side: the mass that it may yet take on.
    room: [Real; 2],
    has_wall: bool,
}

impl Cluster {
    /// Goes out from a pair that meets at this time. A soft contact only counts if it bounces, or is the pair's own and
    /// `is_crush`.
    pub(super) fn gather(
        &mut self,
        world: &mut World,
        hooks: &mut dyn Hooks,
        flights: &Flights,
        (pair, time, is_crush): (u32, Real, bool),
        (withheld, crowd): (&BitSet, Real),
    ) {
        self.members.clear();
        self.joint_rows.clear();
        self.points.clear();
        let (bodies, dt) = (world.space.owners_of(pair), world.settings.dt);
        // The pair's own contact comes first, since it wakes a sleeper.
        let manifold = world.space.contact_at(pair, &|body| flights.path(&world.bodies, body, dt), time);
        let Some(own) = manifold.and_then(|manifold| contact_of(world, pair, &manifold, hooks)) else { return };
        let (size, is_bouncy) = (world.islands.size(island_of(world, bodies)), world.contacts.bouncy.contains(own));
        let is_whole = is_bouncy || size <= LARGEST_LANDING;
        let size = size as Real / HALVING_SIZES[usize::from(is_bouncy)];
        self.room =
            [bodies[1], bodies[0]].map(|other| MASS_RATIO / world.bodies.states[other as usize].inverse_mass.max());
        let most = 1.5 + (MOST_BODIES - 3.0) / (1.0 + size * size * size);
        self.most_bodies = 2 + (most / (1.0 + crowd / HALVING_CROWD)) as usize;
        self.time = time;
        // The lighter body goes first. It has the pair's own contact, and the other may not have to be looked at.
        let sides = if self.room[0] < self.room[1] { [1, 0] } else { [0, 1] };
        sides
            .into_iter()
            .for_each(|side| _ = self.add_member(bodies[side], self.state_of(world, flights, bodies[side]), side));
        self.has_wall = self.room[sides[1]] <= 0.0;
        self.members.iter_mut().for_each(|member| member.is_own = withheld.contains(own));

        let mut next = 0;
        while let Some(&Member { body, state, is_own, .. }) = self.members.get(next) {
            if state.is_dynamic() {
                self.add_joints(world, flights, next, is_own && is_whole);
                world.with_list(|world, pairs| {
                    if !self.is_wall(next) {
                        pairs.extend(world.space.solid_pairs(body));
                    }
                    for &other in &*pairs {
                        let paths = |body| flights.path(&world.bodies, body, dt);
                        let owners = world.space.owners_of(other);
                        let may_grow = self.points.len() < self.members.len() + SPARE_POINTS;
                        let is_due = is_own && world.space.tag(other).is_some_and(|slot| withheld.contains(slot));
                        let is_linked = self.may_link(world, flights, next, owners, [may_grow, is_due])
                            || (self.is_wall(1) && owners.contains(&self.members[1].body));
                        if (is_linked || self.add_footing(world, flights, next, other))
                            && let Some(manifold) = world.space.contact_at(other, &paths, time)
                            && let Some(slot) = contact_of(world, other, &manifold, hooks)
                            && (is_rigid(world, slot)
                                || world.contacts.bouncy.contains(slot)
                                || (is_crush && other == pair))
                        {
                            let mut contact = world.contacts.all[slot];
                            place_contact(&mut contact, owners, &manifold, 0.0);
                            let members = self.link(world, flights, next, contact.bodies);
                            let [a, b] = members.map(|member| &self.members[member].state);
                            let points = contact.evaluate(a, b);
                            self.points.extend(points.map(|point| Point { pair: other, slot, members, point }));
                        }
                    }
                });
            }
            next += 1;
        }
    }

    /// Whether a member is the struck body, and so heavy that its own contacts do not count. A drum may have thousands.
    fn is_wall(&self, member: usize) -> bool {
        member == 1 && self.has_wall
    }

    fn find(&self, body: u32) -> Option<usize> {
        self.members.iter().position(|member| member.body == body)
    }

    /// Whether a link of the member that is being visited is yet to be added, and there is room for its other body. One
    /// that `is_due` gets its room however crowded the step is.
    fn may_link(
        &self,
        world: &World,
        flights: &Flights,
        visited: usize,
        ends: [u32; 2],
        [may_grow, is_due]: [bool; 2],
    ) -> bool {
        let other = ends[usize::from(ends[0] == self.members[visited].body)];
        let earliest =
            || world.space.frame(other).earliest_time(&flights.path(&world.bodies, other, world.settings.dt));
        let has_room = || {
            ((may_grow && self.members.len() < self.most_bodies)
                || (is_due && self.members.len() < 2 * MOST_BODIES as usize))
                && self.room[self.members[visited].side] > 0.0
                && (self.time >= 0.0 || self.time >= earliest())
        };
        !world.bodies.sleep_states[other as usize].is_dynamic
            || self.find(other).map_or_else(has_room, |index| index > visited && self.members[index].state.is_dynamic())
    }

    /// Where there is no room for the body that a member stands on, that stands in for the ground, if it is at rest and
    /// level. Says whether a pair is with such a body.
    fn add_footing(&mut self, world: &World, flights: &Flights, visited: usize, pair: u32) -> bool {
        let Some(contact) = world.space.tag(pair).map(|slot| &world.contacts.all[slot]) else { return false };
        let side = usize::from(contact.bodies[0] == self.members[visited].body);
        let (body, [a, b]) = (contact.bodies[side], contact.bodies.map(|body| &world.bodies.states[body as usize]));
        let (state, found) = ([a, b][side], self.find(body));
        let bears = |point: ContactPoint| {
            point.normal.dot(&state.acceleration) * [-1.0, 1.0][side] > LEVEL * length(state.acceleration)
        };
        let is_footing = length(state.velocity) <= SETTLING * length(state.acceleration) * world.settings.dt
            && found.is_none_or(|index| !self.members[index].state.is_dynamic())
            && world.bodies.joints[body].is_empty()
            && !world.bodies.forced.contains(body)
            && contact.evaluate(a, b).next().is_some_and(bears);
        if is_footing && found.is_none() {
            let mut state = self.state_of(world, flights, body);
            (state.body_type, state.inverse_mass, state.inverse_inertia) = (BodyType::Kinematic, Vector::zeros(), 0.0);
            self.add_member(body, state, 0);
        }
        is_footing
    }

    /// The members that a link joins.
    fn link(&mut self, world: &World, flights: &Flights, visited: usize, bodies: [u32; 2]) -> [usize; 2] {
        let side = self.members[visited].side;
        bodies.map(|body| {
            self.find(body).unwrap_or_else(|| self.add_member(body, self.state_of(world, flights, body), side))
        })
    }

    /// A body as it lies and moves at the cluster's time.
    fn state_of(&self, world: &World, flights: &Flights, body: u32) -> RigidBody {
        let (mut state, path) =
            (world.bodies.states[body as usize], flights.path(&world.bodies, body, world.settings.dt));
        if world.bodies.awake.contains(body) {
            let motion = &world.bodies.motions[body as usize];
            state.center = state.center + path.at(self.time).position;
            state.set_angle(state.angle() + f64::from(flights.turn(&world.bodies, body, self.time)));
            // Symplectic Euler's velocities run half a sub-step behind its positions. Left so, a bounce would lose height.
            let lag = 0.5 / substeps(world);
            state.velocity = motion.velocity + path.bend * ((self.time - 1.0 + lag) / world.settings.dt);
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
        self.members.push(Member { body, state, side, is_own: false });
        self.members.len() - 1
    }

    fn add_joints(&mut self, world: &World, flights: &Flights, visited: usize, is_own: bool) {
        for &slot in &world.bodies.joints[self.members[visited].body] {
            let joint = &world.constraints.joints[slot as usize];
            let may_grow = self.joint_rows.len() < MOST_JOINT_ROWS;
            if !(world.constraints.active_list.is_active(slot)
                && self.may_link(world, flights, visited, joint.bodies(), [may_grow, may_grow && is_own]))
            {
                continue;
            }
            let members = self.link(world, flights, visited, joint.bodies());
            members.into_iter().for_each(|member| self.members[member].is_own |= is_own);
            let kicks = joint.bodies().map(|body| flights.get(body).map(|flight| flight.kick).unwrap_or_default());
            let [a, b] = members.map(|member| &self.members[member].state);
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let force = world.constraints.equation_force(slot, index, &*world.solver, world.settings.dt);
                for (axis, row) in equation.measure.rows(a, b).enumerate() {
                    let (dt, key) = (world.settings.dt, [slot, index as u32]);
                    let law = equation.softness.resolve(1.0 / row.inverse_mass(a, b).max(1e-30), dt);
                    let give = law.map_or(0.0, |(stiffness, damping)| 1.0 / ((stiffness * dt + damping) * dt));
                    let bounds = spare_impulses(world, equation, &row, force[axis]).filter(|_| give.is_finite());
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

    /// Finds the impulses, and says whether anything may have bounced.
    ///
    /// If not, they are found for the velocities at the end of the step. So what has landed is then at rest.
    pub(super) fn strike(&mut self, world: &World) -> bool {
        let states = |point: &Point| point.members.map(|member| &self.members[member].state);
        let closing = |point: &Point| -point.point.normal_row().rate(states(point)[0], states(point)[1]);
        let fastest = self.points.iter().map(closing).fold(0.0, max);
        let restitution = |point: &Point| {
            let (own, [a, b]) = (world.contacts.details[point.slot as usize].restitution, states(point));
            if own * fastest > least_bounce(world, a, b, point.point.normal, own) {
                min(own, MOST_RESTITUTION)
            } else {
                0.0
            }
        };
        let bounces = self.points.iter().any(|point| restitution(point) > 0.0);

        self.solver.clear();
        for &Member { body, mut state, .. } in &self.members {
            if !bounces && world.bodies.awake.contains(body) {
                state.velocity = world.bodies.motions[body as usize].velocity;
            }
            self.solver.add_body(&state);
        }
        for row in &self.joint_rows {
            self.solver.add_joint(row.members, &row.row, row.bounds, row.give, row.slip);
        }
        for point in &self.points {
            let contact = &world.contacts.all[point.slot];
            let touch = Touch {
                normal: point.point.normal_row(),
                tangent: point.point.friction_row(),
                restitution: restitution(point),
                friction: contact.friction,
                slip_target: contact.slip_target,
                is_wall: world.space.has_fixed_side(point.pair),
            };
            self.solver.add_touch(point.members, touch);
        }
        self.solver.strike();
        bounces
    }

    /// Whether the solver's last answer can be used. Extreme masses and sizes may overflow it.
    pub(super) fn is_sane(&self) -> bool {
        let changes = (0..self.members.len()).map(|member| self.solver.change(member));
        let impulses = (0..self.joint_rows.len() + self.points.len()).map(|row| self.solver.blow(row).impulse);
        changes
            .map(|(change, spin)| change.abs().sum() + spin.abs())
            .chain(impulses.map(Real::abs))
            .all(|size| size < SANE)
    }

    /// Where a point is in the world.
    pub(super) fn place_of(&self, point: &Point) -> Vector {
        (self.members[point.members[1]].state.center + point.point.arms[1]).rounded()
    }
}

/// The least and the greatest impulse that a row can add in this step to its `force`. A spring has none: it takes time.
fn spare_impulses(world: &World, equation: &Equation, row: &Row, force: Real) -> Option<[Real; 2]> {
    let ([least, most], dt, touch) = (equation.force_bounds, world.settings.dt, world.space.tolerances().touch);
    let least = if equation.measure.has_two_rows() { -most } else { least };
    let (pull, push) = (min(least - force, 0.0) * dt, max(most - force, 0.0) * dt);
    let touch = if equation.measure.anchors().is_some() { touch } else { touch / world.settings.units_per_meter };
    match equation.goal {
        Goal::Hold(_) | Goal::Speed(_) => Some([pull, push]),
        Goal::Range(lower, upper) => {
            let (is_low, is_high) = (row.value <= lower + touch, row.value >= upper - touch);
            (is_low || is_high).then_some([if is_high { pull } else { 0.0 }, if is_low { push } else { 0.0 }])
        }
        _ => None,
    }
}
