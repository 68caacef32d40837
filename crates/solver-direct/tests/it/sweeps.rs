//! Across the point at which links are taken, the result changes by no more than their tolerances, and the work
//! by a few bodies.

use jostle2d::prelude::*;

use crate::rigs::{Chain, stack};
use crate::support::{Shorthands, assert_below, auto};

/// In metres: what a joint may give before it is taken, and half of what a contact may.
const TOLERANCE: Real = 0.002;

/// For loads that rise by a tenth: how far each has sunk once it is at rest, and how many bodies are taken.
fn sweep(build: impl Fn(&mut World, Real) -> BodyId) -> Vec<(Real, Real)> {
    let settle = |power| {
        let mut world = auto();
        let load = build(&mut world, Real::powi(1.1, power));
        let start = world.get(load).position().y;
        world.run(400);
        (start - world.get(load).position().y, world.stats().solver.direct_bodies as Real)
    };
    let results: Vec<_> = (0..60).map(settle).collect();
    assert!(results[0].1 == 0.0 && results[59].1 > 0.0, "the sweep must cross over");
    results
}

fn check(results: &[(Real, Real)], size: Real) {
    assert_below(
        "the greatest sag, as a share",
        results.iter().map(|result| result.0).fold(0.0, Real::max) / size,
        0.004,
    );
    for pair in results.windows(2) {
        let taken = (pair[1].1 - pair[0].1).abs();
        assert_below("the jump in the bodies taken", taken, 5.0);
        assert_below("the jump in the sag", (pair[1].0 - pair[0].0).abs(), TOLERANCE * taken.max(2.0));
    }
}

#[test]
fn the_load_on_a_chain() {
    check(&sweep(|world, mass| Chain::hanging(world, 0.0, 8).load(world, mass)), 4.0);
}

#[test]
fn the_load_on_a_stack() {
    check(&sweep(|world, mass| stack(world, [1.0, 1.0], [1.0, 1.0, 1.0, 1.0, mass])), 4.0);
}
