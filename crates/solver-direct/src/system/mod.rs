//! One island, solved directly.

mod build;
mod builder;
mod line;
mod mend;
mod newton;
mod splitting;

use jostle2d_dynamics::{ContactForces, Motion, Problem, RigidBody};
use jostle2d_math::internal::{NONE, max};
use jostle2d_math::{Real, Vector, persist, state};

use self::line::Line;
use crate::factor::{Factor, Triple};
use crate::forces::Forces;
use crate::ordering::{Orderer, Pattern};

/// In metres: how far an anchor may leave its tangent within one sub-step. A whip gets more sub-steps.
const LARGEST_BEND: Real = 0.004;

/// A step in which the bend turns out this many times too large is taken again.
const JERK: Real = 2.0;

/// In radians. A sub-step that turns no body this far bends no arm of up to 20 m too much.
const SLIGHT_TURN: Real = 0.02;

const MOST_SUBSTEPS: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct System {
    pub(crate) members: Vec<u32>,
    pub(crate) contacts: Vec<u32>,
    pub(crate) joints: Vec<u32>,
    /// The graph that the pattern was made for.
    edges: Vec<[u32; 2]>,
    pattern: Pattern,
    /// The slots of the members by rank, and then of the bodies outside that each link holds on to.
    slots: Vec<u32>,
    /// For each joint, and then each contact.
    links: Vec<Link>,

    /// By index into `slots`.
    bodies: Vec<RigidBody>,
    /// By rank, with a last entry for all that does not move.
    masses: Vec<Triple>,
    velocities: Vec<Triple>,
    /// The momentum that each body would have with nothing in its way.
    momenta: Vec<Triple>,
    direction: Vec<Triple>,
    turning: Vec<newton::Turning>,
    travel: Vec<Triple>,
    lines: Vec<Line>,
    /// For each line: which force it is a part of, and its impulse over the step.
    tallies: Vec<(Part, Real)>,
    /// For each line: its weight in the matrix, while the active set is given up.
    mild_weights: Vec<f64>,
    factor: Factor,
    /// Some line has a bound, and so a state.
    has_bounds: bool,
    /// This step has the most sub-steps, and could do with more.
    is_whipping: bool,
}

state!(System { members, contacts, joints, edges, pattern, slots, links, ..bodies, masses, velocities, momenta, direction, turning, travel, lines, tallies, mild_weights, factor, has_bounds, is_whipping });

#[derive(Clone, Copy, Debug)]
struct Link {
    /// Body A and body B as the link had them when it was analysed: their slots, and their indices into `bodies`.
    slots: [u32; 2],
    ends: [u32; 2],
    block: u32,
}

persist!(Link { slots, ends, block });

#[derive(Clone, Copy, Debug)]
enum Part {
    Equation {
        joint: u32,
        index: u16,
        axis: u8,
    },
    /// Friction is point 2.
    Contact {
        slot: u32,
        point: u8,
    },
    Nothing,
}

impl System {
    pub(crate) fn clear(&mut self) {
        [&mut self.members, &mut self.contacts, &mut self.joints].into_iter().for_each(Vec::clear);
    }

    /// Plans the factorisation, and says whether it is within `budget`. The last plan serves if the graph is the same.
    pub(crate) fn analyse(&mut self, problem: &Problem<'_>, orderer: &mut Orderer, budget: usize) -> bool {
        [&mut self.members, &mut self.contacts, &mut self.joints].into_iter().for_each(|slots| slots.sort_unstable());
        let joints = self.joints.iter().map(|&slot| problem.joints[slot].bodies());
        let links = joints.chain(self.contacts.iter().map(|&slot| problem.contacts[slot].bodies));
        orderer.nodes.resize(problem.bodies.all.len(), NONE);
        (0..).zip(&self.members).for_each(|(node, &body)| orderer.nodes[body as usize] = node);
        let is_member = |body: &u32| problem.bodies[*body].is_dynamic();
        orderer.edges.clear();
        let inner = links.clone().filter(|bodies| bodies.iter().all(is_member));
        orderer.edges.extend(inner.map(|[a, b]| [a.min(b), a.max(b)].map(|body| orderer.nodes[body as usize])));
        let count = self.members.len();
        if orderer.edges != self.edges || self.pattern.ranks.len() != count {
            self.edges.clone_from(&orderer.edges);
            if !orderer.order(count, &self.edges, budget, &mut self.pattern) {
                self.pattern.ranks.clear();
                return false;
            }
        }

        self.slots.clear();
        self.slots.resize(count, NONE);
        self.members.iter().zip(&self.pattern.ranks).for_each(|(&body, &rank)| self.slots[rank as usize] = body);
        self.links.clear();
        for slots in links {
            let ends = slots.map(|body| {
                if is_member(&body) {
                    return self.pattern.ranks[orderer.nodes[body as usize] as usize];
                }
                self.slots.push(body);
                self.slots.len() as u32 - 1
            });
            let block = if slots.iter().all(is_member) {
                self.pattern.block(ends[0], ends[1])
            } else {
                self.pattern.rows.len() as u32
            };
            self.links.push(Link { slots, ends, block });
        }
        true
    }

