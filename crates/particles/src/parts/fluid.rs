//! Fluids: how they are described, with their emitters and drains.

use jostle2d_base::{
    Arena, DrainId, EmitterId, Result, finite_vector, non_negative, persist, positive, require, setters, state,
};
use jostle2d_math::{Aabb, Real, Vector};

use super::point::MASSES;

/// A liquid, in the world's own units. Each of its points stands for a square whose side is twice the radius.
///
/// ```
/// use jostle2d_geometry::Geometry;
/// use jostle2d_math::Pose;
/// use jostle2d_particles::{Fluid, ParticleSettings, Particles};
///
/// let mut drop = Particles::new(ParticleSettings::new().fluid(Fluid::new(0.05, 1000.0)))?;
/// drop.fill(&Geometry::rectangle(2.0, 1.0)?, Pose::IDENTITY)?;
/// drop.step(1.0 / 60.0)?;
/// assert_eq!((drop.positions().len(), drop.surface(1.0).len()), (200, 1));
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fluid {
    /// Of each point, from 1e-6 to 1e6.
    pub radius: Real,
    /// The mass of a unit of area, as for shapes: kg/m². Those that are less dense float.
    pub density: Real,
    /// The kinematic one, in m²/s. The default is zero.
    pub viscosity: Real,
    /// The pull along its surface, in N. The default is zero.
    pub surface_tension: Real,
}

persist!(Fluid { radius, density, viscosity, surface_tension });

impl Fluid {
    /// The most points that one system of a fluid holds.
    pub const MOST_POINTS: usize = 1_000_000;

    /// Per second, over the square of the spacing. The sub-steps grow with it, to 1,667 at 60 Hz.
    pub(crate) const MOST_VISCOSITY: Real = 10_000.0;

    /// A thin liquid with points of this radius.
    pub fn new(radius: Real, density: Real) -> Self {
        Self { radius, density, viscosity: 0.0, surface_tension: 0.0 }
    }

    setters! {
        /// This fluid, with a [viscosity](field@Self::viscosity).
        fn viscosity(viscosity: Real) => viscosity = viscosity;
        /// This fluid, with a [surface tension](field@Self::surface_tension).
        fn surface_tension(surface_tension: Real) => surface_tension = surface_tension;
    }

    /// How far apart its points lie at rest.
    pub fn spacing(&self) -> Real {
        2.0 * self.radius
    }

    /// That of one point.
    pub fn mass(&self) -> Real {
        self.density * self.spacing() * self.spacing()
    }

    pub(crate) fn check(&self) -> Result<()> {
        require((1e-6..=1e6).contains(&self.radius), "the radius of a fluid", "must be from 1e-6 to 1e6")?;
        positive("density", self.density)?;
        require(MASSES.contains(&self.mass()), "density", "must give each point a mass from 1e-12 to 1e12")?;
        let most = Self::MOST_VISCOSITY * self.spacing() * self.spacing();
        require(
            non_negative("viscosity", self.viscosity)? <= most,
            "viscosity",
            "must be at most 40,000 times the radius squared",
        )?;
        non_negative("surface tension", self.surface_tension).map(drop)
    }

    pub(crate) fn check_count(count: usize) -> Result<()> {
        require(count <= Self::MOST_POINTS, "the number of a fluid's points", "must be at most 1,000,000")
    }
}

/// A slot from which a fluid flows: in each second, an area of its width times its speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Emitter {
    /// Its middle.
    pub position: Vector,
    /// Of what comes out. The slot lies across it. At zero it is shut.
    pub velocity: Vector,
    /// Of the slot.
    pub width: Real,
}

persist!(Emitter { position, velocity, width });

impl Emitter {
    /// An emitter with these fields.
    pub fn new(position: impl Into<Vector>, velocity: impl Into<Vector>, width: Real) -> Self {
        Self { position: position.into(), velocity: velocity.into(), width }
    }

    pub(crate) fn check(&self) -> Result<()> {
        finite_vector("position", self.position).and(finite_vector("velocity", self.velocity))?;
        positive("width", self.width).map(drop)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spout {
    pub(crate) emitter: Emitter,
    /// The share of its next row of points that has built up.
    pub(crate) progress: Real,
}

persist!(Spout { emitter, progress });

/// How a point of a fluid is squeezed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strain {
    /// The part of its compression that makes its pressure, and the part that does not.
    pub(crate) pressing: Real,
    pub(crate) excused: Real,
    /// The first of those, as it has been of late.
    pub(crate) lasting: Real,
    /// Its area is its due one over one plus this. A point that was put among others starts small, and grows.
    pub(crate) shrinkage: Real,
    /// Its compression when the fluid was last made stiffer.
    pub(crate) mark: Real,
    /// How the point has been speeding up, over ever longer times.
    pub(crate) accelerations: [Vector; 3],
}

persist!(Strain { pressing, excused, lasting, shrinkage, mark, accelerations });

impl Strain {
    pub(crate) fn compression(&self) -> Real {
        self.pressing + self.excused
    }
}

/// What a system has for being a fluid.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub(crate) spouts: Arena<EmitterId, Spout>,
    pub(crate) drains: Arena<DrainId, Aabb>,
    /// The bulk modulus of the last step, and that which the next needs.
    pub(crate) modulus: Real,
    pub(crate) next_modulus: Real,
    /// It is in a closed vessel, and has no room to swell.
    pub(crate) is_confined: bool,
    /// In times of relaxation: how long it has been stiffer than it need be.
    pub(crate) lull: Real,
    /// By slot, as far as a step has seen them.
    pub(crate) strains: Vec<Strain>,
}

state!(Flow { spouts, drains, modulus, next_modulus, is_confined, lull, strains });

impl Flow {
    pub(crate) fn forget(&mut self) {
        (self.modulus, self.next_modulus, self.is_confined, self.lull) = (0.0, 0.0, false, 0.0);
        self.strains.clear();
    }

    pub(crate) fn forget_point(&mut self, slot: u32) {
        if let Some(strain) = self.strains.get_mut(slot as usize) {
            *strain = Strain::default();
        }
    }
}
