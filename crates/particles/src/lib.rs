//! Point masses for the jostle2d physics engine: springs, ropes, cloth, soft bodies and grains.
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
//! - Rigid bodies take part as *proxies*, and are handed the sum of their impulses. So any solver will do.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod area;
mod attachment;
mod bodies;
mod builders;
mod check;
mod colors;
mod digest;
mod forces;
mod grains;
mod link;
mod links;
mod point;
mod saved;
mod settings;
mod step;
mod system;

pub use attachment::Attachment;
pub use builders::{Cloth, Rope, SoftBody};
pub use jostle2d_base::{AreaId, LinkId, PointId};
pub use jostle2d_collision::Filter;
pub use link::{Link, Tear};
pub use point::Point;
pub use settings::{Integrator, ParticleSettings};
pub use system::Particles;

/// Items for the other jostle2d crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::attachment::{attach, detach_where};
    pub use crate::bodies::{Law, Obstacle, Reaction, Surroundings, Tie};
    pub use crate::check::check_cache;
    pub use crate::digest::digest_system;
    pub use crate::forces::{bank_forces, hold_forces};
    pub use crate::saved::{load_description, save_description};
    pub use crate::step::{Conditions, Stage};
    pub use crate::system::{Presence, discs, fall_asleep, presence, presence_mut};
}
