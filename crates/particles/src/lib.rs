//! Point masses for the jostle2d physics engine: springs, ropes, cloth, soft bodies, grains and fluids.
//!
//! A [`Particles`] system steps by itself, or joins a world, where it pushes and pulls on rigid bodies.
//!
//! ```
//! use jostle2d_particles::{Particles, Rope};
//!
//! let mut particles = Particles::default();
//! let rope = particles.add_rope(Rope::new([0.0, 0.0], [3.0, 0.0], 30))?;
//! particles.pin(rope[0])?;
//! for _ in 0..45 {
//!     particles.step(1.0 / 60.0)?;
//! }
//! let tip = particles.position(rope[30]).unwrap();
//! assert!(tip.y < -2.0 && tip.norm() < 3.01);
//! # Ok::<(), jostle2d_base::Error>(())
//! ```
//!
//! A step is cut into sub-steps, and each kind of constraint has the method that suits it.
//!
//! - Soft springs are plain forces, so they obey Hooke's law exactly and keep their energy.
//! - Rigid links and stiff springs are strung into *strands*. Each is solved exactly, in time linear in its length.
//! - Grains remember their impulses, so a deep heap carries its weight. Overlaps are mended without adding speed.
//! - Fluids are smoothed-particle hydrodynamics, with a stiffness that follows their pressure.
//! - Rigid bodies take part as *proxies*, and are handed the sum of their impulses. So any solver will do.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod bodies;
mod builders;
mod check;
mod colors;
mod digest;
mod edits;
mod fluid;
mod grains;
mod link_contacts;
mod links;
mod parts;
mod ramp;
mod saved;
mod search;
mod settings;
mod solver;
mod step;
mod system;

pub use builders::{Cloth, Rope, SoftBody};
pub use jostle2d_base::{AreaId, DrainId, EmitterId, LinkId, Part, PointId};
pub use jostle2d_collision::Filter;
pub use parts::{Attachment, Emitter, Fluid, Link, Point, Tear};
pub use settings::{Integrator, ParticleSettings};
pub use system::Particles;

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::check_cache;
    pub use crate::digest::digest_system;
    pub use crate::edits::attachments::{attach, detach_where};
    pub use crate::edits::forces::{bank_forces, hold_forces};
    pub use crate::edits::points::{shift_points, transport};
    pub use crate::parts::Presence;
    pub use crate::saved::{load_additions, load_description, save_additions, save_description};
    pub use crate::search::{Finding, search_along, search_around, touches};
    pub use crate::solver::{Aim, Bulk, Conditions, Obstacle, Reaction, Surroundings, Tie};
    pub use crate::step::Stage;
    pub use crate::system::{fall_asleep, presence, presence_mut};
}
