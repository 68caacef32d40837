//! The part of the scene format that the standard scenes use. Any other key or type fails to parse.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Result;

/// `[x, y]`.
pub type Vector = [f32; 2];

/// In seconds: the format's default, which every standard scene keeps.
pub const TIME_STEP: f32 = 1.0 / 60.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scene {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(default, rename = "description")]
    _description: IgnoredAny,
    pub world: World,
    pub bodies: Vec<Body>,
    pub constraints: Vec<Constraint>,
    pub actions: Vec<Action>,
}

/// The settings of a run.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the keys of the scene format")]
pub struct World {
    pub gravity: Vector,
    pub steps: u32,
    pub sleep: bool,
}

/// A body as it starts.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the keys of the scene format")]
pub struct Body {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: BodyKind,
    pub position: Vector,
    #[serde(default)]
    pub angle: f32,
    #[serde(default)]
    pub velocity: Vector,
    #[serde(default)]
    pub angular_velocity: f32,
    #[serde(default)]
    pub asleep: bool,
    pub shapes: Vec<Shape>,
}

impl Body {
    /// Whether the body is one circle. Both peers cap spin unless told that a body is round, and `jostle` does not.
    pub fn is_round(&self) -> bool {
        matches!(self.shapes[..], [Shape { form: Form::Circle { .. }, .. }])
    }
}

/// What moves a body.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Nothing.
    #[default]
    Static,
    /// Its velocity alone.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
}

/// A form, with its place in the body and its material. [`Form`] gets the remaining keys, and refuses unknown ones.
#[derive(Deserialize)]
#[expect(missing_docs, reason = "the fields are the keys of the scene format")]
pub struct Shape {
    #[serde(default)]
    pub position: Vector,
    #[serde(default)]
    pub angle: f32,
    #[serde(default = "default_density")]
    pub density: f32,
    #[serde(default = "default_friction")]
    pub friction: f32,
    #[serde(default)]
    pub restitution: f32,
    #[serde(default = "default_group")]
    pub group: u32,
    #[serde(default = "default_mask")]
    pub mask: u32,
    #[serde(flatten)]
    pub form: Form,
}

fn default_density() -> f32 {
    1.0
}

fn default_friction() -> f32 {
    0.3
}

fn default_group() -> u32 {
    1
}

fn default_mask() -> u32 {
    u32::MAX
}

/// The geometry of a shape.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the variants and fields are the types and keys of the scene format")]
pub enum Form {
    Circle {
        radius: f32,
    },
    Box {
        width: f32,
        height: f32,
    },
    Capsule {
        length: f32,
        radius: f32,
    },
    Convex {
        vertices: Vec<Vector>,
    },
    /// Always a bowl: a convex, counter-clockwise loop round every dynamic body. The peers' chains have one side, so
    /// they get just the inner one.
    Chain {
        vertices: Vec<Vector>,
        r#loop: bool,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Constraint {
    Revolute(Hinge),
}

/// A revolute constraint.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the keys of the scene format")]
pub struct Hinge {
    pub body_a: Option<String>,
    pub body_b: String,
    pub anchor: Vector,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
}

/// What drives a hinge.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motor {
    /// In rad/s.
    pub speed: f32,
    /// In N·m.
    pub max_force: f32,
}

#[derive(Deserialize)]
pub(crate) struct Action {
    pub step: u32,
    #[serde(flatten)]
    pub edit: Edit,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Edit {
    AddBody { body: Body },
    RemoveBody { body: String },
    ApplyImpulse { body: String, impulse: Vector },
}

impl Scene {
    /// The scene, with its actions in order of step.
    pub(crate) fn from_json(text: &str) -> Result<Self> {
        let mut scene: Self = serde_json::from_str(text)
            .map_err(|cause| format!("{cause} (this runner reads only what the standard scenes use)"))?;
        scene.actions.sort_by_key(|action| action.step);
        for body in scene.all_bodies() {
            for shape in &body.shapes {
                scene.check(body, shape).map_err(|cause| format!("body {:?}: {cause}", body.name))?;
            }
        }
        Ok(scene)
    }

    /// The starting bodies, and then those that actions add.
    fn all_bodies(&self) -> impl Iterator<Item = &Body> {
        let added = self.actions.iter().filter_map(|action| match &action.edit {
            Edit::AddBody { body } => Some(body),
            _ => None,
        });
        self.bodies.iter().chain(added)
    }

    /// Box2D is built without its assertions, so nothing else would catch these.
    fn check(&self, body: &Body, shape: &Shape) -> std::result::Result<(), &'static str> {
        /// The most that Box2D takes.
        const MOST_VERTICES: usize = 8;

        let require = |holds: bool, requirement| if holds { Ok(()) } else { Err(requirement) };
        match &shape.form {
            Form::Circle { radius } => require(*radius > 0.0, "a radius must be positive"),
            Form::Box { width: a, height: b } | Form::Capsule { length: a, radius: b } => {
                require(*a > 0.0 && *b > 0.0, "sizes must be positive")
            }
            Form::Convex { vertices } => {
                require((3..=MOST_VERTICES).contains(&vertices.len()), "a convex shape must have 3 to 8 vertices")
            }
            Form::Chain { vertices, r#loop } => {
                let offsets = [body.position, shape.position, [body.angle, shape.angle]];
                let stays_at_origin = body.kind == BodyKind::Static && offsets == [[0.0; 2]; 3];
                let mut dynamic = self.all_bodies().filter(|other| other.kind == BodyKind::Dynamic);
                let surrounds_all = dynamic.all(|other| is_left_of_every_edge(other.position, vertices));
                require(
                    *r#loop && vertices.len() >= 3 && stays_at_origin && surrounds_all,
                    "a chain must be a static, convex, counter-clockwise loop at the origin, round every dynamic body",
                )
            }
        }
    }
}

fn is_left_of_every_edge([x, y]: Vector, ring: &[Vector]) -> bool {
    let mut edges = ring.iter().zip(ring.iter().cycle().skip(1));
    edges.all(|([ax, ay], [bx, by])| (bx - ax) * (y - ay) > (by - ay) * (x - ax))
}
