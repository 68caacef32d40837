//! The direct solver, in a world. `--nocapture` shows each figure beside its limit.

mod allocation;
mod choice;
mod conflicts;
mod contacts;
mod edits;
mod equations;
mod linkages;
mod loads;
mod machines;
mod rigs;
mod spinners;
mod stacks;
mod support;
mod sweeps;
mod winding;

use jostle2d::solvers::{Direct, Soft, Spook};
use jostle2d_testkit::suite;

#[test]
fn passes_the_suite_taking_every_island() {
    suite::run(Direct::around(Soft::default()).taking_all()).assert_passed();
}

#[test]
fn passes_the_suite_around_a_solver_that_takes_no_turns() {
    suite::run(Direct::around(Spook::default())).assert_passed();
}
