//! Fluids, by weakly compressible smoothed-particle hydrodynamics (Monaghan, 1994).
//!
//! ```text
//! σᵢ = Σ Vⱼ Wᵢⱼ + images       pᵢ = B · strain(σᵢ − 1)        ρᵢ aᵢ = −Σ Vⱼ (pᵢ + pⱼ) ∇Wᵢⱼ + …
//! ```
//!
//! | Symbol | Meaning |
//! | --- | --- |
//! | σ | How full the neighbourhood is. It counts areas and not masses, so unlike fluids meet cleanly (Hu and Adams, 2006) |
//! | V, ρ | A point's area at rest, and its fluid's density |
//! | images | Of the points, in the walls near them |
//! | W | The [kernel] |
//! | B | The bulk modulus. It follows the pressure, so that the [strain] is about 1% at any depth |
//!
//! Every force is between two points and along their line, so momentum and angular momentum are kept.

mod clusters;
mod forces;
pub(crate) mod kernel;
pub(crate) mod pool;
pub(crate) mod sources;
mod strain;
mod surface;
