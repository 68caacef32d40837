use jostle2d_base::{Result, finite, finite_vector, persist, positive};
use jostle2d_constraints::Similarity;
use jostle2d_math::{Aabb, Real, Vector, max, min};
use jostle2d_particles::{Integrator, Point};
use jostle2d_world::{BodyRef, World};

use super::{Push, Scope, lasting_field};

/// As a share of a step. A force that is held through four sub-steps acts as one kick this far into the step. Found
/// where the body is then, it keeps the energy of an orbit; found at the start, it would make the orbit grow.
const KICK_TIME: Real = 0.375;

/// The pull of a planet, or with a negative acceleration, a push away from a point.
///
/// Like the world's gravity, it gives every body the same acceleration, times its gravity scale.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PointGravity {
    center: Vector,
    acceleration: Real,
    radius: Real,
    range: Option<Real>,
    is_uniform: bool,
    scope: Scope,
}

persist!(PointGravity { center, acceleration, radius, range, is_uniform, scope });

/// All that has been set of a [`PointGravity`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is as in the call that sets it")]
pub struct PointGravitySettings {
    pub center: Vector,
    pub radius: Real,
    pub acceleration: Real,
    pub range: Option<Real>,
    pub is_uniform: bool,
    pub mask: u32,
}

impl PointGravity {
    /// A planet with this `acceleration` at its surface, `radius` from the centre. Outside, the pull falls with the
    /// square of the distance. Inside, it falls evenly to nothing at the centre, so that no body is flung from there.
    ///
    /// # Errors
    ///
    /// If the radius is not above zero, or a number is not finite.
    pub fn new(center: impl Into<Vector>, radius: Real, acceleration: Real) -> Result<Self> {
        let (center, radius) = (finite_vector("center", center)?, positive("radius", radius)?);
        let acceleration = finite("acceleration", acceleration)?;
        Ok(Self { center, acceleration, radius, range: None, is_uniform: false, scope: Scope::new(None) })
    }

    /// Keeps the pull as strong at any distance as it is at the surface.
    #[must_use]
    pub fn uniform(mut self) -> Self {
        self.scope.set(&mut self.is_uniform, true);
        self
    }

    /// Ends the pull at this distance from the centre.
    ///
    /// # Errors
    ///
    /// If the range is not above zero, or is not finite.
    pub fn range(mut self, range: Real) -> Result<Self> {
        self.range = Some(positive("range", range)?);
        self.set_center(self.center).map(|()| self)
    }

    /// Moves the centre.
    ///
    /// # Errors
    ///
    /// If the center is not finite.
    pub fn set_center(&mut self, center: impl Into<Vector>) -> Result<()> {
        let center = finite_vector("center", center)?;
        self.scope.set(&mut self.center, center);
        self.scope.set_area(self.range.map(|range| Aabb::new(center, center).padded(range)));
        Ok(())
    }

    /// Changes the acceleration at the surface.
    ///
    /// # Errors
    ///
    /// If the acceleration is not finite.
    pub fn set_acceleration(&mut self, acceleration: Real) -> Result<()> {
        finite("acceleration", acceleration).map(|acceleration| self.scope.set(&mut self.acceleration, acceleration))
    }

    /// What has been set.
    pub fn settings(&self) -> PointGravitySettings {
        PointGravitySettings {
            center: self.center,
            radius: self.radius,
            acceleration: self.acceleration,
            range: self.range,
            is_uniform: self.is_uniform,
            mask: self.scope.mask,
        }
    }

    fn validate(&self) -> Result<()> {
        Self::new(self.center, self.radius, self.acceleration)?.range(self.range.unwrap_or(self.radius)).map(drop)
    }

    fn follow(&mut self, change: &Similarity) {
        self.center = change.point(self.center);
    }

    /// The acceleration at a point. Against it is up, for a character on the planet.
    pub fn at(&self, point: impl Into<Vector>) -> Vector {
        let inward = self.center - point.into();
        let distance = inward.norm();
        if self.range.is_some_and(|range| distance > range) {
            return Vector::zeros();
        }
        let outer = max(distance, self.radius);
        let fading = if self.is_uniform { 1.0 } else { self.radius / outer };
        inward / outer * (self.acceleration * fading * fading)
    }

    /// Pulls the bodies and particles for the next step. It does so before each once it is
    /// [added to a world](World::add_controller), or for the steps that it is passed to as a hook.
    ///
    /// # Errors
    ///
    /// If a force would not be finite.
    pub fn apply(&mut self, world: &mut World) -> Result<()> {
        let field = self.clone();
        let push = |_: &World, body: BodyRef<'_>, duration: Real| {
            let pull = field.pull(
                body.center_of_mass() + body.velocity() * (KICK_TIME * duration),
                body.gravity_scale(),
                duration,
            );
            (pull != Vector::zeros()).then(|| Push { force: pull * body.mass(), torque: 0.0, overshoot: 0.0 })
        };
        self.scope.apply(world, push, |_, system, duration| {
            let delay = duration * if system.settings().integrator == Integrator::Verlet { 0.5 } else { KICK_TIME };
            let pull = |point: Point| field.pull(point.position + point.velocity * delay, 1.0, duration) * point.mass;
            system.points().map(|(id, point)| (id, pull(point))).collect()
        })
    }

    fn pull(&self, point: Vector, scale: Real, duration: Real) -> Vector {
        let (pull, inward) = (self.at(point) * scale, self.center - point);
        // No pull may carry a body past the centre within a step, or each swing would be wider than the last.
        let reach = pull.dot(&inward) * duration * duration;
        pull * if reach > 0.0 { min(inward.norm_squared() / reach, 1.0) } else { 1.0 }
    }
}

lasting_field!(PointGravity, "point gravity");
