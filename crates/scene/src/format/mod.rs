//! The file format as data. Each type reads itself, and refuses whatever is impossible without a look at the others.
//!
//! A key that the file leaves out stays `None`, so that writing gives back the keys that were read.

mod action;
mod anchors;
mod body;
mod character;
mod document;
mod drive;
mod field;
mod fluid;
mod geometry;
mod joint;
mod particles;
mod presentation;
#[cfg(feature = "schema")]
mod schema;
mod shape;
mod softness;
mod solver;

pub(crate) use crate::joint_kinds::JointKind;
pub(crate) use action::{Action, Command};
pub(crate) use anchors::{LocalAnchors, Rail};
pub(crate) use body::{Body, BodyType};
pub(crate) use character::Character;
pub(crate) use document::{ContactMaterial, Document, Settings, VERSION};
pub(crate) use drive::limits;
pub(crate) use drive::{Bound, Drive, Motor};
pub(crate) use field::{Field, FieldKind};
pub(crate) use fluid::{Emitter, Fluid};
pub(crate) use geometry::{FillRule, Geometry};
pub(crate) use joint::{EquationEdit, Joint};
pub(crate) use particles::{Area, Attachment, Integrator, LinkLaw, Particles};
pub use presentation::Presentation;
#[cfg(feature = "schema")]
pub use schema::json_schema;
pub(crate) use shape::{Bits, Shape};
pub(crate) use softness::{Softness, Surface};
pub use solver::SolverSettings;

use jostle2d_math::Real;

use crate::fault::{Fault, Result};
use crate::json::{Value, number, pair, whole};

/// A point or a direction.
pub(crate) type Xy = [Real; 2];

pub(crate) fn xy(value: Value) -> Result<Xy> {
    pair(value, "a vector [x, y]", number)
}

fn count(value: Value) -> Result<u32> {
    u32::try_from(whole(value)?).ok().filter(|&count| count > 0).ok_or_else(|| value.mismatch("a count from 1"))
}

/// Refuses two keys that say the same thing. Each is given with its value.
pub(crate) fn not_both<A, B>((first, a): (&str, &Option<A>), (second, b): (&str, &Option<B>)) -> Result<()> {
    if a.is_some() && b.is_some() {
        return Err(Fault::new(format!("give either \"{first}\" or \"{second}\", not both")));
    }
    Ok(())
}
