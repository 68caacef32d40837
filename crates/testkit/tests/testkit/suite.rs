//! The suite tells a solver's faults apart, and survives them.

use jostle2d_dynamics::{ContactForces, Motion, Problem, Solver, persist};
use jostle2d_math::Vector;
use jostle2d_testkit::suite;

/// Lets bodies fall, and knows nothing of contacts. It may panic at the sight of a joint.
#[derive(Clone, Debug)]
struct Ballistic {
    fears_joints: bool,
}

persist!(Ballistic { fears_joints });

impl Solver for Ballistic {
    fn name(&self) -> &'static str {
        "ballistic"
    }

    fn solve(&mut self, problem: &Problem<'_>, motions: &mut [Motion]) {
        assert!(!self.fears_joints || problem.joints.active.is_empty());
        for (slot, body) in problem.bodies.iter() {
            let velocity = body.velocity + body.acceleration * problem.dt;
            motions[slot as usize] = Motion::steady(velocity, body.angular_velocity, problem.dt);
        }
    }

    fn contact_forces(&self, _: u32) -> ContactForces {
        ContactForces::default()
    }

    fn equation_force(&self, _: u32, _: usize) -> Vector {
        Vector::zeros()
    }
}

#[test]
fn every_fault_is_listed_with_its_figure() {
    let report = suite::run(Ballistic { fears_joints: false });
    let failures: Vec<_> = report.failures().collect();
    assert!(!failures.contains(&"a body falls g t² / 2"), "{report}");
    for case in ["damping is exponential", "a stack of four stands", "a pendulum has its period", "a raw row holds"] {
        assert!(failures.contains(&case), "{report}");
    }
    let message = *std::panic::catch_unwind(|| report.assert_passed()).unwrap_err().downcast::<String>().unwrap();
    assert_eq!(message.lines().count(), 1 + failures.len());
    // Undamped, the spin is e² times what it should be.
    assert!(message.contains("638.9"), "{message}");
}

#[test]
fn a_panic_fails_only_its_case() {
    let table = suite::run(Ballistic { fears_joints: true }).to_string();
    assert!(table.lines().any(|line| line.contains("a lock holds a beam") && line.ends_with("panicked")), "{table}");
    assert!(table.starts_with("ok"), "{table}");
}
