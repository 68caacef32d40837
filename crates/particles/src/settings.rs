use std::sync::Arc;

use jostle2d_base::{Result, finite_vector, non_negative, persist, persist_variants, require, setters};
use jostle2d_collision::Filter;
use jostle2d_math::{Real, Vector};

use crate::parts::Fluid;

/// How a point's motion is advanced. Under links and contacts the two agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Integrator {
    /// A point in free flight follows its parabola exactly.
    #[default]
    Verlet,
    /// Semi-implicit Euler: the velocity is updated, and then moves the point.
    Euler,
}

persist_variants!(Integrator { Verlet, Euler });

/// What holds for all points of a [`Particles`](crate::Particles) system.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ParticleSettings {
    /// The default is 9.82 toward −y. In a world, the world's gravity counts instead.
    pub gravity: Vector,
    /// Per unit of time: left alone, a point's speed falls as exp(−drag · t). The default is zero.
    pub drag: Real,
    /// The default is [`Integrator::Verlet`].
    pub integrator: Integrator,
    /// The fewest sub-steps in a step, from 1 to 256. The default is 4. More are taken while rigid links stretch.
    pub substeps: u32,
    /// Coulomb's coefficient. A pair uses the square root of the product of its two. The default is 0.3.
    pub friction: Real,
    /// The share of the speed of an impact that comes back. A pair uses the larger of its two. The default is zero.
    pub restitution: Real,
    /// Whether the points collide with each other and with the links, and in a world with those of other such systems and
    /// with fluids. By default not.
    pub self_collision: bool,
    /// What the points are a fluid of, if they are one. By default they are not.
    pub fluid: Option<Fluid>,
    /// Whether a world reports the shapes and sensors that its points and links touch. By default it does not.
    pub events: bool,
    /// Which shapes and other systems the points collide with in a world.
    pub filter: Filter,
    /// A name for the world's contact materials.
    pub material: Option<Arc<str>>,
    /// Yours. The engine only hands it back.
    pub user_data: u64,
}

persist! { ParticleSettings {
    gravity, drag, integrator, substeps, friction, restitution, self_collision, filter, user_data, material,
    ..fluid, events
} }

impl Default for ParticleSettings {
    fn default() -> Self {
        Self {
            gravity: Vector::new(0.0, -9.82),
            drag: 0.0,
            integrator: Integrator::Verlet,
            substeps: 4,
            friction: 0.3,
            restitution: 0.0,
            self_collision: false,
            fluid: None,
            events: false,
            filter: Filter::default(),
            material: None,
            user_data: 0,
        }
    }
}

impl ParticleSettings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// These, with another [gravity](field@Self::gravity).
        fn gravity(gravity: impl Into<Vector>) => gravity = gravity.into();
        /// These, with another [drag](field@Self::drag).
        fn drag(drag: Real) => drag = drag;
        /// These, with another [`Integrator`].
        fn integrator(integrator: Integrator) => integrator = integrator;
        /// These, with another number of [sub-steps](field@Self::substeps).
        fn substeps(substeps: u32) => substeps = substeps;
        /// These, with another [friction](field@Self::friction).
        fn friction(friction: Real) => friction = friction;
        /// These, with another [restitution](field@Self::restitution).
        fn restitution(restitution: Real) => restitution = restitution;
        /// These, with [collisions between points](field@Self::self_collision) switched on or off.
        fn self_collision(self_collision: bool) => self_collision = self_collision;
        /// These, for a [`Fluid`].
        fn fluid(fluid: Fluid) => fluid = Some(fluid);
        /// These, with [events](field@Self::events) switched on or off.
        fn events(events: bool) => events = events;
        /// These, with another [filter](field@Self::filter).
        fn filter(filter: Filter) => filter = filter;
        /// These, with the name of a [material](field@Self::material).
        fn material(name: &str) => material = Some(name.into());
        /// These, with other [user data](field@Self::user_data).
        fn user_data(user_data: u64) => user_data = user_data;
    }

    /// Whether the system meets others at all.
    pub fn meets_particles(&self) -> bool {
        self.self_collision || self.fluid.is_some()
    }

    /// Whether it meets another system in a world.
    pub fn meets(&self, other: &Self) -> bool {
        let are_fluids = self.fluid.is_some() && other.fluid.is_some();
        are_fluids || (self.meets_particles() && other.meets_particles() && self.filter.collides_with(other.filter))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.fluid.as_ref().map_or(Ok(()), Fluid::check)?;
        finite_vector("gravity", self.gravity)?;
        non_negative("drag", self.drag)?;
        non_negative("friction", self.friction)?;
        non_negative("restitution", self.restitution)?;
        require((1..=256).contains(&self.substeps), "substeps", "must be from 1 to 256")
    }
}
