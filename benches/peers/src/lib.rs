//! What the Box2D and Rapier runners share: the scene file, and the `run` command around an [`Engine`].
//!
//! The runners take `run SCENE --json --threads N` and print what `jostle` prints, so that the race treats all three
//! alike. `probe SCENE PROBES` times casts in the same way. They know only what the standard scenes use, and refuse anything else. Each engine keeps its own defaults.

mod command;
mod player;
#[path = "../../prober/src/probes.rs"]
mod probes;
pub mod scene;

pub use command::main;

use scene::{Body, Hinge, Vector, World};

/// A failure is a message for the person who ran the command.
pub type Result<T> = std::result::Result<T, String>;

/// Where a body is and how it moves.
#[derive(serde::Serialize)]
pub struct State {
    /// Of the body's origin.
    pub position: Vector,
    /// In radians.
    pub angle: f32,
    /// Of the centre of mass.
    pub velocity: Vector,
}

/// A physics engine. The caller passes only handles that this engine gave, of bodies that it has not removed.
pub trait Engine: Sized {
    /// The engine's name for a body.
    type Handle: Copy;

    /// An empty world.
    fn new(settings: &World, threads: u16) -> Result<Self>;
    /// Adds a body with its shapes.
    fn add_body(&mut self, body: &Body) -> Result<Self::Handle>;
    /// Joins two bodies where they stand.
    fn add_hinge(&mut self, hinge: &Hinge, bodies: [Self::Handle; 2]);
    /// Called once, untimed, when the starting bodies and hinges are in.
    fn finish_loading(&mut self) {}
    /// Removes a body with its shapes and hinges.
    fn remove_body(&mut self, body: Self::Handle);
    /// Wakes a body and pushes its centre of mass.
    fn apply_impulse(&mut self, body: Self::Handle, impulse: Vector);
    /// Advances by [`scene::TIME_STEP`].
    fn step(&mut self);
    /// The share of `way` after which a ray hits its first shape.
    fn cast_ray(&self, origin: Vector, way: Vector) -> Option<f32>;
    /// The same for an upright square with this half side.
    fn cast_square(&self, half_side: f32, center: Vector, way: Vector) -> Option<f32>;
    /// Reads a body back.
    fn state(&self, body: Self::Handle) -> State;
}
