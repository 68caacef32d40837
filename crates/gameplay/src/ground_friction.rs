use jostle2d_base::{Result, non_negative};
use jostle2d_constraints::{Constraint, Ends};
use jostle2d_dynamics::{Equation, Goal, Measure, persist};
use jostle2d_math::Real;

/// Dry friction with the floor of a game that is seen from above. Join it to the world, or to a raft as body A.
///
/// A body slides to a full stop, and stays put under a lesser force. The friction follows the body's mass.
///
/// ```text
/// "slide"   v_b − v_a = 0      with a force of at most mass · deceleration
/// "spin"    ω_b − ω_a = 0      with the torque of that force at the radius of gyration
/// ```
///
/// ```
/// # use jostle2d_gameplay::GroundFriction;
/// # use jostle2d_world::{Body, Connect, Shape, World};
/// # let mut world = World::builder(jostle2d_solver_soft::Soft::default()).gravity([0.0, 0.0]).build()?;
/// let puck = world.add_body(Body::dynamic().velocity([4.0, 0.0]).shape(Shape::circle(0.1)))?;
/// world.add_constraint(GroundFriction::new(0.2 * 9.82).to_world(puck))?;
/// # Ok::<(), jostle2d_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GroundFriction {
    /// How quickly a sliding body slows down: Coulomb's coefficient times the gravity that is out of the picture.
    pub deceleration: Real,
}

persist!(GroundFriction { deceleration });

impl GroundFriction {
    /// Friction under which a body with a speed v slides for v² / (2 · `deceleration`).
    pub fn new(deceleration: Real) -> Self {
        Self { deceleration }
    }
}

impl Constraint for GroundFriction {
    const NAME: &'static str = "ground friction";
    const COLLIDE_CONNECTED: bool = true;

    fn attach(&mut self, _: &Ends<'_>) -> Result<()> {
        non_negative("deceleration", self.deceleration).map(drop)
    }

    fn equations(&self, ends: &Ends<'_>) -> impl IntoIterator<Item = Equation> {
        let inverse = |amount: Real| if amount > 0.0 { 1.0 / amount } else { 0.0 };
        let (mass, inertia) = (inverse(ends.b.body.inverse_mass.max()), inverse(ends.b.body.inverse_inertia));
        let anchors = [ends.a.to_local(ends.b.body.center), ends.b.local_center];
        let spin = Equation::new("spin", Measure::Angle { ratio: 1.0, zero: 0.0 }, Goal::Speed(0.0));
        let slide = Equation::new("slide", Measure::Points { anchors }, Goal::Speed(0.0));
        [spin.max_force(self.deceleration * mass.sqrt() * inertia.sqrt()), slide.max_force(self.deceleration * mass)]
    }

    fn is_renewed_each_step(&self) -> bool {
        // The point of A that is under B changes as B slides.
        true
    }

    fn mirror(&mut self) -> Result<()> {
        Ok(())
    }
}
