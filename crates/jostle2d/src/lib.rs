//! A 2D physics engine for games, sketches and simulations.
//!
//! ```
//! use jostle2d::prelude::*;
//!
//! let mut world = jostle2d::world().gravity([0.0, -9.82]).build()?;
//! world.add_body(Body::fixed().shape(Shape::plane()))?;
//! let ball = world.add_body(Body::dynamic().mass(5.0).position([0.0, 10.0]).shape(Shape::circle(1.0)))?;
//!
//! for _ in 0..300 {
//!     world.advance(1.0 / 60.0);
//! }
//! assert!((world.body(ball).unwrap().position().y - 1.0).abs() < 0.01);
//! # Ok::<(), jostle2d::Error>(())
//! ```
//!
//! This crate only gathers the layers, and picks a solver. Each module is a crate that can be used alone.
//!
//! | feature | what it adds |
//! | --- | --- |
//! | `gameplay` (default) | the module `gameplay`: a character, vehicles, fields, destruction and assemblies; and `Geometry::from_bitmap`, `difference` and their like |
//! | `particles` (default) | the module `particles`, and its systems in a world |
//! | `threads` | [`Executor::with_threads`] for more than one thread |
//! | `rayon` | `parallel::Rayon`, to run on a rayon pool with [`Executor::on`] |
//! | `serde` | `Serialize` and `Deserialize` for ids, vectors, poses, filters, geometries, descriptions and events |
//! | `svg` | `Shape::svg_path` and `Geometry::from_svg_path`, for outlines from SVG path data |
//! | `glam033`, `mint` | conversions between [`Vector`] and the vectors of glam 0.33 or of mint |
//! | `web-time` | [`World::timings`] in a browser |

pub use jostle2d_base as base;
pub use jostle2d_base::{Error, Result};
pub use jostle2d_collision as collision;
pub use jostle2d_collision::{Hit, Query};
pub use jostle2d_constraints as constraints;
pub use jostle2d_dynamics as dynamics;
#[cfg(feature = "gameplay")]
pub use jostle2d_gameplay as gameplay;
pub use jostle2d_geometry as geometry;
pub use jostle2d_math as math;
pub use jostle2d_parallel as parallel;
pub use jostle2d_parallel::SimdLevel;
#[cfg(feature = "particles")]
pub use jostle2d_particles as particles;
pub use jostle2d_world::{
    Advance, AdvanceWarning, BodyContact, BodyEvent, BodyMut, BodyPose, BodyRef, BoxedSolver, Connection,
    ConstraintEvent, ConstraintMut, ConstraintRef, ContactEdit, ContactEvent, ContactForce, Control, Controller,
    Copies, DebugDraw, DrawLayers, DrawStyle, DrawSubject, Impact, Loader, ParticleEvent, Prefab, ShapeMut, ShapeRef,
    Snapshot, Stats, TearEvent, Timings, WorldBuilder,
};
#[cfg(feature = "particles")]
pub use jostle2d_world::{ParticleHit, ParticleQuery};

pub use self::prelude::*;

/// The solvers that come with the engine.
pub mod solvers {
    pub use jostle2d_solver_direct::Direct;
    pub use jostle2d_solver_soft::Soft;
    pub use jostle2d_solver_spook::Spook;
}

/// What most programs need.
pub mod prelude {
    pub use jostle2d_base::{BodyId, ConstraintId, ControllerId, ParticlesId, ShapeId};
    pub use jostle2d_collision::Filter;
    pub use jostle2d_constraints::Motor;
    pub use jostle2d_constraints::kinds::*;
    pub use jostle2d_dynamics::{BodyType, ContactMaterial, Locks, Softness};
    pub use jostle2d_geometry::{Form, Geometry, Ray};
    pub use jostle2d_math::{Aabb, Pose, Real, Rotation, Vector};
    pub use jostle2d_parallel::Executor;
    #[cfg(feature = "particles")]
    pub use jostle2d_particles::{ParticleSettings, Particles};
    pub use jostle2d_world::{Body, Cable, Connect, Event, EventKinds, Hooks, Shape, World};
}

/// Starts on a world with the default solver: [`Direct`](solvers::Direct) for the links that need it, around
/// [`Soft`](solvers::Soft) for the rest.
pub fn world() -> WorldBuilder {
    World::builder(solvers::Direct::around(solvers::Soft::default()))
}

/// Starts on opening a [saved world](World::to_bytes). It knows the solvers, constraints and controllers that come with the engine.
pub fn loader() -> Loader {
    use solvers::{Direct, Soft, Spook};
    let loader = Loader::new();
    #[cfg(feature = "gameplay")]
    let loader = gameplay::teach(loader);
    loader.solver::<Direct<Soft>>().solver::<Direct<Spook>>().solver::<Soft>().solver::<Spook>()
}
