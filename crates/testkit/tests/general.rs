//! The suite on the default solver. `cargo xtask ci` runs this again with the geometry's fast paths off.

use jostle2d_solver_direct::Direct;
use jostle2d_solver_soft::Soft;

#[test]
fn the_default_solver_passes_the_suite() {
    jostle2d_testkit::suite::run(Direct::around(Soft::default())).assert_passed();
}
