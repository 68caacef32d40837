//! A solver without a world: a pendulum made of two bodies and one equation, stepped by hand.

use jostle2d_dynamics::{Equation, Goal, Joint, Measure, Motion, Problem, RigidBody, Slots, Solver};
use jostle2d_math::{Result, Vector};
use jostle2d_parallel::Executor;
use jostle2d_solver_soft::Soft;

/// In metres.
const LENGTH: f32 = 1.0;

fn main() -> Result<()> {
    let mut bob = RigidBody::dynamic([LENGTH, 0.0], 2.0, 0.01)?;
    bob.acceleration = Vector::new(0.0, -9.82);
    let mut bodies = [RigidBody::fixed([0.0, 0.0]), bob];

    // The rod holds the distance between the centres of the bodies in slots 0 and 1.
    let rod = Equation::new("rod", Measure::Distance { anchors: [Vector::zeros(); 2] }, Goal::Hold(LENGTH));
    let joints = [Joint::new([0, 1], [rod])?];

    let executor = Executor::serial();
    let mut solver = Soft::default();
    let mut motions = [Motion::default(); 2];
    for step in 0..72 {
        let mut problem = Problem::new(1.0 / 60.0, Slots::new(&bodies, &[1]), &executor);
        problem.joints = Slots::new(&joints, &[0]);
        // After the first step, the solver starts from the forces that it found before.
        problem.is_fresh = step == 0;
        problem.check()?;
        solver.solve(&problem, &mut motions);
        bodies[1].advance(&motions[1]);

        let center = bodies[1].pose().position;
        assert!((center.norm() - LENGTH).abs() < 0.01, "the rod keeps its length");
        if step % 6 == 5 {
            let tension = -solver.equation_force(0, 0).x;
            println!("bob at ({:5.2}, {:5.2}), tension {tension:4.1} N", center.x, center.y);
        }
    }
    Ok(())
}
