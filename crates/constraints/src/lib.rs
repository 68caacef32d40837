//! Joints, motors, limits and springs.
//!
//! A [`Constraint`] is a description that turns itself into a few [`Equation`](jostle2d_dynamics::Equation)s. It does
//! no solving, so each one runs on every solver, and one written outside this crate is as fast as these.
//!
//! Every constraint joins a body A to a body B. Its angles and translations are zero when it is added. They are
//! positive when B turns counter-clockwise, or moves along the axis, relative to A.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod anchors;
mod constraint;
mod distance;
mod gear;
mod lock;
mod motor;
mod prismatic;
mod pulley;
mod rail;
mod revolute;
mod springs;
mod target;
mod transform;
mod wheel;

pub use constraint::{Constraint, End, Ends};
pub use kinds::*;
pub use motor::Motor;
pub use transform::{Similarity, Transform};

/// Something that is done once for each of the [`kinds`].
pub trait ForEachKind {
    /// Does it for this kind.
    #[must_use]
    fn with<C: Constraint>(self) -> Self;
}

macro_rules! kinds {
    ($($module:ident::$kind:ident),+) => {
        /// The kinds of constraint that come with the engine.
        pub mod kinds {
            $(pub use crate::$module::$kind;)+
        }

        /// Hands each of the [`kinds`] to a visitor.
        pub fn for_each_kind<V: ForEachKind>(visitor: V) -> V {
            visitor$(.with::<$kind>())+
        }
    };
}

kinds! {
    distance::Distance,
    gear::Gear,
    lock::Lock,
    prismatic::Prismatic,
    pulley::Pulley,
    revolute::Revolute,
    springs::LinearSpring,
    springs::RotationalSpring,
    target::Target,
    wheel::Wheel
}
