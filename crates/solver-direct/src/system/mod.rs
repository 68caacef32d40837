//! A connected set of links and their bodies, solved as one.

mod build;
mod builder;
mod bulk;
mod line;
mod mend;
mod newton;
mod rigidity;
mod stiffness;

use jostle2d_base::{BitSet, NONE, refill};
use jostle2d_dynamics::{Link, Motion, Problem, RigidBody};
use jostle2d_math::{Real, Vector, exp};

use self::builder::triple;
pub(crate) use self::bulk::Bulk;
use self::line::{Line, Role};
pub(crate) use self::newton::Purpose;
use self::stiffness::Turning;
use crate::factor::{Factor, Triple};
use crate::ordering::{Orderer, Pattern};
use crate::record::{Record, RowState};

#[derive(Debug, Default)]
pub(crate) struct System {
    /// The slots of the dynamic bodies, in rising order.
    pub(crate) members: Vec<u32>,
    /// The indices of the links' records.
    pub(crate) records: Vec<u32>,
    /// The graph that the pattern was made for.
    edges: Vec<[u32; 2]>,
    pattern: Pattern,
    /// The slots of the members by rank, and then of the bodies outside that each link holds on to.
    slots: Vec<u32>,
    /// For each record.
    places: Vec<Place>,

    /// The length of a sub-step, and how many have been taken.
    h: Real,
    substep: u32,
    meter: Real,
    /// Of gyration, among the members that turn.
    least_radius: Real,
    pub(crate) bulk: Bulk,
    /// By index into `slots`: where the bodies are, with the velocities of the last sub-step.
    bodies: Vec<RigidBody>,
    /// By rank: the motion so far, and the change of velocity in it that this system's last turn made.
    motions: Vec<Motion>,
    applied: Vec<Triple>,
    /// By rank, with a last entry for all that does not move.
    masses: Vec<Triple>,
    velocities: Vec<Triple>,
    /// The velocity that each body would have without this system's links.
    free: Vec<Triple>,
    direction: Vec<Triple>,
    turning: Vec<Turning>,
    lines: Vec<Line>,
    /// The lines as a search left them, for the next to carry on with.
    unsettled: Vec<Line>,
    /// For each line: the indices of its record and of its row in that, and the row's state.
    rows: Vec<([u32; 2], RowState)>,
    factor: Factor,
    /// The lines are those of this sub-step.
    is_built: bool,
    /// The velocities were found with the bounds that the lines have now.
    is_settled: bool,
    /// The factor is that of the lines in their present states.
    is_factorised: bool,
    /// Some line has a bound, and so a state.
    has_bounds: bool,
    has_joints: bool,
    /// The ranks of the bodies that have some.
    jointed: BitSet,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    /// The indices of body A and body B in `bodies`.
    ends: [u32; 2],
    block: u32,
}

impl System {
    pub(crate) fn clear(&mut self) {
        self.members.clear();
        self.records.clear();
    }

