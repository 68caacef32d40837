//! Makes doc tests of the programs in the README and the manual.

macro_rules! pages {
    ($($name:ident $path:literal)+) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        struct $name;
    )+};
}

pages! {
    Readme "../README.md"
    GettingStarted "../docs/getting-started.md"
    Bodies "../docs/bodies.md"
    Shapes "../docs/shapes.md"
    Materials "../docs/materials.md"
    Constraints "../docs/constraints.md"
    Cables "../docs/cables.md"
    Stepping "../docs/stepping.md"
    Events "../docs/events.md"
    Queries "../docs/queries.md"
    Gameplay "../docs/gameplay.md"
    Destruction "../docs/destruction.md"
    Levels "../docs/levels.md"
    Particles "../docs/particles.md"
    Fluids "../docs/fluids.md"
    Solvers "../docs/solvers.md"
    Rollback "../docs/rollback.md"
}
