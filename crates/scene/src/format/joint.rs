//! An entry of `constraints` or `springs`. Both join two bodies, and they share their common keys and their names.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Softness, Xy, xy};
use crate::fault::{At, Fault, Result, ensure};
use crate::json::{Object, Reader, Value, boolean, cap, non_negative, number, object, pair, positive, string};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Joint {
    pub(crate) name: Option<String>,
    #[serde(flatten)]
    pub(crate) kind: JointKind,
    pub(crate) body_a: Option<String>,
    pub(crate) body_b: String,
    pub(crate) collide_connected: Option<bool>,
    pub(crate) softness: Option<Softness>,
    pub(crate) max_force: Option<Real>,
    pub(crate) break_force: Option<Real>,
    pub(crate) break_torque: Option<Real>,
}

impl Joint {
    /// `kinds` is [`CONSTRAINTS`] or [`SPRINGS`].
    pub(super) fn read(value: Value, kinds: &[(&'static str, Reader<JointKind>)]) -> Result<Self> {
        let joint = object(value, |keys| {
            Ok(Self {
                name: keys.optional("name", string)?,
                kind: keys.tagged("type", kinds)?,
                body_a: keys.optional("body_a", string)?,
                body_b: keys.required("body_b", string)?,
                collide_connected: keys.optional("collide_connected", boolean)?,
                softness: keys.optional("softness", Softness::read)?,
                max_force: keys.optional("max_force", cap)?,
                break_force: keys.optional("break_force", cap)?,
                break_torque: keys.optional("break_torque", cap)?,
            })
        })?;
        ensure(joint.body_a.as_ref() != Some(&joint.body_b), "a body cannot be joined to itself").at("body_b")?;
        let is_soft_twice = joint.kind.is_spring() && joint.softness.is_some();
        ensure(!is_soft_twice, "a spring takes \"stiffness\" and \"damping\" in its place").at("softness")?;
        joint.kind.check().map(|()| joint)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum JointKind {
    Revolute {
        anchor: Option<Xy>,
        #[serde(flatten)]
        local: LocalAnchors,
        #[serde(flatten)]
        drive: Drive,
    },
    Prismatic {
        anchor: Xy,
        axis: Xy,
        lock_rotation: Option<bool>,
        #[serde(flatten)]
        drive: Drive,
    },
    Distance {
        #[serde(flatten)]
        local: LocalAnchors,
        length: Option<Real>,
        limits: Option<[Real; 2]>,
        motor: Option<Motor>,
    },
    Lock {
        anchor: Option<Xy>,
    },
    Gear {
        ratio: Option<Real>,
    },
    Wheel {
        anchor: Xy,
        axis: Xy,
        stiffness: Real,
        damping: Option<Real>,
        #[serde(flatten)]
        drive: Drive,
    },
    Pulley {
        ground_anchor_a: Xy,
        ground_anchor_b: Xy,
        #[serde(flatten)]
        local: LocalAnchors,
        ratio: Option<Real>,
    },
    Target {
        anchor: Xy,
        target: Option<Xy>,
    },
    Linear {
        #[serde(flatten)]
        local: LocalAnchors,
        rest_length: Option<Real>,
        stiffness: Real,
        damping: Option<Real>,
    },
    Rotational {
        rest_angle: Option<Real>,
        stiffness: Real,
        damping: Option<Real>,
    },
}

pub(super) const CONSTRAINTS: &[(&str, Reader<JointKind>)] = &[
    ("revolute", |keys| {
        Ok(JointKind::Revolute {
            anchor: keys.optional("anchor", xy)?,
            local: LocalAnchors::read(keys)?,
            drive: Drive::read(keys)?,
        })
    }),
    ("prismatic", |keys| {
        Ok(JointKind::Prismatic {
            anchor: keys.required("anchor", xy)?,
            axis: keys.required("axis", axis)?,
            lock_rotation: keys.optional("lock_rotation", boolean)?,
            drive: Drive::read(keys)?,
        })
    }),
    ("distance", |keys| {
        Ok(JointKind::Distance {
            local: LocalAnchors::read(keys)?,
            length: keys.optional("length", positive)?,
            limits: keys.optional("limits", |value| limits(value, non_negative))?,
            motor: keys.optional("motor", Motor::read)?,
        })
    }),
    ("lock", |keys| Ok(JointKind::Lock { anchor: keys.optional("anchor", xy)? })),
    ("gear", |keys| Ok(JointKind::Gear { ratio: keys.optional("ratio", number)? })),
    ("wheel", |keys| {
        Ok(JointKind::Wheel {
            anchor: keys.required("anchor", xy)?,
            axis: keys.required("axis", axis)?,
            stiffness: keys.required("stiffness", non_negative)?,
            damping: keys.optional("damping", non_negative)?,
            drive: Drive::read(keys)?,
        })
    }),
    ("pulley", |keys| {
        Ok(JointKind::Pulley {
            ground_anchor_a: keys.required("ground_anchor_a", xy)?,
            ground_anchor_b: keys.required("ground_anchor_b", xy)?,
            local: LocalAnchors::read(keys)?,
            ratio: keys.optional("ratio", positive)?,
        })
    }),
    ("target", |keys| {
        Ok(JointKind::Target { anchor: keys.required("anchor", xy)?, target: keys.optional("target", xy)? })
    }),
];

pub(super) const SPRINGS: &[(&str, Reader<JointKind>)] = &[
    ("linear", |keys| {
        Ok(JointKind::Linear {
            local: LocalAnchors::read(keys)?,
            rest_length: keys.optional("rest_length", non_negative)?,
            stiffness: keys.required("stiffness", non_negative)?,
            damping: keys.optional("damping", non_negative)?,
        })
    }),
    ("rotational", |keys| {
        Ok(JointKind::Rotational {
            rest_angle: keys.optional("rest_angle", number)?,
            stiffness: keys.required("stiffness", non_negative)?,
            damping: keys.optional("damping", non_negative)?,
        })
    }),
];

impl JointKind {
    /// Refuses keys that contradict each other.
    fn check(&self) -> Result<()> {
        match self {
            Self::Revolute { anchor, local, .. } => match (anchor, local.local_anchor_a, local.local_anchor_b) {
                (Some(_), None, None) | (None, Some(_), Some(_)) => Ok(()),
                _ => Err(Fault::new("give either \"anchor\", or both \"local_anchor_a\" and \"local_anchor_b\"")),
            },
            Self::Distance { length: Some(_), limits: Some(_), .. } => {
                Err(Fault::new("give either \"length\" or \"limits\", not both"))
            }
            Self::Distance { length: Some(_), motor: Some(_), .. } => {
                Err(Fault::new("give either \"length\" or \"motor\", not both"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn takes_motor(&self) -> bool {
        matches!(self, Self::Revolute { .. } | Self::Prismatic { .. } | Self::Distance { .. } | Self::Wheel { .. })
    }

    pub(crate) fn is_spring(&self) -> bool {
        matches!(self, Self::Linear { .. } | Self::Rotational { .. })
    }
}

#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct LocalAnchors {
    local_anchor_a: Option<Xy>,
    local_anchor_b: Option<Xy>,
}

impl LocalAnchors {
    pub(crate) fn a(self) -> Xy {
        self.local_anchor_a.unwrap_or_default()
    }

    pub(crate) fn b(self) -> Xy {
        self.local_anchor_b.unwrap_or_default()
    }

    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            local_anchor_a: keys.optional("local_anchor_a", xy)?,
            local_anchor_b: keys.optional("local_anchor_b", xy)?,
        })
    }
}

/// What bounds and what powers the motion that a joint leaves free.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Drive {
    pub(crate) limits: Option<[Real; 2]>,
    pub(crate) motor: Option<Motor>,
}

impl Drive {
    fn read(keys: &mut Object) -> Result<Self> {
        Ok(Self {
            limits: keys.optional("limits", |value| limits(value, number))?,
            motor: keys.optional("motor", Motor::read)?,
        })
    }
}

#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Motor {
    pub(crate) speed: Real,
    pub(crate) max_force: Real,
    pub(crate) target: Option<Real>,
}

impl Motor {
    pub(super) fn read(value: Value) -> Result<Self> {
        let motor = object(value, |keys| {
            Ok(Self {
                speed: keys.required("speed", number)?,
                max_force: keys.required("max_force", cap)?,
                target: keys.optional("target", number)?,
            })
        })?;
        let cause = "must not be negative: with a target, it is the top speed in either direction";
        ensure(motor.target.is_none() || motor.speed >= 0.0, cause).at("speed").map(|()| motor)
    }
}

fn limits(value: Value, read: fn(Value) -> Result<Real>) -> Result<[Real; 2]> {
    let [lower, upper] = pair(value, "[lower, upper]", read)?;
    if lower > upper {
        return Err(Fault::new(format!("the limits are reversed: lower ({lower}) is above upper ({upper})")));
    }
    Ok([lower, upper])
}

fn axis(value: Value) -> Result<Xy> {
    let axis = xy(value)?;
    ensure(axis != [0.0, 0.0], "must not be zero: an axis needs a direction").map(|()| axis)
}
