//! Makes doc tests of the programs in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/world.md")]
struct WorldManual;