    /// Plans the factorisation. The last plan serves if the graph is the same.
    pub(crate) fn analyse(&mut self, problem: &Problem<'_>, records: &[Record], orderer: &mut Orderer) {
        let links = self.records.iter().map(|&index| records[index as usize].link.bodies(problem));
        orderer.nodes.resize(problem.bodies.all.len(), NONE);
        (0..).zip(&self.members).for_each(|(node, &body)| orderer.nodes[body as usize] = node);
        let is_member = |body: &u32| problem.bodies[*body].is_dynamic();
        orderer.edges.clear();
        let inner = links.clone().filter(|bodies| bodies.iter().all(is_member));
        orderer.edges.extend(inner.map(|[a, b]| [a.min(b), a.max(b)].map(|body| orderer.nodes[body as usize])));
        let count = self.members.len();
        if orderer.edges != self.edges || self.pattern.ranks.len() != count {
            self.edges.clone_from(&orderer.edges);
            orderer.order(count, &self.edges, &mut self.pattern);
        }

        refill(&mut self.slots, count, NONE);
        self.members.iter().zip(&self.pattern.ranks).for_each(|(&body, &rank)| self.slots[rank as usize] = body);
        self.places.clear();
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
            self.places.push(Place { ends, block });
        }
    }

    /// Gets ready for a step in sub-steps of `h`.
    pub(crate) fn begin(&mut self, problem: &Problem<'_>, records: &[Record], h: Real) {
        let count = self.members.len();
        (self.h, self.substep, self.meter, self.is_built) = (h, 0, problem.units_per_meter, false);
        self.bodies.clear();
        self.bodies.extend(self.slots.iter().map(|&slot| problem.bodies[slot]));
        refill(&mut self.motions, count, Motion::default());
        for list in [&mut self.applied, &mut self.velocities, &mut self.free, &mut self.direction] {
            refill(list, count + 1, Triple::zeros());
        }
        self.lines.clear();
        self.rows.clear();
        self.weigh_bodies();
        self.jointed.clear();
        for (&index, place) in self.records.iter().zip(&self.places) {
            if let Link::Joint(_) = records[index as usize].link {
                place
                    .ends
                    .into_iter()
                    .filter(|&end| (end as usize) < count)
                    .for_each(|end| self.jointed.set(end, true));
            }
            let flywheels = place.ends.into_iter().zip(records[index as usize].flywheels);
            // A link that was just taken knows nothing yet.
            for (rank, flywheel) in flywheels.filter(|&(rank, flywheel)| (rank as usize) < count && flywheel.drag > 0.0)
            {
                self.turning[rank as usize].flywheel = flywheel;
            }
        }
        self.has_joints = self.jointed.count() > 0;
    }

    pub(crate) fn read_motions(&mut self, motions: &[Motion]) {
        self.motions.iter_mut().zip(&self.slots).for_each(|(own, &slot)| *own = motions[slot as usize]);
    }

    pub(crate) fn write_motions(&self, motions: &mut [Motion]) {
        self.motions.iter().zip(&self.slots).for_each(|(own, &slot)| motions[slot as usize] = *own);
    }

    /// Makes the velocities in `motions` obey the links.
    pub(crate) fn solve_velocities(&mut self, problem: &Problem<'_>, records: &[Record], purpose: Purpose) {
        let is_undisturbed = |((motion, velocity), body): ((&Motion, &Triple), &RigidBody)| {
            (motion.velocity, motion.angular_velocity) == allowed(*velocity, body)
        };
        if self.is_built
            && self.is_settled
            && self.motions.iter().zip(&self.velocities).zip(&self.bodies).all(is_undisturbed)
        {
            return;
        }
        for ((free, motion), applied) in self.free.iter_mut().zip(&self.motions).zip(&self.applied) {
            *free = triple(motion.velocity, motion.angular_velocity) - applied;
        }
        if !self.is_built {
            self.build(problem, records);
        }
        self.find_velocities(purpose);
        self.set_velocities();
    }

    fn set_velocities(&mut self) {
        for (rank, motion) in self.motions.iter_mut().enumerate() {
            (motion.velocity, motion.angular_velocity) = allowed(self.velocities[rank], &self.bodies[rank]);
            self.applied[rank] = triple(motion.velocity, motion.angular_velocity) - self.free[rank];
        }
    }

    /// That, and mends the errors in the displacements. It is left to the caller to move the bodies at their velocities.
    pub(crate) fn take_substep(&mut self, problem: &Problem<'_>, records: &[Record]) {
        self.solve_velocities(problem, records, Purpose::Motion);
        if self.drop_guesses_that_do_work() {
            self.find_velocities(Purpose::Motion);
            self.set_velocities();
        }
        let (per_substep, per_step) = (1.0 / self.h, 1.0 / problem.dt);
        for (line, (_, row)) in self.lines.iter().zip(&mut self.rows) {
            if !matches!(line.role, Role::Sideways(..)) {
                row.force = line.impulse as Real * per_substep;
                row.viscous_force = line.viscous_share * (line.impulse - line.base) as Real * per_substep;
                row.mean_force += line.impulse as Real * per_step;
            }
        }
        self.find_mending();
        if self.drop_undone_velocity() {
            self.set_velocities();
        }
        self.turn_flywheels();
        for ((motion, body), mending) in self.motions.iter_mut().zip(&mut self.bodies).zip(&self.direction) {
            let (shift, turn) = allowed(mending * f64::from(self.h), body);
            (motion.shift, motion.turn) = (motion.shift + shift, motion.turn + turn);
            (body.velocity, body.angular_velocity) = (motion.velocity, motion.angular_velocity);
        }
        (self.substep, self.is_built) = (self.substep + 1, false);
    }

    /// Takes all the sub-steps of a system on whose bodies no other link acts.
    pub(crate) fn run_alone(&mut self, problem: &Problem<'_>, records: &[Record], substeps: u32) {
        let h = self.h;
        for _ in 0..substeps {
            for (motion, body) in self.motions.iter_mut().zip(&self.bodies) {
                let decay = |damping: Real| if damping == 0.0 { 1.0 } else { exp(-damping * h) };
                motion.velocity = body.velocity * decay(body.linear_damping) + body.acceleration * h;
                motion.angular_velocity =
                    body.angular_velocity * decay(body.angular_damping) + body.angular_acceleration * h;
            }
            self.applied.fill(Triple::zeros());
            self.take_substep(problem, records);
            for motion in &mut self.motions {
                motion.shift += motion.velocity * h;
                motion.turn += motion.angular_velocity * h;
            }
        }
    }

    pub(crate) fn finish(&mut self, records: &mut [Record]) {
        self.bulk.velocities[1] = Bulk::of(&self.bodies[..self.members.len()]).velocities[0];
        for (&index, place) in self.records.iter().zip(&self.places) {
            let record = &mut records[index as usize];
            record.flywheels = place
                .ends
                .map(|end| self.turning.get(end as usize).map(|turning| turning.flywheel).unwrap_or_default());
            // A row that is not in use has no force.
            record.rows.fill(RowState::default());
        }
        for &([record, row], state) in &self.rows {
            let rows = &mut records[record as usize].rows;
            if rows.len() <= row as usize {
                rows.resize((row as usize + 1).next_multiple_of(2), RowState::default());
            }
            rows[row as usize] = state;
        }
    }
}

/// The parts of a velocity or a displacement that a body's locks allow.
#[inline]
fn allowed(triple: Triple, body: &RigidBody) -> (Vector, Real) {
    let part = |value: f64, freedom: Real| if freedom > 0.0 { value as Real } else { 0.0 };
    (
        Vector::new(part(triple.x, body.inverse_mass.x), part(triple.y, body.inverse_mass.y)),
        part(triple.z, body.inverse_inertia),
    )
}
