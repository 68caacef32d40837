//! The SPOOK solver in a world.

mod formula;
mod linkages;
mod options;

use jostle2d_solver_spook::Spook;

#[test]
fn passes_the_suite() {
    jostle2d_testkit::suite::run(Spook::default()).assert_passed();
}
