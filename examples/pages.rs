//! Makes doc tests of the programs in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/world.md")]
struct WorldManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/gameplay.md")]
struct GameplayManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/particles.md")]
struct ParticlesManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
struct QueriesManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/rollback.md")]
struct RollbackManual;
