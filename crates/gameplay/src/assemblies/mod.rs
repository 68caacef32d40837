//! Ready-made things of many bodies. Each is described, and then added with `add_to`, which gives a [`Group`].
//!
//! They stand upright whether the world's gravity points along −y or +y. One that is refused adds nothing.
//!
//! ```
//! use jostle2d_gameplay::assemblies::{Bridge, Stack};
//! # use jostle2d_world::{Body, Shape, World};
//! # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).build()?;
//!
//! let brick = Body::dynamic().shape(Shape::rectangle(1.0, 0.5));
//! let pyramid = Stack::pyramid(brick, 4).at([10.0, 0.0]).add_to(&mut world)?;
//! assert_eq!(pyramid.bodies().len(), 10);
//! Bridge::new([-5.0, 3.0], [5.0, 3.0], 12).sag(0.5).density(20.0).add_to(&mut world)?;
//! # Ok::<(), jostle2d_base::Error>(())
//! ```

mod car;
mod chain;
mod cradle;
mod mesh;
mod ragdoll;
mod stack;

use jostle2d_base::{BodyId, ConstraintId, Result, require};
use jostle2d_collision::Filter;
use jostle2d_constraints::Constraint;
use jostle2d_math::{Real, Vector};
use jostle2d_world::{Body, Connection, Shape, World};

pub use self::car::{Car, CarBuilder};
pub use self::chain::{Bridge, Chain};
pub use self::cradle::Cradle;
pub use self::mesh::Mesh;
pub use self::ragdoll::Ragdoll;
pub use self::stack::Stack;
use crate::Group;

/// More bodies than this in one assembly are a slip, such as a negative count, and would exhaust the memory.
const MOST_BODIES: usize = 1_000_000;

/// Adds to a world, and keeps the list.
struct Site<'w> {
    world: &'w mut World,
    group: Group,
    /// Along y, against gravity.
    up: Vector,
}

impl Site<'_> {
    fn body(&mut self, body: Body) -> Result<BodyId> {
        self.world.add_body(body).inspect(|&id| self.group.add_body(id))
    }

    fn join<C: Constraint>(&mut self, connection: Connection<C>) -> Result<ConstraintId> {
        self.world.add_constraint(connection).inspect(|&id| self.group.add_constraint(id))
    }
}

/// Runs `build`, and takes back what it has added if it fails.
fn assemble(world: &mut World, build: impl FnOnce(&mut Site<'_>) -> Result<()>) -> Result<Group> {
    let up = if world.gravity().y > 0.0 { -Vector::y() } else { Vector::y() };
    let mut site = Site { world, group: Group::new(), up };
    build(&mut site).inspect_err(|_| site.group.remove(site.world))?;
    Ok(site.group)
}

fn count(name: &'static str, count: usize) -> Result<usize> {
    require((1..=MOST_BODIES).contains(&count), name, "must be from 1 to 1,000,000").map(|()| count)
}

/// What the shapes of an assembly are made of.
#[derive(Clone, Copy, Debug, Default)]
struct Stuff {
    density: Option<Real>,
    friction: Option<Real>,
    filter: Filter,
}

impl Stuff {
    fn of(&self, mut shape: Shape) -> Shape {
        if let Some(density) = self.density {
            shape = shape.density(density);
        }
        if let Some(friction) = self.friction {
            shape = shape.friction(friction);
        }
        shape.filter(self.filter)
    }
}

/// The settings of an assembly's `stuff`.
macro_rules! made_of_stuff {
    ($assembly:ty) => {
        impl $assembly {
            /// The [density](jostle2d_world::Shape::density) of every shape.
            pub fn density(mut self, density: jostle2d_math::Real) -> Self {
                self.stuff.density = Some(density);
                self
            }

            /// The [friction](jostle2d_world::Shape::friction) of every shape.
            pub fn friction(mut self, friction: jostle2d_math::Real) -> Self {
                self.stuff.friction = Some(friction);
                self
            }

            /// The [filter](jostle2d_world::Shape::filter) of every shape.
            pub fn filter(mut self, filter: jostle2d_collision::Filter) -> Self {
                self.stuff.filter = filter;
                self
            }
        }
    };
}
use made_of_stuff;
