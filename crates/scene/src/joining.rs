//! From the format's constraints and springs to the engine's.

use jostle2d_base::{BodyId, ConstraintId, Result};
use jostle2d_constraints::{Constraint, Motor};
use jostle2d_dynamics::Softness;
use jostle2d_math::Real;
use jostle2d_world::{Connect, ConstraintMut, World};

use crate::fault::{self, At, Fault, each};
use crate::format::{self, Bound, EquationEdit};

/// An entry of `constraints` or `springs`, with its bodies found.
pub(crate) struct Joining<'a> {
    pub(crate) joint: &'a format::Joint,
    pub(crate) a: Option<BodyId>,
    pub(crate) b: BodyId,
    pub(crate) user_data: u64,
}

impl Joining<'_> {
    pub(crate) fn add_to(&self, world: &mut World) -> fault::Result<ConstraintId> {
        let id = self.add_kind(world)?;
        each("equations", &self.joint.equations, |_, edit| edit_equation(world.constraint_mut(id)?, edit))?;
        Ok(id)
    }

    pub(crate) fn connect<C: Constraint>(&self, world: &mut World, constraint: C) -> Result<ConstraintId> {
        let mut connection = match self.a {
            Some(a) => constraint.between(a, self.b),
            None => constraint.to_world(self.b),
        };
        if let Some(angle) = self.joint.reference_angle {
            connection = connection.reference_angle(angle);
        }
        world.add_constraint(
            connection
                .collide_connected(self.joint.collide_connected.unwrap_or(self.joint.kind.collides_connected()))
                .softness(self.joint.softness.map_or(Softness::RIGID, softness))
                .max_force(self.joint.max_force.unwrap_or(Real::INFINITY))
                .break_force(self.joint.break_force.unwrap_or(Real::INFINITY))
                .break_torque(self.joint.break_torque.unwrap_or(Real::INFINITY))
                .user_data(self.user_data),
        )
    }
}

fn edit_equation(mut joint: ConstraintMut<'_>, edit: &EquationEdit) -> fault::Result<()> {
    let names: Vec<_> = joint.get().equations().map(|equation| equation.name).collect();
    if !names.contains(&&*edit.name) {
        return Err(Fault::new(format!("this type has only the equations {}", names.join(", ")))).at("name");
    }
    joint.set_equation_enabled(&edit.name, edit.enabled.unwrap_or(true))?;
    edit.softness.map_or(Ok(()), |given| joint.set_equation_softness(&edit.name, softness(given))).at("softness")
}

pub(crate) fn softness(softness: format::Softness) -> Softness {
    match softness {
        format::Softness::Rigid => Softness::RIGID,
        format::Softness::Damping { stiffness, damping } => Softness::new(stiffness, damping),
        format::Softness::Relaxation { stiffness, relaxation } => Softness::from_relaxation(stiffness, relaxation),
        format::Softness::Frequency { hertz, damping_ratio } => Softness::from_frequency(hertz, damping_ratio),
    }
}

pub(crate) fn motor(format::Motor { speed, max_force: Bound(max_force), target }: format::Motor) -> Motor {
    target.map_or(Motor::speed(speed, max_force), |target| Motor::position(target, speed, max_force))
}
