//! The soft solver alone, on problems put together by hand: no collision detection, and no world.

use criterion::{Bencher, Criterion, Throughput};
use jostle2d_dynamics::{Contact, Equation, Goal, Joint, Measure, Motion, Problem, RigidBody, Slots, Solver};
use jostle2d_math::{Real, Vector};
use jostle2d_parallel::{Executor, SimdLevel};
use jostle2d_solver_soft::Soft;

/// Each column stands on the ground or hangs from it, and each of its bodies has one contact or one joint.
const COLUMNS: u32 = 1000;
const COLUMN_HEIGHT: u32 = 10;

/// In seconds.
const DT: Real = 1.0 / 60.0;

pub(crate) fn bench(criterion: &mut Criterion) {
    let fastest = Executor::serial();
    let scalar = Executor::serial().with_simd(SimdLevel::Scalar).expect("every processor has scalars");
    let mut group = criterion.benchmark_group("solver");
    group.throughput(Throughput::Elements((COLUMNS * COLUMN_HEIGHT).into()));
    for (name, build) in [("stacks", Columns::stacks as fn() -> Columns), ("chains", Columns::chains)] {
        group.bench_function(format!("{name}/steady"), |timer| build().time(timer, &fastest, Start::Warm));
        group.bench_function(format!("{name}/steady_scalar"), |timer| build().time(timer, &scalar, Start::Warm));
        group.bench_function(format!("{name}/fresh"), |timer| build().time(timer, &fastest, Start::Fresh));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// The solver keeps its layout and impulses.
    Warm,
    /// The solver lays everything out again, as when a whole level wakes.
    Fresh,
}

/// Unit boxes in columns. Slot 0 is the ground.
struct Columns {
    bodies: Vec<RigidBody>,
    contacts: Vec<Contact>,
    joints: Vec<Joint>,
}

impl Columns {
    fn stacks() -> Self {
        let (bodies, meetings) = Self::boxes(1.0);
        let resting = |(bodies, point)| {
            let mut contact = Contact::default();
            (contact.bodies, contact.normal, contact.anchor) = (bodies, Vector::y(), point);
            (contact.points, contact.count) = ([Vector::new(0.5, -0.5), Vector::new(-0.5, -0.5)], 2);
            contact.friction = 0.6;
            contact
        };
        Self { bodies, contacts: meetings.into_iter().map(resting).collect(), joints: Vec::new() }
    }

    fn chains() -> Self {
        let (bodies, meetings) = Self::boxes(-1.0);
        let hinge = |(bodies, point)| {
            let pin =
                Equation::new("pin", Measure::Points { anchors: [point, Vector::new(0.0, 0.5)] }, Goal::Hold(0.0));
            Joint::new(bodies, [pin]).expect("a valid joint")
        };
        Self { bodies, contacts: Vec::new(), joints: meetings.into_iter().map(hinge).collect() }
    }

    /// Columns that grow up (`direction` 1) or down (−1). With the bodies come the slots of each box's support and of
    /// the box, and the point in the support's frame where they meet.
    fn boxes(direction: Real) -> (Vec<RigidBody>, Vec<([u32; 2], Vector)>) {
        let (mut bodies, mut meetings) = (vec![RigidBody::fixed([0.0, 0.0])], Vec::new());
        for column in 0..COLUMNS {
            let x = 2.0 * column as Real;
            let (mut support, mut point) = (0, Vector::new(x, 0.0));
            for level in 0..COLUMN_HEIGHT {
                let slot = bodies.len() as u32;
                let center = [x, direction * (level as Real + 0.5)];
                let mut body = RigidBody::dynamic(center, 1.0, 1.0 / 6.0).expect("a valid body");
                body.acceleration = Vector::new(0.0, -9.82);
                bodies.push(body);
                meetings.push(([support, slot], point));
                (support, point) = (slot, Vector::new(0.0, direction * 0.5));
            }
        }
        (bodies, meetings)
    }

    /// Times the solve, together with carrying out its answer.
    fn time(mut self, timer: &mut Bencher, executor: &Executor, start: Start) {
        let slots: Vec<u32> = (0..self.bodies.len() as u32).collect();
        let mut motions = vec![Motion::default(); self.bodies.len()];
        let mut solver = Soft::default();
        let mut step = |start| {
            let mut problem = Problem::new(DT, Slots::new(&self.bodies, &slots[1..]), executor);
            problem.contacts = Slots::new(&self.contacts, &slots[..self.contacts.len()]);
            problem.joints = Slots::new(&self.joints, &slots[..self.joints.len()]);
            problem.is_fresh = start == Start::Fresh;
            solver.solve(&problem, &mut motions);
            self.bodies.iter_mut().zip(&motions).skip(1).for_each(|(body, motion)| body.advance(motion));
        };
        step(Start::Fresh);
        timer.iter(|| step(start));
        assert!(self.bodies.iter().all(|body| body.velocity.norm() < 1.0), "the columns have not held");
    }
}
