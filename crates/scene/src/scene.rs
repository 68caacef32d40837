use std::fmt;
use std::sync::Arc;

use jostle2d_base::BodyId;
use jostle2d_world::{World, WorldBuilder};

use crate::fault::Fault;
use crate::format::{Document, SolverSettings};
use crate::json::{self, Value};
use crate::references::References;
use crate::staging::{self, UserData};
use crate::{Error, capture, limits};

/// A scene file that has been read and found sound.
///
/// Two scenes are equal when they give the same values for the same keys, however their text was laid out.
///
/// ```
/// use jostle2d_scene::Scene;
///
/// let scene = Scene::from_json(r#"{"world": {"steps": 90}, "bodies": [{"shapes": [{"type": "plane"}]}]}"#)?;
/// assert_eq!(scene.steps(), 90);
/// # Ok::<(), jostle2d_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    pub(crate) document: Arc<Document>,
    pub(crate) references: Arc<References>,
    /// Kept so that what the engine refuses later still gets a line and a column.
    pub(crate) text: Arc<str>,
}

impl Scene {
    /// The size of the largest file that is read: 256 MiB, which holds over a million bodies. A later release may raise it.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a scene from JSON text.
    ///
    /// # Errors
    ///
    /// The first mistake found: bad JSON, an unknown, repeated or missing key, an impossible value, or a name that
    /// stands for nothing at the step where it is used.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        limits::check(text)?;
        let document = Document::read(Value::parse(text)?).map_err(|fault| fault.locate(text))?;
        let references = References::resolve(&document).map_err(|fault| fault.locate(text))?;
        Ok(Self { document: document.into(), references: references.into(), text: text.into() })
    }

    /// Reads a scene from the bytes of a file, in UTF-8 or UTF-16, with or without a byte-order mark.
    ///
    /// # Errors
    ///
    /// As [`Scene::from_json`], and for any other encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_size(bytes.len())?;
        Self::from_json(&json::decode(bytes)?)
    }

    /// Describes a world as it stands, so that [`Scene::to_world`] or a [`Player`](crate::Player) starts from there.
    ///
    /// A scene holds the settings, the materials, and every body, shape, constraint, character, field and particle. It does not hold the
    /// clock, the ids, the events, the forces that have been applied for the next step, or what the solver remembers
    /// of the last one: [`World::to_bytes`] does. Of the solver it gets the name; add options with
    /// [`Scene::with_solver`].
    ///
    /// ```
    /// # use jostle2d_scene::Scene;
    /// # use jostle2d_solver_soft::Soft;
    /// # use jostle2d_world::{Body, Shape, World};
    /// let mut world = World::builder(Soft::default()).build()?;
    /// world.add_body(Body::dynamic().position([0.0, 3.0]).shape(Shape::circle(0.5)))?;
    /// let text = Scene::from_world(&world)?.to_json();
    /// let copy = Scene::from_json(&text)?.to_world(World::builder(Soft::default()))?;
    /// assert_eq!(copy.state_hash(), world.state_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the world has a constraint or a controller of a kind of your own, or goes past a limit of the format.
    pub fn from_world(world: &World) -> Result<Self, Error> {
        Self::from_document(&capture::document(world, &capture::Labels::default())?)
    }

    /// As [`Scene::from_world`], with names for some of the bodies. The others are called by their index.
    ///
    /// # Errors
    ///
    /// As [`Scene::from_world`], and if two bodies have the same name.
    pub fn from_named_world<'a>(
        world: &World,
        names: impl IntoIterator<Item = (BodyId, &'a str)>,
    ) -> Result<Self, Error> {
        Self::from_document(&capture::document(world, &capture::Labels::of_bodies(world, names))?)
    }

    /// Going through text gives the scene every check that a file gets.
    pub(crate) fn from_document(document: &Document) -> Result<Self, Error> {
        Self::from_json(&json::write(document))
    }

    /// The world as the scene starts, with the file's `user_data` and without its names and actions. For those, and for
    /// what the `builder` brings, see [`Player::new`](crate::Player::new).
    ///
    /// # Errors
    ///
    /// For what only the engine can judge, such as a dent in a convex outline.
    pub fn to_world(&self, builder: WorldBuilder) -> Result<World, Error> {
        let (stage, _) = staging::set_up(self, builder, UserData::Given).map_err(|fault| fault.locate(&self.text))?;
        Ok(stage.world)
    }

    /// This scene, asking for another solver or for other options.
    ///
    /// # Errors
    ///
    /// For an option that a file could not have, such as zero iterations.
    pub fn with_solver(&self, solver: SolverSettings) -> Result<Self, Error> {
        let mut document = Document::clone(&self.document);
        document.world.solver = solver;
        Self::from_document(&document)
    }

    /// How a viewer should show it, if the file says.
    pub fn presentation(&self) -> Option<&crate::Presentation> {
        self.document.presentation.as_ref()
    }

    /// This scene with another [presentation](Scene::presentation).
    ///
    /// # Errors
    ///
    /// If a corner of the view is not finite.
    pub fn with_presentation(&self, presentation: crate::Presentation) -> Result<Self, Error> {
        Self::from_document(&Document { presentation: Some(presentation), ..Document::clone(&self.document) })
    }

    /// The scene as JSON text, a body to a line. It reads back as an equal scene.
    pub fn to_json(&self) -> String {
        json::write(&*self.document)
    }

    /// What the file says about itself.
    pub fn description(&self) -> Option<&str> {
        self.document.description.as_deref()
    }

    /// How many steps the scene is meant to run.
    pub fn steps(&self) -> u64 {
        self.document.world.steps()
    }

    /// The length of a step in seconds, before it is rounded to the engine's precision.
    pub fn dt(&self) -> f64 {
        self.document.world.dt()
    }

    /// The solver that the scene asks for, and its options.
    pub fn solver(&self) -> &SolverSettings {
        &self.document.world.solver
    }

    /// An error that points at a `key` of the [solver's settings](Scene::solver), for a caller that refuses its value.
    pub fn solver_error(&self, key: &str, cause: impl fmt::Display) -> Error {
        Fault::new(cause.to_string()).at(key).at("solver").at("world").locate(&self.text)
    }
}

fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > Scene::MAX_BYTES {
        return Err(Error::new(format!("the file is larger than the limit of {} MiB", Scene::MAX_BYTES >> 20)));
    }
    Ok(())
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scene").field(&self.document).finish()
    }
}
