//! The keys that are particular to each type of constraint or spring.

use jostle2d_math::Real;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::drive::limits;
use super::{Bound, Drive, LocalAnchors, Motor, Rail, Softness, Xy, not_both, xy};
use crate::fault::{Fault, Result};
use crate::json::{Reader, boolean, non_negative, number, positive};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        #[serde(flatten)]
        rail: Rail,
        lock_rotation: Option<bool>,
        #[serde(flatten)]
        drive: Drive,
    },
    Distance {
        #[serde(flatten)]
        local: LocalAnchors,
        length: Option<Real>,
        rod_length: Option<Real>,
        limits: Option<[Bound; 2]>,
        motor: Option<Motor>,
    },
    Lock {
        anchor: Option<Xy>,
        #[serde(flatten)]
        local: LocalAnchors,
    },
    Gear {
        ratio: Option<Real>,
    },
    Wheel {
        #[serde(flatten)]
        rail: Rail,
        stiffness: Option<Real>,
        damping: Option<Real>,
        suspension: Option<Softness>,
        #[serde(flatten)]
        drive: Drive,
    },
    Pulley {
        ground_anchor_a: Xy,
        ground_anchor_b: Xy,
        #[serde(flatten)]
        local: LocalAnchors,
        ratio: Option<Real>,
        length: Option<Real>,
    },
    Target {
        anchor: Option<Xy>,
        local_anchor_b: Option<Xy>,
        target: Option<Xy>,
        pull_force: Option<Bound>,
        pull_softness: Option<Softness>,
    },
    Tire {
        position: Option<Xy>,
        angle: Option<Real>,
        grip: Real,
        engine_force: Option<Real>,
        brake_force: Option<Real>,
        top_speed: Option<Real>,
    },
    GroundFriction {
        deceleration: Real,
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
            rail: Rail::read(keys)?,
            lock_rotation: keys.optional("lock_rotation", boolean)?,
            drive: Drive::read(keys)?,
        })
    }),
    ("distance", |keys| {
        Ok(JointKind::Distance {
            local: LocalAnchors::read(keys)?,
            length: keys.optional("length", positive)?,
            rod_length: keys.optional("rod_length", non_negative)?,
            limits: keys.optional("limits", |value| limits(value, non_negative))?,
            motor: keys.optional("motor", Motor::read)?,
        })
    }),
    ("lock", |keys| Ok(JointKind::Lock { anchor: keys.optional("anchor", xy)?, local: LocalAnchors::read(keys)? })),
    ("gear", |keys| Ok(JointKind::Gear { ratio: keys.optional("ratio", number)? })),
    ("wheel", |keys| {
        let suspension = keys.optional("suspension", Softness::read)?;
        Ok(JointKind::Wheel {
            rail: Rail::read(keys)?,
            stiffness: keys.required_if(suspension.is_none(), "stiffness", non_negative)?,
            suspension,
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
            length: keys.optional("length", non_negative)?,
        })
    }),
    ("target", |keys| {
        let local_anchor_b = keys.optional("local_anchor_b", xy)?;
        Ok(JointKind::Target {
            anchor: keys.required_if(local_anchor_b.is_none(), "anchor", xy)?,
            local_anchor_b,
            target: keys.required_if(local_anchor_b.is_some(), "target", xy)?,
            pull_force: keys.optional("pull_force", Bound::read_cap)?,
            pull_softness: keys.optional("pull_softness", Softness::read)?,
        })
    }),
    ("tire", |keys| {
        Ok(JointKind::Tire {
            position: keys.optional("position", xy)?,
            angle: keys.optional("angle", number)?,
            grip: keys.required("grip", non_negative)?,
            engine_force: keys.optional("engine_force", number)?,
            brake_force: keys.optional("brake_force", non_negative)?,
            top_speed: keys.optional("top_speed", positive)?,
        })
    }),
    ("ground_friction", |keys| {
        Ok(JointKind::GroundFriction { deceleration: keys.required("deceleration", non_negative)? })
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
    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Revolute { anchor, local, .. } => match (anchor, local.local_anchor_a, local.local_anchor_b) {
                (Some(_), None, None) | (None, Some(_), Some(_)) => Ok(()),
                _ => Err(Fault::new("give either \"anchor\", or both \"local_anchor_a\" and \"local_anchor_b\"")),
            },
            Self::Prismatic { rail, .. } => rail.check(),
            Self::Distance { length, rod_length, limits, motor, .. } => {
                not_both(("length", length), ("limits", limits))?;
                not_both(("length", length), ("motor", motor))?;
                not_both(("length", length), ("rod_length", rod_length))
            }
            Self::Lock { anchor, local } => local.check_beside(*anchor),
            Self::Wheel { rail, stiffness, damping, suspension, .. } => {
                not_both(("stiffness", stiffness), ("suspension", suspension))?;
                not_both(("damping", damping), ("suspension", suspension)).and(rail.check())
            }
            Self::Target { anchor, local_anchor_b, .. } => {
                not_both(("anchor", anchor), ("local_anchor_b", local_anchor_b))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn takes_motor(&self) -> bool {
        matches!(self, Self::Revolute { .. } | Self::Prismatic { .. } | Self::Distance { .. } | Self::Wheel { .. })
    }

    /// Whether one of its equations measures an angle from a zero.
    pub(crate) fn has_phase(&self) -> bool {
        let slides = matches!(self, Self::Prismatic { .. } | Self::Wheel { .. });
        slides
            || matches!(self, Self::Revolute { .. } | Self::Lock { .. } | Self::Gear { .. } | Self::Rotational { .. })
    }

    pub(crate) fn is_spring(&self) -> bool {
        matches!(self, Self::Linear { .. } | Self::Rotational { .. })
    }
}
