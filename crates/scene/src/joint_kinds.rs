//! All that is particular to each kind of constraint or spring: its keys, how it is built from them, and back.

use jostle2d_base::{ConstraintId, Result, finite};
use jostle2d_constraints::{
    Constraint, Distance, Gear, LinearSpring, Lock, Motor, Prismatic, Pulley, Revolute, RotationalSpring, Target, Wheel,
};
use jostle2d_dynamics::Softness;
use jostle2d_gameplay::{GroundFriction, Tire};
use jostle2d_math::{Real, Vector, max};
use jostle2d_world::{Cable, ConstraintMut, ConstraintRef, World};
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::capture::{self, unless};
use crate::fault::{self, Fault};
use crate::format::{self, Bits, Bound, Drive, LocalAnchors, Rail, Xy, limits, not_both, xy};
use crate::joining::{Joining, motor, softness};
use crate::json::{Reader, boolean, list, non_negative, number, positive};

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
        motor: Option<format::Motor>,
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
        suspension: Option<format::Softness>,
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
    Cable {
        #[serde(flatten)]
        local: LocalAnchors,
        via: Option<Vec<Xy>>,
        length: Option<Real>,
        motor: Option<format::Motor>,
        mask: Option<Bits>,
    },
    Target {
        anchor: Option<Xy>,
        local_anchor_b: Option<Xy>,
        target: Option<Xy>,
        pull_force: Option<Bound>,
        pull_softness: Option<format::Softness>,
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

pub(crate) const CONSTRAINTS: &[(&str, Reader<JointKind>)] = &[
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
            motor: keys.optional("motor", format::Motor::read)?,
        })
    }),
    ("lock", |keys| Ok(JointKind::Lock { anchor: keys.optional("anchor", xy)?, local: LocalAnchors::read(keys)? })),
    ("gear", |keys| Ok(JointKind::Gear { ratio: keys.optional("ratio", number)? })),
    ("wheel", |keys| {
        let suspension = keys.optional("suspension", format::Softness::read)?;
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
    ("cable", |keys| {
        Ok(JointKind::Cable {
            local: LocalAnchors::read(keys)?,
            via: keys.optional("via", list(xy))?,
            length: keys.optional("length", non_negative)?,
            motor: keys.optional("motor", format::Motor::read)?,
            mask: keys.optional("mask", Bits::read)?,
        })
    }),
    ("target", |keys| {
        let local_anchor_b = keys.optional("local_anchor_b", xy)?;
        Ok(JointKind::Target {
            anchor: keys.required_if(local_anchor_b.is_none(), "anchor", xy)?,
            local_anchor_b,
            target: keys.required_if(local_anchor_b.is_some(), "target", xy)?,
            pull_force: keys.optional("pull_force", Bound::read_cap)?,
            pull_softness: keys.optional("pull_softness", format::Softness::read)?,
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

pub(crate) const SPRINGS: &[(&str, Reader<JointKind>)] = &[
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
    pub(crate) fn check(&self) -> fault::Result<()> {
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
        matches!(
            self,
            Self::Revolute { .. }
                | Self::Prismatic { .. }
                | Self::Distance { .. }
                | Self::Wheel { .. }
                | Self::Cable { .. }
        )
    }

    /// Whether one of its equations measures an angle from a zero.
    pub(crate) fn has_phase(&self) -> bool {
        let slides = matches!(self, Self::Prismatic { .. } | Self::Wheel { .. });
        slides
            || matches!(self, Self::Revolute { .. } | Self::Lock { .. } | Self::Gear { .. } | Self::Rotational { .. })
    }

    /// The default of `collide_connected`.
    pub(crate) fn collides_connected(&self) -> bool {
        self.is_spring() || matches!(self, Self::Cable { .. })
    }

    pub(crate) fn is_spring(&self) -> bool {
        matches!(self, Self::Linear { .. } | Self::Rotational { .. })
    }
}

impl Joining<'_> {
    pub(crate) fn add_kind(&self, world: &mut World) -> Result<ConstraintId> {
        match self.joint.kind {
            JointKind::Revolute { anchor, local, drive } => {
                let mut hinge = anchor.map_or_else(|| Revolute::local(local.a(), local.b()), Revolute::at);
                (hinge.limits, hinge.motor) = limits_and_motor(drive);
                self.connect(world, self.phased(hinge, Revolute::zero_angle))
            }
            JointKind::Prismatic { rail, lock_rotation, drive } => {
                let mut slider = match rail {
                    Rail { local, local_axis: Some(axis), .. } => {
                        Prismatic::local(local.a(), local.b(), axis).zero_at_anchor()
                    }
                    Rail { anchor, axis, .. } => Prismatic::at(anchor.unwrap_or_default(), axis.unwrap_or_default()),
                };
                (slider.limits, slider.motor) = limits_and_motor(drive);
                slider.locks_rotation = lock_rotation.unwrap_or(true);
                self.connect(world, self.phased(slider, Prismatic::zero_angle))
            }
            JointKind::Distance { local, length, rod_length, limits, motor } => {
                let mut rod = Distance::local(local.a(), local.b());
                (rod.limits, rod.motor) = limits_and_motor(Drive { limits, motor });
                rod.limits = rod.limits.map(|[lower, upper]| [max(lower, 0.0), upper]);
                rod.length = length.or(rod_length);
                self.connect(world, rod)
            }
            JointKind::Lock { anchor, local } => {
                let weld = match local {
                    LocalAnchors { local_anchor_a: None, local_anchor_b: None } => {
                        anchor.map_or_else(Lock::new, Lock::at)
                    }
                    _ => Lock::local(local.a(), local.b()),
                };
                self.connect(world, self.phased(weld, Lock::zero_angle))
            }
            JointKind::Gear { ratio } => self
                .connect(world, self.joint.phase.into_iter().fold(Gear::new(ratio.unwrap_or(1.0)), Gear::zero_angle)),
            JointKind::Wheel { rail, stiffness, damping, suspension, drive } => {
                let mut wheel = match rail {
                    Rail { local, local_axis: Some(axis), .. } => {
                        Wheel::local(local.a(), local.b(), axis).zero_at_anchor()
                    }
                    Rail { anchor, axis, .. } => Wheel::at(anchor.unwrap_or_default(), axis.unwrap_or_default()),
                };
                (wheel.limits, wheel.motor) = limits_and_motor(drive);
                wheel.suspension =
                    suspension.map_or(Softness::new(stiffness.unwrap_or(0.0), damping.unwrap_or(0.0)), softness);
                self.connect(world, self.phased(wheel, Wheel::zero_angle))
            }
            JointKind::Pulley { ground_anchor_a, ground_anchor_b, local, ratio, length } => {
                let mut pulley = Pulley::new(ground_anchor_a, ground_anchor_b).local(local.a(), local.b());
                (pulley.ratio, pulley.length) = (ratio.unwrap_or(1.0), length);
                self.connect(world, pulley)
            }
            JointKind::Cable { local, ref via, length, motor: winch, mask } => {
                let mut cable = Cable::local(local.a(), local.b()).via(via.iter().flatten().copied());
                (cable.length, cable.winch, cable.mask) = (length, winch.map(motor), mask.unwrap_or(Bits::ALL).0);
                self.connect(world, cable)
            }
            JointKind::Target { anchor, local_anchor_b, target, pull_force, pull_softness } => {
                let max_force = pull_force.map(|force| force.0).or(self.joint.max_force).unwrap_or(Real::INFINITY);
                let mut pull = match local_anchor_b {
                    Some(anchor) => Target::local(anchor, [0.0; 2], max_force),
                    None => Target::at(anchor.unwrap_or_default(), max_force),
                };
                pull.target = target.map_or(pull.target, Into::into);
                pull.softness = pull_softness.or(self.joint.softness).map_or(pull.softness, softness);
                self.connect(world, pull)
            }
            JointKind::Tire { position, angle, grip, engine_force, brake_force, top_speed } => {
                let mut tire = Tire::new(position.unwrap_or_default(), grip);
                (tire.angle, tire.top_speed) = (angle.unwrap_or(0.0), top_speed);
                (tire.engine_force, tire.brake_force) = (engine_force.unwrap_or(0.0), brake_force.unwrap_or(0.0));
                self.connect(world, tire)
            }
            JointKind::GroundFriction { deceleration } => self.connect(world, GroundFriction::new(deceleration)),
            JointKind::Linear { local, rest_length, stiffness, damping } => {
                let mut spring = LinearSpring::local(local.a(), local.b(), stiffness).damping(damping.unwrap_or(0.0));
                spring.rest_length = rest_length;
                self.connect(world, spring)
            }
            JointKind::Rotational { rest_angle, stiffness, damping } => {
                let spring = RotationalSpring::new(stiffness).damping(damping.unwrap_or(0.0));
                let spring = spring.rest_angle(rest_angle.unwrap_or(0.0));
                self.connect(world, self.phased(spring, RotationalSpring::zero_angle))
            }
        }
    }

    fn phased<C>(&self, constraint: C, zero_angle: fn(C, f64) -> C) -> C {
        self.joint.phase.or(self.joint.reference_angle).into_iter().fold(constraint, zero_angle)
    }
}

fn limits_and_motor(drive: Drive) -> (Option<[Real; 2]>, Option<Motor>) {
    (drive.limits.map(|limits| limits.map(|limit| limit.0)), drive.motor.map(motor))
}

pub(crate) fn set_motor(mut joint: ConstraintMut<'_>, motor: Motor) -> Result<()> {
    match joint.get().kind() {
        Prismatic::NAME => joint.edit(|slider: &mut Prismatic| slider.motor = Some(motor)),
        Distance::NAME => joint.edit(|winch: &mut Distance| winch.motor = Some(motor)),
        Cable::NAME => joint.edit(|cable: &mut Cable| cable.winch = Some(motor)),
        Wheel::NAME => joint.edit(|wheel: &mut Wheel| wheel.motor = Some(motor)),
        _ => joint.edit(|hinge: &mut Revolute| hinge.motor = Some(motor)),
    }
}

/// How a file gives a constraint, unless that is of a kind of the user's own.
pub(crate) fn describe(joint: ConstraintRef<'_>) -> Option<JointKind> {
    Some(if let Some(hinge) = joint.get::<Revolute>() {
        JointKind::Revolute {
            anchor: None,
            local: local(hinge.local_anchors()),
            drive: drive(hinge.limits, hinge.motor),
        }
    } else if let Some(slider) = joint.get::<Prismatic>() {
        JointKind::Prismatic {
            rail: rail(slider.local_anchors(), slider.local_axis()),
            lock_rotation: unless(slider.locks_rotation, true),
            drive: drive(slider.limits, slider.motor),
        }
    } else if let Some(rod) = joint.get::<Distance>() {
        let Drive { limits, motor } = drive(rod.limits, rod.motor);
        let length = rod.length.filter(|&length| length >= Real::MIN_POSITIVE && limits.is_none() && motor.is_none());
        JointKind::Distance {
            local: local(rod.local_anchors()),
            length,
            rod_length: rod.length.xor(length),
            limits,
            motor,
        }
    } else if let Some(weld) = joint.get::<Lock>() {
        JointKind::Lock { anchor: None, local: local(weld.local_anchors()) }
    } else if let Some(gear) = joint.get::<Gear>() {
        JointKind::Gear { ratio: Some(gear.ratio) }
    } else if let Some(wheel) = joint.get::<Wheel>() {
        JointKind::Wheel {
            rail: rail(wheel.local_anchors(), wheel.local_axis()),
            stiffness: None,
            damping: None,
            suspension: Some(capture::softness(wheel.suspension)),
            drive: drive(wheel.limits, wheel.motor),
        }
    } else if let Some(pulley) = joint.get::<Pulley>() {
        let [ground_anchor_a, ground_anchor_b] = pulley.ground_anchors.map(Into::into);
        let (local, ratio) = (local(pulley.local_anchors()), unless(pulley.ratio, 1.0));
        JointKind::Pulley { ground_anchor_a, ground_anchor_b, local, ratio, length: pulley.length }
    } else if let Some((cable, path)) = joint.get::<Cable>().zip(joint.cable_path(1.0)) {
        JointKind::Cable {
            local: local(cable.local_anchors()),
            via: unless(path[1..path.len() - 1].iter().map(|&point| point.into()).collect(), Vec::new()),
            length: cable.length,
            motor: drive(None, cable.winch).motor,
            mask: unless(Bits(cable.mask), Bits::ALL),
        }
    } else if let Some(pull) = joint.get::<Target>() {
        JointKind::Target {
            anchor: None,
            local_anchor_b: Some(pull.local_anchor().into()),
            target: Some(pull.target.into()),
            pull_force: Some(Bound(pull.max_force)),
            pull_softness: Some(capture::softness(pull.softness)),
        }
    } else if let Some(tire) = joint.get::<Tire>() {
        JointKind::Tire {
            position: unless(tire.position.into(), [0.0; 2]),
            angle: unless(tire.angle, 0.0),
            grip: tire.grip,
            engine_force: unless(tire.engine_force, 0.0),
            brake_force: unless(tire.brake_force, 0.0),
            top_speed: tire.top_speed,
        }
    } else if let Some(friction) = joint.get::<GroundFriction>() {
        JointKind::GroundFriction { deceleration: friction.deceleration }
    } else if let Some(coil) = joint.get::<LinearSpring>() {
        let LinearSpring { rest_length, stiffness, damping, .. } = *coil;
        JointKind::Linear { local: local(coil.local_anchors()), rest_length, stiffness, damping: unless(damping, 0.0) }
    } else {
        let &RotationalSpring { rest_angle, stiffness, damping, .. } = joint.get()?;
        JointKind::Rotational { rest_angle: unless(rest_angle, 0.0), stiffness, damping: unless(damping, 0.0) }
    })
}

fn local([a, b]: [Vector; 2]) -> LocalAnchors {
    LocalAnchors { local_anchor_a: Some(a.into()), local_anchor_b: Some(b.into()) }
}

fn rail(anchors: [Vector; 2], axis: Vector) -> Rail {
    Rail { local: local(anchors), local_axis: Some(axis.into()), ..Rail::default() }
}

fn drive(limits: Option<[Real; 2]>, motor: Option<Motor>) -> Drive {
    // A limit such as `Real::MAX` is larger than a file's numbers may be, and means that there is none.
    let bound = |limit: Real| Bound(finite("limit", limit).unwrap_or(Real::INFINITY.copysign(limit)));
    Drive {
        limits: limits.map(|limits| limits.map(bound)),
        motor: motor.map(|Motor { speed, max_force, target, .. }| format::Motor {
            speed,
            max_force: Bound(max_force),
            target,
        }),
    }
}
