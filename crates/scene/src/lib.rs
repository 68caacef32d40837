//! Scene files for jostle2d: a world and what happens to it, as JSON.
//!
//! A [`Scene`] is checked whole as it is read, its actions too. An [`Error`] says where the mistake is and what it is.
//!
//! ```
//! use jostle2d_scene::Scene;
//!
//! let error = Scene::from_json(r#"{"bodies": [{"shapes": [{"type": "circle", "radius": -1}]}]}"#).unwrap_err();
//! assert_eq!(error.path(), "bodies[0].shapes[0].radius");
//! assert_eq!(error.cause(), "must be above zero, but is -1");
//! ```

mod error;
mod fault;
mod format;
mod json;
mod references;
mod scene;
mod spelling;

pub use error::Error;
pub use scene::Scene;
