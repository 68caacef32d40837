//! All of the playground that needs no window: its demos, tools, timeline and look.
//!
//! A [`Session`] runs a [`Demo`] or a scene file, takes the pointer and the keys, and draws on any [`Canvas`].
//!
//! ```
//! use jostle2d_sandbox::{Pointer, Session, demos};
//!
//! let mut session = Session::of_demo(demos::find("drop").unwrap())?;
//! let before = session.world().body_count();
//! session.press(0, Pointer { at: [0.0, 9.0].into(), pixel: 0.02 });
//! session.release();
//! session.advance(1.0 / 60.0);
//! assert_eq!(session.world().body_count(), before + 1);
//! # Ok::<(), jostle2d_sandbox::Problem>(())
//! ```

// Hidden items are not part of the API that releases keep.
#![doc(hidden)]

mod camera;
mod canvas;
mod color;
pub mod demos;
#[cfg(not(target_arch = "wasm32"))]
pub mod files;
mod fingers;
mod inspector;
mod joints;
pub mod link;
mod picture;
mod profile;
mod script;
mod session;
mod stage;
mod tools;
mod workshop;

pub use camera::Camera;
pub use canvas::Canvas;
pub use color::Color;
pub use demos::Demo;
pub use fingers::{Fingers, Motion, Touch};
pub use inspector::{Field, Subject, Value};
pub use joints::JointKind;
pub use jostle2d_scene::{SolverChoice, SolverKind};
pub use picture::Overlays;
pub use profile::Profile;
pub use script::Keys;
pub use session::{Quantity, Session};
pub use stage::Stage;
pub use tools::{Pointer, Tool};
pub use workshop::Workshop;

/// Something to tell the user. None is fatal.
pub type Problem = Box<dyn std::error::Error + Send + Sync>;

/// What an edit comes to.
pub type Outcome<T = ()> = Result<T, Problem>;
