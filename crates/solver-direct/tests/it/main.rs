//! The direct solver, in a world. `--nocapture` shows each figure beside its limit.

mod allocation;
mod choice;
mod conflicts;
mod contacts;
mod edits;
mod equations;
mod linkages;
mod loads;
mod rigs;
mod support;

use jostle2d::solvers::{Direct, Soft};
use jostle2d_testkit::suite;

#[test]
fn passes_the_suite_around_the_soft_solver() {
    suite::run(Direct::around(Soft::default())).assert_passed();
}

#[test]
fn passes_the_suite_taking_every_island() {
    suite::run(Direct::around(Soft::default()).taking_all()).assert_passed();
}