    pub(crate) fn step(&mut self, problem: &Problem<'_>, forces: &Forces) {
        self.start(problem, forces);
        // The bend goes as the square of the sub-step, and is known once the rows have been built for a whole step.
        let largest = LARGEST_BEND * problem.units_per_meter;
        let enough = |substeps: u32, bend: Real| {
            ((substeps as Real * (bend / largest).sqrt()) as u32).min(MOST_SUBSTEPS - 1) + 1
        };
        let mut substeps = enough(1, self.build(problem, Some(forces), problem.dt));
        while let Some(bend) = self.try_substeps(problem, forces, substeps) {
            substeps = enough(substeps, bend);
            self.start(problem, forces);
        }
    }

    fn start(&mut self, problem: &Problem<'_>, forces: &Forces) {
        let count = self.members.len();
        self.bodies.clear();
        self.bodies.extend(self.slots.iter().map(|&slot| problem.bodies[slot]));
        self.travel.clear();
        self.travel.resize(count, Triple::zeros());
        self.turning.clear();
        self.turning
            .extend(self.slots[..count].iter().map(|&slot| newton::Turning::new(forces.tautness[slot as usize])));
        self.turning.push(newton::Turning::new(0.0));
    }

    /// Takes the step, unless a jerk within it spins some body up so far that it needs more sub-steps. Then this
    /// returns the bend that came of it.
    fn try_substeps(&mut self, problem: &Problem<'_>, forces: &Forces, substeps: u32) -> Option<Real> {
        let (h, meter) = (problem.dt / substeps as Real, problem.units_per_meter);
        self.is_whipping = substeps == MOST_SUBSTEPS;
        for substep in 0..substeps {
            if substeps > 1 {
                self.build(problem, (substep == 0).then_some(forces), h);
            }
            let is_settled = self.find_velocities(h, meter);
            if !is_settled {
                self.split_velocities(problem, h);
            }
            let bend = if self.is_whipping { 0.0 } else { self.found_bend(h) };
            if bend > JERK * LARGEST_BEND * meter {
                return Some(bend);
            }
            self.tallies.iter_mut().zip(&self.lines).for_each(|(tally, line)| tally.1 += line.impulse as Real);
            self.find_mending(h, meter, !is_settled);
            self.advance(h, substep + 1 < substeps);
        }
        None
    }

    /// How far the anchor of any rigid row leaves its tangent, at the velocities just found.
    fn found_bend(&self, h: Real) -> Real {
        if self.velocities.iter().all(|velocity| (velocity.z as Real * h).abs() < SLIGHT_TURN) {
            return 0.0;
        }
        let bend = |line: &Line| {
            let spins = line.ranks.map(|rank| self.velocities[rank as usize].z as Real);
            (line.leverage[0] * spins[0] * spins[0] + line.leverage[1] * spins[1] * spins[1]).abs()
        };
        0.5 * h * h * self.lines.iter().filter(|line| line.mending != 0.0).map(bend).fold(0.0, max)
    }

    /// Moves the bodies by their velocities, and by the mending in `direction`, which leaves no speed behind.
    fn advance(&mut self, h: Real, is_more_to_come: bool) {
        for (rank, body) in self.bodies.iter_mut().enumerate() {
            let motion = if let Some(travel) = self.travel.get_mut(rank) {
                let allowed = |triple: Triple| {
                    let part = |value: f64, freedom: Real| if freedom > 0.0 { value as Real } else { 0.0 };
                    (
                        Vector::new(part(triple.x, body.inverse_mass.x), part(triple.y, body.inverse_mass.y)),
                        part(triple.z, body.inverse_inertia),
                    )
                };
                let (velocity, moved) = (
                    allowed(self.velocities[rank]),
                    allowed((self.velocities[rank] + self.direction[rank]) * f64::from(h)),
                );
                *travel += Triple::new(moved.0.x.into(), moved.0.y.into(), moved.1.into());
                Motion::new(velocity.0, velocity.1, moved.0, moved.1)
            } else {
                Motion::steady(body.velocity, body.angular_velocity, h)
            };
            (body.velocity, body.angular_velocity) = (motion.velocity, motion.angular_velocity);
            if is_more_to_come {
                body.advance(&motion);
            }
        }
    }

    pub(crate) fn report(&self, dt: Real, forces: &mut Forces, motions: &mut [Motion]) {
        for (((&slot, body), travel), turning) in
            self.slots.iter().zip(&self.bodies).zip(&self.travel).zip(&self.turning)
        {
            motions[slot as usize] =
                Motion::new(body.velocity, body.angular_velocity, travel.xy().cast(), travel.z as Real);
            forces.tautness[slot as usize] = turning.tautness;
        }
        self.contacts.iter().for_each(|&slot| forces.contacts[slot as usize] = ContactForces::default());
        self.joints.iter().for_each(|&slot| forces.joints[slot as usize].fill(Vector::zeros()));
        for &(part, impulse) in &self.tallies {
            match part {
                Part::Equation { joint, index, axis } => {
                    let (forces, index) = (&mut forces.joints[joint as usize], usize::from(index));
                    if forces.len() <= index {
                        forces.resize(index + 1, Vector::zeros());
                    }
                    forces[index][usize::from(axis)] += impulse / dt;
                }
                Part::Contact { slot, point: 2 } => forces.contacts[slot as usize].friction = impulse / dt,
                Part::Contact { slot, point } => {
                    forces.contacts[slot as usize].normal[usize::from(point)] = impulse / dt;
                    forces.contacts[slot as usize].impulse += impulse;
                }
                Part::Nothing => {}
            }
        }
    }
}
