//! An entry of `actions`.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Body, BodyType, Motor, Xy, xy};
use crate::fault::{At, Fault, Result};
use crate::json::{Reader, Value, number, object, positive, string, whole};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Action {
    /// How many steps have run when the action is applied.
    pub(crate) step: u64,
    #[serde(flatten)]
    pub(crate) command: Command,
}

impl Action {
    pub(super) fn read(value: Value) -> Result<Self> {
        let action = object(value, |keys| {
            Ok(Self { step: keys.required("step", whole)?, command: keys.tagged("do", COMMANDS)? })
        })?;
        action.command.check().map(|()| action)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case")]
pub(crate) enum Command {
    AddBody {
        body: Box<Body>,
    },
    RemoveBody {
        body: String,
    },
    RemoveConstraint {
        constraint: String,
    },
    ApplyImpulse {
        body: String,
        impulse: Xy,
        point: Option<Xy>,
    },
    ApplyForce {
        body: String,
        force: Option<Xy>,
        torque: Option<Real>,
        steps: Option<u64>,
    },
    SetVelocity {
        body: String,
        velocity: Option<Xy>,
        angular_velocity: Option<Real>,
    },
    SetPosition {
        body: String,
        position: Option<Xy>,
        angle: Option<Real>,
    },
    SetMass {
        body: String,
        mass: Real,
    },
    SetType {
        body: String,
        #[serde(rename = "type")]
        body_type: BodyType,
    },
    SetGravity {
        gravity: Xy,
    },
    SetMotor {
        constraint: String,
        motor: Motor,
    },
    SetTarget {
        constraint: String,
        target: Xy,
    },
}

const COMMANDS: &[(&str, Reader<Command>)] = &[
    ("add_body", |keys| Ok(Command::AddBody { body: Box::new(keys.required("body", Body::read)?) })),
    ("remove_body", |keys| Ok(Command::RemoveBody { body: keys.required("body", string)? })),
    ("remove_constraint", |keys| Ok(Command::RemoveConstraint { constraint: keys.required("constraint", string)? })),
    ("apply_impulse", |keys| {
        Ok(Command::ApplyImpulse {
            body: keys.required("body", string)?,
            impulse: keys.required("impulse", xy)?,
            point: keys.optional("point", xy)?,
        })
    }),
    ("apply_force", |keys| {
        Ok(Command::ApplyForce {
            body: keys.required("body", string)?,
            force: keys.optional("force", xy)?,
            torque: keys.optional("torque", number)?,
            steps: keys.optional("steps", whole)?,
        })
    }),
    ("set_velocity", |keys| {
        Ok(Command::SetVelocity {
            body: keys.required("body", string)?,
            velocity: keys.optional("velocity", xy)?,
            angular_velocity: keys.optional("angular_velocity", number)?,
        })
    }),
    ("set_position", |keys| {
        Ok(Command::SetPosition {
            body: keys.required("body", string)?,
            position: keys.optional("position", xy)?,
            angle: keys.optional("angle", number)?,
        })
    }),
    ("set_mass", |keys| {
        Ok(Command::SetMass { body: keys.required("body", string)?, mass: keys.required("mass", positive)? })
    }),
    ("set_type", |keys| {
        Ok(Command::SetType { body: keys.required("body", string)?, body_type: keys.required("type", BodyType::read)? })
    }),
    ("set_gravity", |keys| Ok(Command::SetGravity { gravity: keys.required("gravity", xy)? })),
    ("set_motor", |keys| {
        let constraint = keys.required("constraint", string)?;
        Ok(Command::SetMotor { constraint, motor: keys.required("motor", Motor::read)? })
    }),
    ("set_target", |keys| {
        Ok(Command::SetTarget {
            constraint: keys.required("constraint", string)?,
            target: keys.required("target", xy)?,
        })
    }),
];

impl Command {
    /// Refuses a command that lacks something which no single key is required to give.
    fn check(&self) -> Result<()> {
        match self {
            Self::AddBody { body } if body.name.is_none() => {
                Err(Fault::new("the key \"name\" is missing: a body that an action adds needs one")).at("body")
            }
            Self::SetVelocity { velocity: None, angular_velocity: None, .. } => {
                Err(Fault::new("give \"velocity\", \"angular_velocity\" or both"))
            }
            Self::SetPosition { position: None, angle: None, .. } => {
                Err(Fault::new("give \"position\", \"angle\" or both"))
            }
            _ => Ok(()),
        }
    }
}
