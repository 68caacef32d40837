//! What every layer of jostle2d stands on: ids, storage, saving and errors.
//!
//! | For | Items |
//! | --- | --- |
//! | Naming things | [`BodyId`] and the other ids, each a slot and a generation |
//! | Keeping them in stable slots | [`Arena`], [`Pool`], [`Sparse`], [`BitSet`], [`FlatMap`] |
//! | Snapshots that cost what has changed | [`Tracked`], [`Reused`], [`copied!`], [`state!`] |
//! | Saving as bytes | [`Persist`], [`persist!`], [`Digest`] |
//! | Refusing bad input | [`Error`], [`require`], [`finite`], [`positive`] |
//!
//! ```
//! use jostle2d_base::{Arena, BodyId};
//!
//! let mut names: Arena<BodyId, &str> = Arena::default();
//! let ball = names.insert("ball");
//! let slot = names.find(ball).unwrap();
//! names.free(slot);
//!
//! // The slot is used again, but the old id does not find what is in it.
//! let chest = names.insert("chest");
//! assert_eq!((names.find(chest), names.find(ball)), (Some(slot), None));
//! ```

mod arena;
mod bit_set;
mod check;
mod digest;
mod error;
mod flat_map;
mod growth;
mod id;
mod load;
mod persist;
mod reused;
mod setters;
mod sparse;
mod state;
mod tracked;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod unbounded;

pub use arena::{Arena, Pool};
pub use bit_set::{BitSet, ones};
pub use check::{finite, finite_vector, non_negative, positive, require, sane_units};
pub use digest::Digest;
pub use error::{Error, Result};
pub use flat_map::FlatMap;
pub use growth::{append, lengthen, make_room, refill, trim};
pub use id::{
    AreaId, BodyId, ConstraintId, ControllerId, DrainId, EmitterId, Key, LinkId, NONE, Part, ParticlesId, PointId,
    ShapeId,
};
pub use load::Load;
pub use persist::{DAMAGED, Persist, is_finite, is_numeric};
pub use reused::Reused;
pub use sparse::Sparse;
pub use tracked::Tracked;

// `jostle2d-math` gives these their public names.
type Real = f32;
type Vector = nalgebra::Vector2<Real>;
