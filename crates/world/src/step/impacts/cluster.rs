//! The bodies that take part in one impact, with the contacts and joints among them, as they lie at its time.

use jostle2d_dynamics::impact::{ImpactSolver, Touch};
use jostle2d_dynamics::{ContactPoint, Equation, Goal, RigidBody, Row};
use jostle2d_math::{Real, Vector, max, min};

use super::flights::Flights;
use super::withhold::least_bounce;
use super::{is_rigid, island_of, substeps};
use crate::contacts::place_contact;
use crate::step::motion::SANE;
use crate::step::narrow_phase::contact_of;
use crate::{Hooks, World};

/// The cost grows with the cube of this. What lies beyond is reached by a later impact, or by the next step's solver.
const MOST_BODIES: Real = 48.0;
const MOST_JOINT_ROWS: usize = 100;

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

/// A larger restitution would only overflow.
const MOST_RESTITUTION: Real = 1e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) body: u32,
    pub(super) state: RigidBody,
    /// Which of the two bodies that met it was reached from.
    side: usize,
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
        crowd: Real,
    ) {
        self.members.clear();
        self.joint_rows.clear();
        self.points.clear();
        let (bodies, dt) = (world.space.owners_of(pair), world.settings.dt);
        // The pair's own contact comes first, since it wakes a sleeper.
        let manifold = world.space.contact_at(pair, &|body| flights.path(&world.bodies, body, dt), time);
        let Some(own) = manifold.and_then(|manifold| contact_of(world, pair, &manifold, hooks)) else { return };
        let size = world.islands.size(island_of(world, bodies)) as Real;
        let size = size / HALVING_SIZES[usize::from(world.contacts.bouncy.contains(own))];
        self.room =
            [bodies[1], bodies[0]].map(|other| MASS_RATIO / world.bodies.states[other as usize].inverse_mass.max());
        let most = 1.5 + (MOST_BODIES - 3.0) / (1.0 + size * size * size);
        self.most_bodies = 2 + (most / (1.0 + crowd / HALVING_CROWD)) as usize;
        self.time = time;
        // The lighter body goes first. It has the pair's own contact, and the other may not have to be looked at.
        let sides = if self.room[0] < self.room[1] { [1, 0] } else { [0, 1] };
        sides.into_iter().for_each(|side| _ = self.add_member(world, flights, bodies[side], side));
        self.has_wall = self.room[sides[1]] <= 0.0;

        let mut next = 0;
        while let Some(&Member { body, state, .. }) = self.members.get(next) {
            if state.is_dynamic() {
                self.add_joints(world, flights, next);
                world.with_list(|world, pairs| {
                    if !self.is_wall(next) {
                        pairs.extend(world.space.solid_pairs(body));
                    }
                    for &other in &*pairs {
                        let paths = |body| flights.path(&world.bodies, body, dt);
                        let owners = world.space.owners_of(other);
                        if (self.may_link(world, next, owners, self.points.len() < self.members.len() + SPARE_POINTS)
                            || (self.is_wall(1) && owners.contains(&self.members[1].body)))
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

    /// Whether a link of the member that is being visited is yet to be added, and there is room for its other body.
    fn may_link(&self, world: &World, visited: usize, [a, b]: [u32; 2], may_grow: bool) -> bool {
        let other = if a == self.members[visited].body { b } else { a };
        let has_room = || {
            self.members.len() < self.most_bodies
                && may_grow
                && self.room[self.members[visited].side] > 0.0
                && self.time >= world.space.frame(other).earliest_time()
        };
        !world.bodies.sleep_states[other as usize].is_dynamic
            || self.find(other).map_or_else(has_room, |index| index > visited)
    }

    /// The members that a link joins.
    fn link(&mut self, world: &World, flights: &Flights, visited: usize, bodies: [u32; 2]) -> [usize; 2] {
        let side = self.members[visited].side;
        bodies.map(|body| self.find(body).unwrap_or_else(|| self.add_member(world, flights, body, side)))
    }

    fn add_member(&mut self, world: &World, flights: &Flights, body: u32, side: usize) -> usize {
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
        if state.is_dynamic() {
            self.room[side] -= 1.0 / max(state.inverse_mass.max(), Real::MIN_POSITIVE);
        } else {
            self.most_bodies += usize::from(self.members.len() >= 2);
        }
        self.members.push(Member { body, state, side });
        self.members.len() - 1
    }

    fn add_joints(&mut self, world: &World, flights: &Flights, visited: usize) {
        for &slot in &world.bodies.joints[self.members[visited].body] {
            let joint = &world.constraints.joints[slot as usize];
            if !(world.constraints.active_list.is_active(slot)
                && self.may_link(world, visited, joint.bodies(), self.joint_rows.len() < MOST_JOINT_ROWS))
            {
                continue;
            }
            let members = self.link(world, flights, visited, joint.bodies());
            let [a, b] = members.map(|member| &self.members[member].state);
            for (index, equation) in joint.equations().iter().enumerate().filter(|(_, equation)| equation.enabled) {
                let force = world.constraints.equation_force(slot, index, &*world.solver, world.settings.dt);
                for (axis, row) in equation.measure.rows(a, b).enumerate() {
                    let (dt, key) = (world.settings.dt, [slot, index as u32]);
                    let law = equation.softness.resolve(1.0 / row.inverse_mass(a, b).max(1e-30), dt);
                    let give = law.map_or(0.0, |(stiffness, damping)| 1.0 / ((stiffness * dt + damping) * dt));
                    let bounds = spare_impulses(world, equation, &row, force[axis]).filter(|_| give.is_finite());
                    self.joint_rows.extend(bounds.map(|bounds| JointRow { key, axis, members, row, bounds, give }));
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
            self.solver.add_joint(row.members, &row.row, row.bounds, row.give);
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
