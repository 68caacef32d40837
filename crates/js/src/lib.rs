//! The WebAssembly half of the npm package `jostle2d`. Its manual is `docs/javascript.md`.
//!
//! ```text
//! body.mass = 2   ──►   Engine::invoke(index, id, …)   ──►   api::body   ──►   BodyMut::set_mass
//!    ts/*.ts                     engine.rs                  a line each
//! ```
//!
//! Every property and method of the package is one line of a table in `api`. As it loads, the TypeScript layer puts
//! them on the prototypes of its classes, for which it declares the types. Arguments are read and checked here, in
//! `value` and `options`, before the engine is touched.

mod api;
mod bridge;
mod engine;
mod events;
mod member;
mod options;
mod record;
mod scenes;
mod stepping;
mod value;
